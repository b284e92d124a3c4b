// The service worker: it joins errand to the tabs and to the panels.

import { noteForm } from './boxes.js';
import { Chat } from './chat.js';
import { dropFiles } from './files.js';
import { Host } from './host.js';
import { Line } from './line.js';
import type { FromHost } from './shapes.js';
import { setFlag } from './tabs.js';

const lines = new Map<number, Line>();
const host = new Host(hear, () => {
  for (const number of lines.keys()) end(number);
  chat.cutOff();
});
const chat = new Chat(host, share);

const ignore = (): void => undefined;
const holderOf = (tab?: number): [number, Line] | undefined => [...lines].find(([, line]) => line.has(tab));

/** Ends a line. With a reason, its program is told. */
function end(number: number, reason?: string): void {
  if (reason) {
    host.send({ kind: 'cdp', line: number, body: { method: 'Inspector.detached', params: { reason } } });
    host.send({ kind: 'close', line: number });
  }
  void lines.get(number)?.end();
  lines.delete(number);
}

function hear(message: FromHost): void {
  switch (message.kind) {
    case 'open':
      lines.set(message.line, new Line((body) => host.send({ kind: 'cdp', line: message.line, body }), message.tab));
      break;
    case 'cdp':
      void lines.get(message.line)?.obey(message.body);
      break;
    case 'close':
      end(message.line);
      break;
    case 'chat':
      chat.hear(message.tab, message.body);
      break;
    case 'workflows':
      chat.list(message.tab, message.body);
      break;
    case 'questions':
      chat.asked(message.body);
  }
}

async function share(tab: number, shared: boolean): Promise<void> {
  const [number] = holderOf(tab) ?? [];
  await setFlag('shared', tab, shared);
  if (shared) for (const line of lines.values()) await line.offer(tab).catch(ignore);
  else if (number !== undefined) end(number, 'you took the tab back');
}

chrome.debugger.onEvent.addListener((source, method, params) => holderOf(source.tabId)?.[1].hear(source, method, { ...params }));

async function detached({ tabId = 0 }: chrome.debugger.Debuggee, reason: string): Promise<void> {
  const [number, line] = holderOf(tabId) ?? [];
  if (number === undefined || !line) return;
  const fromPanel = line.only !== undefined;
  if (reason === 'canceled_by_user') {
    if (fromPanel) chat.interrupt('detached');
    void setFlag('shared', tabId, false);
    return end(number, 'you cancelled its use of the tabs');
  }
  // The browser gives the same reason for a tab that has closed and for one that it has taken away.
  const shutOut = line.closing !== tabId && await chrome.tabs.get(tabId).then(() => true, () => false);
  if (!lines.has(number)) return;
  if (fromPanel && line.closing !== tabId && line.isLast(tabId)) chat.interrupt(shutOut ? 'shutOut' : 'tabClosed');
  line.forget(tabId, shutOut);
}

chrome.debugger.onDetach.addListener((source, reason) => void detached(source, reason));

chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => void holderOf(sourceTabId)?.[1].follow(tabId, sourceTabId).catch(ignore));

chrome.tabs.onRemoved.addListener((tab) => {
  void Promise.all([setFlag('shared', tab, false), noteForm(tab, 'none')]);
  chat.closed(tab);
});

chrome.runtime.onConnect.addListener((seat) => {
  if (seat.sender?.origin !== location.origin) seat.disconnect();
  else if (!seat.name) chat.admit(seat);
});

// With a listener the browser starts this worker when it starts itself, and so errand.
chrome.runtime.onStartup.addListener(() => void dropFiles());
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
void chrome.storage.local.setAccessLevel({ accessLevel: 'TRUSTED_CONTEXTS' });
void host.connect('program');
