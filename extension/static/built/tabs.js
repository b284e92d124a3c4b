export async function sharedTabs() {
    return Object.keys(await chrome.storage.session.get()).flatMap((key) => /^shared (\d+)$/.exec(key)?.[1] ?? []).map(Number);
}
export function setShared(tab, shared) {
    return shared ? chrome.storage.session.set({ [`shared ${tab}`]: true }) : chrome.storage.session.remove(`shared ${tab}`);
}
export async function openTab() {
    const { id, windowId } = await chrome.tabs.create({ url: 'about:blank', active: false });
    if (id === undefined)
        throw new Error('the browser did not open a tab');
    const [known] = await chrome.tabGroups.query({ title: 'errand', windowId });
    const group = await chrome.tabs.group(known ? { tabIds: id, groupId: known.id } : { tabIds: id, createProperties: { windowId } });
    await chrome.tabGroups.update(group, { title: 'errand', color: 'cyan' });
    return id;
}
const fronts = new Map();
chrome.tabs.onActivated.addListener(({ tabId, windowId }) => fronts.set(windowId, [tabId, fronts.get(windowId)?.[0]]));
void chrome.tabs.query({ active: true }).then((tabs) => tabs.forEach((tab) => fronts.has(tab.windowId) || fronts.set(tab.windowId, [tab.id])));
export async function keepBehind(opened, opener) {
    const [now, before] = fronts.get((await chrome.tabs.get(opened)).windowId) ?? [];
    if (now === opened && before !== undefined && before !== opener)
        await chrome.tabs.update(before, { active: true });
}
