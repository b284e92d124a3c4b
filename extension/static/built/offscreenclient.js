import { explain } from './dom.js';
import { preferences } from './settings.js';
let opening;
const awaited = new Map();
chrome.runtime.onConnect.addListener((port) => {
    awaited.get(port.name)?.(port);
    awaited.delete(port.name);
});
async function open() {
    if ((await chrome.runtime.getContexts({ contextTypes: ['OFFSCREEN_DOCUMENT'] })).length > 0)
        return;
    await chrome.offscreen.createDocument({ url: 'offscreen.html', reasons: ['CLIPBOARD', 'WORKERS'], justification: 'The clipboard, and workers for the agent and the model' });
}
export async function reachOffscreen(service) {
    await (opening ??= open().finally(() => (opening = undefined)));
    const name = `${service} ${crypto.randomUUID()}`;
    return new Promise((resolve, reject) => {
        awaited.set(name, resolve);
        chrome.runtime.sendMessage(name).catch(reject);
    });
}
export async function useClipboard(text) {
    const port = await reachOffscreen('clipboard');
    return new Promise((resolve, reject) => {
        port.onMessage.addListener(resolve);
        port.onDisconnect.addListener(() => reject(new Error('the clipboard is out of reach: try again')));
        port.postMessage({ text });
    }).finally(() => port.disconnect());
}
export async function runModel(job, hear, signal) {
    const [port, { device }] = await Promise.all([reachOffscreen('model'), preferences()]);
    return new Promise((resolve, reject) => {
        const stopped = () => reject(new Error(explain('modelStopped')));
        if (signal.aborted)
            return stopped();
        signal.addEventListener('abort', stopped);
        port.onDisconnect.addListener(stopped);
        port.onMessage.addListener((message) => {
            if ('piece' in message)
                hear(message.piece);
            else if ('result' in message)
                resolve(message.result);
            else
                reject(new Error(explain(message.failure, message.detail)));
        });
        port.postMessage({ ...job, device });
    }).finally(() => port.disconnect());
}
