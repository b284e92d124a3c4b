const home = 'https://files.invalid/';
const open = () => caches.open('files');
export async function keepFile(tab, data) {
    const key = `${home}${tab}/${crypto.randomUUID()}`;
    await (await open()).put(key, new Response(Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))));
    return key;
}
export async function dropFiles(tab) {
    const files = await open();
    for (const key of await files.keys())
        if (tab === undefined || key.url.startsWith(`${home}${tab}/`))
            await files.delete(key);
}
export async function saveFile(key, name) {
    const kept = await (await open()).match(key);
    if (kept)
        Object.assign(document.createElement('a'), { href: URL.createObjectURL(await kept.blob()), download: name }).click();
}
