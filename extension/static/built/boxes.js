import { preferences } from './settings.js';
import { flagged, setFlag } from './tabs.js';
const patience = 200;
const web = ['http://*/*', 'https://*/*'];
const held = new Set();
const showing = new Set();
void flagged('chat').then((tabs) => tabs.forEach((tab) => showing.add(tab)));
function tell(tab, message) {
    return chrome.tabs.sendMessage(tab, message, { frameId: 0 }).catch(() => undefined);
}
async function tellState(tab) {
    const chat = (await flagged('chat')).includes(tab);
    await tell(tab, { kind: 'state', held: held.has(tab), chat });
}
export function hold(tab, on) {
    if (on)
        held.add(tab);
    else
        held.delete(tab);
    void tellState(tab);
}
export function noteForm(tab, form) {
    if (form === 'none')
        showing.delete(tab);
    else
        showing.add(tab);
    return setFlag('chat', tab, form === 'chat');
}
export async function stepAside(tab, how) {
    if (showing.has(tab))
        await Promise.race([tell(tab, { kind: 'aside', how }), new Promise((done) => setTimeout(done, patience))]);
}
async function spread() {
    const { button, disabled } = await preferences();
    const js = button ? ['built/button.js', 'built/page.js'] : ['built/page.js'];
    await chrome.scripting.unregisterContentScripts();
    await chrome.scripting.registerContentScripts([{ id: 'page', js, matches: web, excludeMatches: disabled.map((origin) => `${origin}/*`), runAt: 'document_start' }]);
    for (const { id: tabId = 0, url = '' } of await chrome.tabs.query({ url: web, discarded: false })) {
        if (disabled.includes(new URL(url).origin))
            void tell(tabId, { kind: 'leave' });
        else
            chrome.scripting.executeScript({ target: { tabId }, files: js, injectImmediately: true }).then(() => tellState(tabId), () => undefined);
    }
}
let spreading = Promise.resolve();
const respread = () => void (spreading = spreading.then(spread, spread));
chrome.runtime.onInstalled.addListener(respread);
chrome.storage.local.onChanged.addListener((change) => (change.button ?? change.disabled) && respread());
for (const event of [chrome.webNavigation.onDOMContentLoaded, chrome.webNavigation.onCompleted]) {
    event.addListener(({ tabId, frameId }) => frameId === 0 && (held.has(tabId) || showing.has(tabId)) && void tellState(tabId));
}
chrome.commands.onCommand.addListener((_, tab) => {
    if (tab?.id === undefined)
        return;
    chrome.scripting.executeScript({ target: { tabId: tab.id }, injectImmediately: true, func: () => globalThis.errandToggle?.() }, (frames) => {
        if (chrome.runtime.lastError ?? !frames[0]?.result)
            void chrome.sidePanel.open({ windowId: tab.windowId });
    });
});
chrome.notifications.onClicked.addListener((id) => void (async () => {
    const [front] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
    const tab = await chrome.tabs.update(Number(id) || (front?.id ?? 0), { active: true });
    await Promise.all([chrome.windows.update(tab?.windowId ?? 0, { focused: true }), tell(tab?.id ?? 0, { kind: 'show', form: 'chat' })]);
})().catch(() => undefined));
