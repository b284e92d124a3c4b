// The worker's side of the script on pages: where it runs, and what it must know.

import { preferences } from './settings.js';
import type { Aside, PageGlobals, ToPage } from './shapes.js';
import { flagged, setFlag } from './tabs.js';

/** How long a page that is busy, or held up by a dialog, is waited for. */
const patience = 200;
const web = ['http://*/*', 'https://*/*'];
const held = new Set<number>();
/** The tabs in which the box or the chat is showing. */
const showing = new Set<number>();
void flagged('chat').then((tabs) => tabs.forEach((tab) => showing.add(tab)));

function tell(tab: number, message: ToPage): Promise<unknown> {
  return chrome.tabs.sendMessage(tab, message, { frameId: 0 }).catch(() => undefined); // it is not a page that has the script
}

async function tellState(tab: number): Promise<void> {
  const chat = (await flagged('chat')).includes(tab);
  await tell(tab, { kind: 'state', held: held.has(tab), chat });
}

/** While errand has a tab, the button is not in its way. */
export function hold(tab: number, on: boolean): void {
  if (on) held.add(tab);
  else held.delete(tab);
  void tellState(tab);
}

/** The chat stays open from page to page. */
export function noteForm(tab: number, form: string): Promise<void> {
  if (form === 'none') showing.delete(tab);
  else showing.add(tab);
  return setFlag('chat', tab, form === 'chat');
}

export async function stepAside(tab: number, how: Aside): Promise<void> {
  if (showing.has(tab)) await Promise.race([tell(tab, { kind: 'aside', how }), new Promise((done) => setTimeout(done, patience))]);
}

/** Has the script run on the pages that are open and on all to come, but for those of disabled sites. */
async function spread(): Promise<void> {
  const { button, disabled } = await preferences();
  const js = button ? ['built/button.js', 'built/page.js'] : ['built/page.js'];
  await chrome.scripting.unregisterContentScripts();
  await chrome.scripting.registerContentScripts([{ id: 'page', js, matches: web, excludeMatches: disabled.map((origin) => `${origin}/*`), runAt: 'document_start' }]);
  for (const { id: tabId = 0, url = '' } of await chrome.tabs.query({ url: web, discarded: false })) {
    if (disabled.includes(new URL(url).origin)) void tell(tabId, { kind: 'leave' });
    else chrome.scripting.executeScript({ target: { tabId }, files: js, injectImmediately: true }).then(() => tellState(tabId), () => undefined); // it shows an error, or is protected
  }
}

let spreading = Promise.resolve();
const respread = (): void => void (spreading = spreading.then(spread, spread));
chrome.runtime.onInstalled.addListener(respread);
chrome.storage.local.onChanged.addListener((change) => (change.button ?? change.disabled) && respread());

for (const event of [chrome.webNavigation.onDOMContentLoaded, chrome.webNavigation.onCompleted]) {
  event.addListener(({ tabId, frameId }) => frameId === 0 && (held.has(tabId) || showing.has(tabId)) && void tellState(tabId));
}

// Where there can be no box there is the side panel. It opens only within a gesture, which this callback keeps, and a promise or a message's reply does not.
chrome.commands.onCommand.addListener((_, tab) => {
  if (tab?.id === undefined) return;
  chrome.scripting.executeScript({ target: { tabId: tab.id }, injectImmediately: true, func: () => (globalThis as PageGlobals).errandToggle?.() }, (frames) => {
    if (chrome.runtime.lastError ?? !frames[0]?.result) void chrome.sidePanel.open({ windowId: tab.windowId });
  });
});

// A click on a notification is no such gesture, so it opens the chat, whose button is.
chrome.notifications.onClicked.addListener((id) => void (async () => {
  const [front] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  const tab = await chrome.tabs.update(Number(id) || (front?.id ?? 0), { active: true });
  await Promise.all([chrome.windows.update(tab?.windowId ?? 0, { focused: true }), tell(tab?.id ?? 0, { kind: 'show', form: 'chat' })]);
})().catch(() => undefined)); // the tab has closed
