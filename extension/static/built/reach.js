import { useClipboard } from './offscreenclient.js';
const most = 50;
const since = (days = 0) => new Date(Math.max(0, Date.now() - days * 86_400_000));
const dayOf = (time) => new Date(time ?? 0).toLocaleDateString('sv');
async function need(permission, label) {
    if (!await chrome.permissions.contains({ permissions: [permission] }))
        throw new Error(`the person has not allowed that: they can tick ${label} in the settings of errand’s extension`);
}
export async function notify(title, text, id = crypto.randomUUID()) {
    await chrome.notifications.clear(id);
    await chrome.notifications.create(id, { type: 'basic', iconUrl: '/icon.png', title, message: text.slice(0, 240) });
}
const errands = {
    async findBookmarks({ text }) {
        await need('bookmarks', 'Bookmarks');
        const found = await (text ? chrome.bookmarks.search(text) : chrome.bookmarks.getRecent(most));
        return found.flatMap(({ title, url }) => (url ? `${title} · ${url}` : []));
    },
    async addBookmark({ text, url }, tab) {
        await need('bookmarks', 'Bookmarks');
        if ((await chrome.bookmarks.search({ url })).length > 0)
            return [`${url} is bookmarked already.`];
        const page = await chrome.tabs.get(tab);
        const { title } = await chrome.bookmarks.create({ url, title: text || (page.url === url ? page.title : url) });
        return [`Bookmarked ${title} · ${url}`];
    },
    async removeBookmark({ url }) {
        await need('bookmarks', 'Bookmarks');
        const found = await chrome.bookmarks.search({ url });
        if (found.length === 0)
            throw new Error(`${url} is not bookmarked`);
        await Promise.all(found.map(({ id }) => chrome.bookmarks.remove(id)));
        return found.map(({ title }) => `Removed the bookmark ${title} · ${url}`);
    },
    async findVisits({ text, days }) {
        await need('history', 'History');
        const found = await chrome.history.search({ text, startTime: since(days).getTime(), maxResults: most });
        return found.map(({ title, url, lastVisitTime }) => `${dayOf(lastVisitTime)} ${title} · ${url}`);
    },
    async findDownloads({ text, days }) {
        await need('downloads', 'Downloads');
        const found = await chrome.downloads.search({ query: text.split(/\s+/).filter(Boolean), startedAfter: since(days).toISOString(), orderBy: ['-startTime'], limit: most });
        return found.map(({ filename, startTime, state, url }) => `${dayOf(startTime)} ${filename} (${state}) · ${url}`);
    },
    async copy({ text }) {
        await need('clipboardWrite', 'Clipboard');
        return [await useClipboard(text)];
    },
    async paste() {
        await need('clipboardRead', 'Clipboard');
        return [await useClipboard()];
    },
    async notify({ text }) {
        await notify('errand', text);
        return ['Showed the notification.'];
    },
    async arrange({ pinned, position }, tab) {
        if (pinned !== undefined)
            await chrome.tabs.update(tab, { pinned });
        if (position !== undefined)
            await chrome.tabs.move(tab, { index: position });
        const now = await chrome.tabs.get(tab);
        return [`The tab is ${now.pinned ? 'pinned' : 'not pinned'}, at position ${now.index}.`];
    },
};
export function doErrand(errand, tab) {
    return errands[errand.what](errand, tab);
}
export async function pathOfDownload(url) {
    if (!url || !await chrome.permissions.contains({ permissions: ['downloads'] }))
        return undefined;
    const recent = await chrome.downloads.search({ orderBy: ['-startTime'], limit: most });
    return recent.find((download) => download.url === url || download.finalUrl === url)?.filename;
}
