// What is known of each tab. The session's storage outlasts this worker, but not the browser, whose tabs then get other numbers.

/** A shared tab is in reach of errand's commands. In another the chat is open. */
type Flag = 'shared' | 'chat';

export async function flagged(flag: Flag): Promise<number[]> {
  return (await chrome.storage.session.getKeys()).filter((key) => key.startsWith(`${flag} `)).map((key) => Number(key.slice(flag.length)));
}

export function setFlag(flag: Flag, tab: number, on: boolean): Promise<void> {
  return on ? chrome.storage.session.set({ [`${flag} ${tab}`]: true }) : chrome.storage.session.remove(`${flag} ${tab}`);
}

/** Opens a tab behind the person's, in errand's group. */
export async function openTab(): Promise<number> {
  const { id, windowId } = await chrome.tabs.create({ url: 'about:blank', active: false });
  if (id === undefined) throw new Error('the browser did not open a tab');
  await navigator.locks.request('group', () => joinGroup(id, windowId)); // two tabs at once would each make a group
  return id;
}

async function joinGroup(tabIds: number, windowId: number): Promise<void> {
  const [known] = await chrome.tabGroups.query({ title: 'errand', windowId });
  // A group goes with its last tab, which may have closed since.
  const joined = known && (await chrome.tabs.group({ tabIds, groupId: known.id }).catch(() => undefined));
  if (joined !== undefined) return;
  const made = await chrome.tabs.group({ tabIds, createProperties: { windowId } });
  await chrome.tabGroups.update(made, { title: 'errand', color: 'cyan' });
}

/** For each window, the tab in front and the one that was before it. */
const fronts = new Map<number, [now?: number, before?: number]>();
chrome.tabs.onActivated.addListener(({ tabId, windowId }) => fronts.set(windowId, [tabId, fronts.get(windowId)?.[0]]));
void chrome.tabs.query({ active: true }).then((tabs) => tabs.forEach((tab) => fronts.has(tab.windowId) || fronts.set(tab.windowId, [tab.id])));

/** Gives the front back to the person's tab, if a page behind it has opened another over it. */
export async function keepBehind(opened: number, opener: number): Promise<void> {
  const [now, before] = fronts.get((await chrome.tabs.get(opened)).windowId) ?? [];
  if (now === opened && before !== undefined && before !== opener) await chrome.tabs.update(before, { active: true });
}
