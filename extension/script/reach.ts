// What only an extension can reach. errand's gate has had its say; each of these needs the person's leave in the settings too.

import { useClipboard } from './offscreenclient.js';

export interface Errand {
  what: keyof typeof errands;
  text: string;
  url?: string;
  days?: number;
  pinned?: boolean;
  position?: number;
}

const most = 50;

const since = (days = 0): Date => new Date(Math.max(0, Date.now() - days * 86_400_000));
const dayOf = (time?: number | string): string => new Date(time ?? 0).toLocaleDateString('sv'); // which is year-month-day

async function need(permission: chrome.runtime.ManifestPermission, label: string): Promise<void> {
  if (!await chrome.permissions.contains({ permissions: [permission] })) throw new Error(`the person has not allowed that: they can tick ${label} in the settings of errand’s extension`);
}

/** A click on one whose id is a tab's leads to that tab. */
export async function notify(title: string, text: string, id: string = crypto.randomUUID()): Promise<void> {
  await chrome.notifications.clear(id);
  await chrome.notifications.create(id, { type: 'basic', iconUrl: '/icon.png', title, message: text.slice(0, 240) });
}

const errands = {
  async findBookmarks({ text }: Errand): Promise<string[]> {
    await need('bookmarks', 'Bookmarks');
    const found = await (text ? chrome.bookmarks.search(text) : chrome.bookmarks.getRecent(most));
    return found.flatMap(({ title, url }) => (url ? `${title} · ${url}` : []));
  },
  async addBookmark({ text, url }: Errand, tab: number): Promise<string[]> {
    await need('bookmarks', 'Bookmarks');
    if ((await chrome.bookmarks.search({ url })).length > 0) return [`${url} is bookmarked already.`];
    const page = await chrome.tabs.get(tab);
    const { title } = await chrome.bookmarks.create({ url, title: text || (page.url === url ? page.title : url) });
    return [`Bookmarked ${title} · ${url}`];
  },
  async removeBookmark({ url }: Errand): Promise<string[]> {
    await need('bookmarks', 'Bookmarks');
    const found = await chrome.bookmarks.search({ url });
    if (found.length === 0) throw new Error(`${url} is not bookmarked`);
    await Promise.all(found.map(({ id }) => chrome.bookmarks.remove(id)));
    return found.map(({ title }) => `Removed the bookmark ${title} · ${url}`);
  },
  async findVisits({ text, days }: Errand): Promise<string[]> {
    await need('history', 'History');
    const found = await chrome.history.search({ text, startTime: since(days).getTime(), maxResults: most });
    return found.map(({ title, url, lastVisitTime }) => `${dayOf(lastVisitTime)} ${title} · ${url}`);
  },
  async findDownloads({ text, days }: Errand): Promise<string[]> {
    await need('downloads', 'Downloads');
    const found = await chrome.downloads.search({ query: text.split(/\s+/).filter(Boolean), startedAfter: since(days).toISOString(), orderBy: ['-startTime'], limit: most });
    return found.map(({ filename, startTime, state, url }) => `${dayOf(startTime)} ${filename} (${state}) · ${url}`);
  },
  async copy({ text }: Errand): Promise<string[]> {
    await need('clipboardWrite', 'Clipboard');
    return [await useClipboard(text)];
  },
  async paste(): Promise<string[]> {
    await need('clipboardRead', 'Clipboard');
    return [await useClipboard()];
  },
  async notify({ text }: Errand): Promise<string[]> {
    await notify('errand', text);
    return ['Showed the notification.'];
  },
  async arrange({ pinned, position }: Errand, tab: number): Promise<string[]> {
    if (pinned !== undefined) await chrome.tabs.update(tab, { pinned });
    if (position !== undefined) await chrome.tabs.move(tab, { index: position });
    const now = await chrome.tabs.get(tab);
    return [`The tab is ${now.pinned ? 'pinned' : 'not pinned'}, at position ${now.index}.`];
  },
};

export function doErrand(errand: Errand, tab: number): Promise<string[]> {
  return errands[errand.what](errand, tab);
}

/** Where the latest download from an address has gone, if errand may know. */
export async function pathOfDownload(url?: string): Promise<string | undefined> {
  if (!url || !await chrome.permissions.contains({ permissions: ['downloads'] })) return undefined;
  const recent = await chrome.downloads.search({ orderBy: ['-startTime'], limit: most });
  return recent.find((download) => download.url === url || download.finalUrl === url)?.filename;
}
