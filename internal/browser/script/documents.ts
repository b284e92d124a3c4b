// Hands errand what a page prints, in the place of a dialog that nobody would answer, and keeps the PDFs that
// the page shows by an address which it may revoke at once.
(() => {
  const key = '__errandDocuments';
  const page = window as { __errandPrint?: (print: string) => void };
  const tell = page.__errandPrint;
  delete page.__errandPrint;
  if (key in window || !tell) return;

  /** So many revoked PDFs are kept from being freed. */
  const maxKept = 4;

  const { apply } = Reflect;
  const { stringify } = JSON;
  const openDialog = window.print.bind(window);
  const kept = new Map<string, Blob>();
  let printed: string | undefined;

  /** Puts into the copy of an element what its markup does not say. */
  function complete(copy: Element, original: Element): void {
    if (original instanceof HTMLInputElement) {
      copy.setAttribute('value', original.type === 'password' ? '' : original.value);
      copy.toggleAttribute('checked', original.checked);
    } else if (original instanceof HTMLTextAreaElement) {
      copy.textContent = original.value;
    } else if (original instanceof HTMLOptionElement) {
      copy.toggleAttribute('selected', original.selected);
    } else if (original instanceof HTMLStyleElement && original.sheet) {
      copy.textContent = [...original.sheet.cssRules].map((rule) => rule.cssText).join('\n');
    } else if (original instanceof HTMLCanvasElement) {
      const picture = copy.ownerDocument.createElement('img');
      for (const { name, value } of original.attributes) picture.setAttribute(name, value);
      picture.src = original.toDataURL();
      copy.replaceWith(picture);
    }
  }

  /** A page may close or change as soon as print() returns, so it is copied first. */
  function markup(): string {
    const root = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
    const copies = [...root.querySelectorAll('*')];
    document.documentElement.querySelectorAll('*').forEach((original, i) => {
      try {
        complete(copies[i] as Element, original);
      } catch { /* a canvas with another site's picture cannot be read */ }
    });
    root.querySelectorAll('script, noscript, base, meta[http-equiv]').forEach((element) => element.remove());
    return root.outerHTML;
  }

  window.print = new Proxy((window as { print: () => void }).print, {
    apply(): void {
      dispatchEvent(new Event('beforeprint'));
      printed = document.documentElement.outerHTML;
      tell(stringify({ markup: markup(), base: document.baseURI, isPDF: document.contentType === 'application/pdf' }));
      dispatchEvent(new Event('afterprint'));
    },
  });

  URL.createObjectURL = new Proxy((URL as { createObjectURL: (source: Blob | MediaSource) => string }).createObjectURL, {
    apply(original, self, args: [Blob | MediaSource]): string {
      const address = apply(original, self, args);
      if (args[0] instanceof Blob && args[0].type === 'application/pdf') kept.set(address, args[0]);
      if (kept.size > maxKept) kept.delete(kept.keys().next().value as string);
      return address;
    },
  });

  /** Gives a kept PDF an address again. */
  function revive(address: string): string {
    const blob = kept.get(address);
    return blob ? URL.createObjectURL(blob) : '';
  }

  const isAsPrinted = (): boolean => window === top && printed === document.documentElement.outerHTML;

  Object.defineProperty(window, key, { value: { openDialog, revive, isAsPrinted } });
})();
