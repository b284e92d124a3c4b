let opening;
async function open() {
    if (!await chrome.offscreen.hasDocument())
        await chrome.offscreen.createDocument({ url: 'offscreen.html', reasons: ['CLIPBOARD'], justification: 'The clipboard' });
}
export async function askOffscreen(favour) {
    await (opening ??= open().finally(() => (opening = undefined)));
    return chrome.runtime.sendMessage(favour);
}
