// The files that the agent makes where it has no disk. Each lasts as long as its conversation.

const home = 'https://files.invalid/';
const open = (): Promise<Cache> => caches.open('files');

/** Returns the key for a file's bytes, which are in base64. */
export async function keepFile(tab: number, data: string): Promise<string> {
  const key = `${home}${tab}/${crypto.randomUUID()}`;
  await (await open()).put(key, new Response(Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))));
  return key;
}

/** Without a tab, those of all. */
export async function dropFiles(tab?: number): Promise<void> {
  const files = await open();
  for (const key of await files.keys()) if (tab === undefined || key.url.startsWith(`${home}${tab}/`)) await files.delete(key);
}

export async function saveFile(key: string, name: string): Promise<void> {
  const kept = await (await open()).match(key);
  if (kept) Object.assign(document.createElement('a'), { href: URL.createObjectURL(await kept.blob()), download: name }).click();
}
