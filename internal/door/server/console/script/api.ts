import { h } from './dom.js';
import type { Events, Warning } from './shapes.js';

/** Hears "refused" for a wrong token, and "lost" and "found" as the service goes and comes. */
export const connection = new EventTarget();

/** With a warning, the request goes ahead once it is confirmed. */
export class Refusal extends Error {
  constructor(message: string, readonly warning?: Warning) {
    super(message);
  }
}

async function request(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(`api/${path}`, {
    method,
    signal,
    headers: { Authorization: `Bearer ${localStorage.getItem('token') ?? ''}` },
    body: body === undefined || body instanceof Blob ? body : JSON.stringify(body),
  });
  if (response.status === 401) connection.dispatchEvent(new Event('refused'));
  if (response.ok) return response;
  const { error, warning } = (await response.json()) as { error: string; warning?: Warning };
  throw new Refusal(error, warning);
}

export async function call<T>(method: 'GET' | 'POST' | 'PUT' | 'DELETE', path: string, body?: unknown): Promise<T> {
  return (await (await request(method, path, body)).json()) as T;
}

/** An element cannot send the token, so the picture is fetched for it. */
export async function loadPicture(image: HTMLImageElement, path: string, signal?: AbortSignal): Promise<void> {
  const address = URL.createObjectURL(await (await request('GET', path, undefined, signal)).blob());
  image.src = address;
  await image.decode().finally(() => URL.revokeObjectURL(address));
}

export function offerFile(content: Blob, name: string): void {
  const address = URL.createObjectURL(content);
  h('a', { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

export async function download(path: string, name: string): Promise<void> {
  offerFile(await (await request('GET', path)).blob(), name);
}

export const pathOf = (...parts: (string | number)[]): string => parts.map(encodeURIComponent).join('/');

export const pause = (milliseconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, milliseconds));

export type Handlers = { [K in keyof Events]?: (data: Events[K]) => void } & { open?: () => void };

/** Reads a stream, and says whether it has come to its proper end. */
async function read(path: string, signal: AbortSignal, handlers: Handlers): Promise<boolean> {
  const reader = (await request('GET', path, undefined, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  connection.dispatchEvent(new Event('found'));
  handlers.open?.();
  let rest = '';
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const events = (rest + chunk.value).split('\n\n');
    rest = events.pop() ?? '';
    for (const event of events) {
      const [, name, data = 'null'] = /^event: (\w+)\ndata: (.*)$/s.exec(event) ?? [];
      handlers[name as keyof Events]?.(JSON.parse(data) as never);
      if (name === 'end') return true;
    }
  }
  return false;
}

/** Follows a stream until its end or the signal's. A browser has only six connections to a host, so a hidden tab gives its own up. */
export async function follow(path: string, signal: AbortSignal, handlers: Handlers): Promise<void> {
  while (!signal.aborted) {
    const turned = new AbortController();
    const turning = new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { signal: turned.signal })).then(() => turned.abort());
    try {
      if (document.hidden) await turning;
      else if (await read(path, AbortSignal.any([signal, turned.signal]), handlers)) return;
      else await pause(1000);
    } catch {
      if (signal.aborted || turned.signal.aborted) continue;
      connection.dispatchEvent(new Event('lost'));
      await pause(1000);
    } finally {
      turned.abort();
    }
  }
}

/** Follows the lists that have handlers. */
export function followLists(signal: AbortSignal, handlers: Handlers): void {
  void follow(`events?topics=${Object.keys(handlers).join(',')}`, signal, handlers);
}
