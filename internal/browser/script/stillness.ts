// Keeps a page from changing what it stores, and from opening windows or saving files, while errand tries a control
// that may not be a pager. It runs among the page's own globals. The hold ends with the document, or by release().
(() => {
  const page = window as { __errandRelease?: () => void; navigation?: EventTarget };
  if (page.__errandRelease) return;
  const undo: (() => void)[] = [];

  function replace(owner: object, name: string, standIn: (this: never, ...args: never[]) => unknown): void {
    const methods = owner as Record<string, unknown>;
    const original = methods[name];
    methods[name] = standIn;
    undo.push(() => (methods[name] = original));
  }

  function refuse(): never {
    throw new DOMException('The transaction is read-only.', 'ReadOnlyError');
  }

  function cancelDownload(event: Event): void {
    if (typeof (event as { downloadRequest?: unknown }).downloadRequest === 'string') event.preventDefault();
  }

  /** Takes back what was stored as a property, as in localStorage.notes = '', which no method hears of. */
  function keep(storage: Storage): () => void {
    const set = storage.setItem.bind(storage);
    const entries = Object.entries(storage) as [string, string][];
    return () => entries.forEach(([key, value]) => storage.getItem(key) === value || set(key, value));
  }

  const restore = origin === 'null' ? (): void => undefined : keep(localStorage);
  for (const name of ['setItem', 'removeItem', 'clear']) replace(Storage.prototype, name, () => undefined);
  for (const name of ['put', 'add', 'delete', 'clear']) replace(IDBObjectStore.prototype, name, refuse);
  for (const name of ['update', 'delete']) replace(IDBCursor.prototype, name, refuse);
  replace(IDBFactory.prototype, 'deleteDatabase', refuse);
  for (const name of ['open', 'print', 'alert', 'confirm', 'prompt']) replace(window, name, () => null);
  page.navigation?.addEventListener('navigate', cancelDownload);
  addEventListener('pagehide', restore);

  page.__errandRelease = () => {
    undo.forEach((step) => step());
    restore();
    page.navigation?.removeEventListener('navigate', cancelDownload);
    removeEventListener('pagehide', restore);
    delete page.__errandRelease;
  };
})();
