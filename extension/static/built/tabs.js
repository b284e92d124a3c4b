export async function flagged(flag) {
    return (await chrome.storage.session.getKeys()).filter((key) => key.startsWith(`${flag} `)).map((key) => Number(key.slice(flag.length)));
}
export function setFlag(flag, tab, on) {
    return on ? chrome.storage.session.set({ [`${flag} ${tab}`]: true }) : chrome.storage.session.remove(`${flag} ${tab}`);
}
export async function openTab() {
    const { id, windowId } = await chrome.tabs.create({ url: 'about:blank', active: false });
    if (id === undefined)
        throw new Error('the browser did not open a tab');
    await navigator.locks.request('group', () => joinGroup(id, windowId));
    return id;
}
async function joinGroup(tabIds, windowId) {
    const [known] = await chrome.tabGroups.query({ title: 'errand', windowId });
    const joined = known && (await chrome.tabs.group({ tabIds, groupId: known.id }).catch(() => undefined));
    if (joined !== undefined)
        return;
    const made = await chrome.tabs.group({ tabIds, createProperties: { windowId } });
    await chrome.tabGroups.update(made, { title: 'errand', color: 'cyan' });
}
const fronts = new Map();
chrome.tabs.onActivated.addListener(({ tabId, windowId }) => fronts.set(windowId, [tabId, fronts.get(windowId)?.[0]]));
void chrome.tabs.query({ active: true }).then((tabs) => tabs.forEach((tab) => fronts.has(tab.windowId) || fronts.set(tab.windowId, [tab.id])));
export async function keepBehind(opened, opener) {
    const [now, before] = fronts.get((await chrome.tabs.get(opened)).windowId) ?? [];
    if (now === opened && before !== undefined && before !== opener)
        await chrome.tabs.update(before, { active: true });
}
