"use strict";
function subject(node) {
    return (node instanceof Document ? node.documentElement : node instanceof Element ? node : node.parentElement);
}
const inspectApi = {
    storage(_, change) {
        const area = change.session ? sessionStorage : localStorage;
        if (change.clear)
            area.clear();
        for (const name of change.remove ?? [])
            area.removeItem(name);
        for (const { name, value } of change.set ?? [])
            area.setItem(name, value);
        return { origin, localStorage: Object.keys(area).sort().map((name) => ({ name, value: area.getItem(name) ?? '' })) };
    },
    read(node, styles) {
        const element = subject(node), computed = getComputedStyle(element);
        const copy = document.implementation.createHTMLDocument().importNode(element, true);
        for (const field of [copy, ...copy.querySelectorAll('input')])
            if (field.matches('input[type=password]'))
                field.removeAttribute('value');
        return { html: copy.outerHTML, styles: (styles ?? []).map((name) => ({ name, value: computed.getPropertyValue(name) })) };
    },
    edit(node, edit) {
        const element = subject(node);
        for (const [name, value] of Object.entries(edit.styles ?? {})) {
            if (value && !CSS.supports(name, value))
                throw new Error(`${name}: ${value} is not valid CSS`);
        }
        for (const name of edit.removeAttributes ?? [])
            element.removeAttribute(name);
        for (const [name, value] of Object.entries(edit.attributes ?? {}))
            element.setAttribute(name, value);
        for (const [name, value] of Object.entries(edit.styles ?? {}))
            element.style.setProperty(name, value);
        if (edit.text !== undefined)
            element.textContent = edit.text;
        if (edit.html !== undefined)
            element.innerHTML = edit.html;
        if (edit.remove)
            element.remove();
    },
    selection: () => String(getSelection() ?? ''),
    brokenImages: (root) => [...root.images].filter((image) => image.complete && image.naturalWidth === 0 && image.currentSrc && image.checkVisibility()).map((image) => image.currentSrc),
    timeZone: () => Intl.DateTimeFormat().resolvedOptions().timeZone,
    async clipboard(_, text) {
        if (!isSecureContext)
            throw new Error('the clipboard can be reached only from an https or a localhost page');
        if (typeof text === 'string')
            await navigator.clipboard.writeText(text);
        return text ?? navigator.clipboard.readText();
    },
};
