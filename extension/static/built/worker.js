import { Chat } from './chat.js';
import { Host } from './host.js';
import { Line } from './line.js';
import { setShared } from './tabs.js';
const lines = new Map();
const host = new Host(hear, () => {
    for (const number of lines.keys())
        end(number);
    chat.cutOff();
});
const chat = new Chat(host);
const ignore = () => undefined;
const holderOf = (tab) => [...lines].find(([, line]) => line.has(tab));
function end(number, reason) {
    if (reason) {
        host.send({ kind: 'cdp', line: number, body: { method: 'Inspector.detached', params: { reason } } });
        host.send({ kind: 'close', line: number });
    }
    void lines.get(number)?.release();
    lines.delete(number);
}
function hear(message) {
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
            chat.add(message.tab, message.body);
            break;
        case 'questions':
            chat.ask(message.body);
    }
}
async function share(tab, shared) {
    const [number] = holderOf(tab) ?? [];
    await setShared(tab, shared);
    if (shared)
        for (const line of lines.values())
            await line.offer(tab).catch(ignore);
    else if (number !== undefined)
        end(number, 'you took the tab back');
}
chrome.debugger.onEvent.addListener((source, method, params) => holderOf(source.tabId)?.[1].hear(source, method, { ...params }));
chrome.debugger.onDetach.addListener(({ tabId = 0 }, reason) => {
    const [number, line] = holderOf(tabId) ?? [];
    if (number === undefined)
        return;
    if (reason !== 'canceled_by_user')
        return line?.forget(tabId);
    void setShared(tabId, false);
    end(number, 'you cancelled its use of the tabs');
});
chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => void holderOf(sourceTabId)?.[1].follow(tabId, sourceTabId).catch(ignore));
chrome.tabs.onRemoved.addListener((tab) => {
    void setShared(tab, false);
    chat.closed(tab);
});
chrome.runtime.onConnect.addListener((panel) => {
    host.connect();
    panel.onMessage.addListener((request) => {
        if (request.kind === 'show')
            chat.seat(panel, request.tab);
        else if (request.kind === 'share')
            void share(request.tab, request.shared).then(() => chat.refresh());
        else
            chat.wish(request);
    });
});
chrome.runtime.onStartup.addListener(ignore);
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
host.connect();
