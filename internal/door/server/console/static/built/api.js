import { h } from './dom.js';
export const connection = new EventTarget();
export class Refusal extends Error {
    warning;
    constructor(message, warning) {
        super(message);
        this.warning = warning;
    }
}
async function request(method, path, body, signal) {
    const response = await fetch(`api/${path}`, {
        method,
        signal,
        headers: { Authorization: `Bearer ${localStorage.getItem('token') ?? ''}` },
        body: body === undefined || body instanceof Blob ? body : JSON.stringify(body),
    });
    if (response.status === 401)
        connection.dispatchEvent(new Event('refused'));
    if (response.ok)
        return response;
    const { error, warning } = (await response.json());
    throw new Refusal(error, warning);
}
export async function call(method, path, body) {
    return (await (await request(method, path, body)).json());
}
export async function loadPicture(image, path, signal) {
    const address = URL.createObjectURL(await (await request('GET', path, undefined, signal)).blob());
    image.src = address;
    await image.decode().finally(() => URL.revokeObjectURL(address));
}
export function offerFile(content, name) {
    const address = URL.createObjectURL(content);
    h('a', { href: address, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
export async function download(path, name) {
    offerFile(await (await request('GET', path)).blob(), name);
}
export const pathOf = (...parts) => parts.map(encodeURIComponent).join('/');
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
async function read(path, signal, handlers) {
    const reader = (await request('GET', path, undefined, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
    connection.dispatchEvent(new Event('found'));
    handlers.open?.();
    let rest = '';
    for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
        const events = (rest + chunk.value).split('\n\n');
        rest = events.pop() ?? '';
        for (const event of events) {
            const [, name, data = 'null'] = /^event: (\w+)\ndata: (.*)$/s.exec(event) ?? [];
            handlers[name]?.(JSON.parse(data));
            if (name === 'end')
                return true;
        }
    }
    return false;
}
export async function follow(path, signal, handlers) {
    while (!signal.aborted) {
        const turned = new AbortController();
        const turning = new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { signal: turned.signal })).then(() => turned.abort());
        try {
            if (document.hidden)
                await turning;
            else if (await read(path, AbortSignal.any([signal, turned.signal]), handlers))
                return;
            else
                await pause(1000);
        }
        catch {
            if (signal.aborted || turned.signal.aborted)
                continue;
            connection.dispatchEvent(new Event('lost'));
            await pause(1000);
        }
        finally {
            turned.abort();
        }
    }
}
export function followLists(signal, handlers) {
    void follow(`events?topics=${Object.keys(handlers).join(',')}`, signal, handlers);
}
