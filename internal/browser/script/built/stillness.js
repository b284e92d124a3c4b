"use strict";
(() => {
    const page = window;
    if (page.__errandRelease)
        return;
    const undo = [];
    function replace(owner, name, standIn) {
        const methods = owner;
        const original = methods[name];
        methods[name] = standIn;
        undo.push(() => (methods[name] = original));
    }
    function refuse() {
        throw new DOMException('The transaction is read-only.', 'ReadOnlyError');
    }
    function cancelDownload(event) {
        if (typeof event.downloadRequest === 'string')
            event.preventDefault();
    }
    function keep(storage) {
        const set = storage.setItem.bind(storage);
        const entries = Object.entries(storage);
        return () => entries.forEach(([key, value]) => storage.getItem(key) === value || set(key, value));
    }
    const restore = origin === 'null' ? () => undefined : keep(localStorage);
    for (const name of ['setItem', 'removeItem', 'clear'])
        replace(Storage.prototype, name, () => undefined);
    for (const name of ['put', 'add', 'delete', 'clear'])
        replace(IDBObjectStore.prototype, name, refuse);
    for (const name of ['update', 'delete'])
        replace(IDBCursor.prototype, name, refuse);
    replace(IDBFactory.prototype, 'deleteDatabase', refuse);
    for (const name of ['open', 'print', 'alert', 'confirm', 'prompt'])
        replace(window, name, () => null);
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
