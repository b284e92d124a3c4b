"use strict";
(() => {
    const key = '__errandDocuments';
    const page = window;
    const tell = page.__errandPrint;
    delete page.__errandPrint;
    if (key in window || !tell)
        return;
    const maxKept = 4;
    const { apply } = Reflect;
    const { stringify } = JSON;
    const openDialog = window.print.bind(window);
    const kept = new Map();
    let printed;
    function complete(copy, original) {
        if (original instanceof HTMLInputElement) {
            copy.setAttribute('value', original.type === 'password' ? '' : original.value);
            copy.toggleAttribute('checked', original.checked);
        }
        else if (original instanceof HTMLTextAreaElement) {
            copy.textContent = original.value;
        }
        else if (original instanceof HTMLOptionElement) {
            copy.toggleAttribute('selected', original.selected);
        }
        else if (original instanceof HTMLStyleElement && original.sheet) {
            copy.textContent = [...original.sheet.cssRules].map((rule) => rule.cssText).join('\n');
        }
        else if (original instanceof HTMLCanvasElement) {
            const picture = copy.ownerDocument.createElement('img');
            for (const { name, value } of original.attributes)
                picture.setAttribute(name, value);
            picture.src = original.toDataURL();
            copy.replaceWith(picture);
        }
    }
    function markup() {
        const root = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
        const copies = [...root.querySelectorAll('*')];
        document.documentElement.querySelectorAll('*').forEach((original, i) => {
            try {
                complete(copies[i], original);
            }
            catch { }
        });
        root.querySelectorAll('script, noscript, base, meta[http-equiv]').forEach((element) => element.remove());
        return root.outerHTML;
    }
    window.print = new Proxy(window.print, {
        apply() {
            dispatchEvent(new Event('beforeprint'));
            printed = document.documentElement.outerHTML;
            tell(stringify({ markup: markup(), base: document.baseURI, isPDF: document.contentType === 'application/pdf' }));
            dispatchEvent(new Event('afterprint'));
        },
    });
    URL.createObjectURL = new Proxy(URL.createObjectURL, {
        apply(original, self, args) {
            const address = apply(original, self, args);
            if (args[0] instanceof Blob && args[0].type === 'application/pdf')
                kept.set(address, args[0]);
            if (kept.size > maxKept)
                kept.delete(kept.keys().next().value);
            return address;
        },
    });
    function revive(address) {
        const blob = kept.get(address);
        return blob ? URL.createObjectURL(blob) : '';
    }
    const isAsPrinted = () => window === top && printed === document.documentElement.outerHTML;
    Object.defineProperty(window, key, { value: { openDialog, revive, isAsPrinted } });
})();
