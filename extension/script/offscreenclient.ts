// The worker's way to the offscreen document, which has what a service worker lacks.

import { explain } from './dom.js';
import type { FromRunner, Job, Piece, Result } from './model/shapes.js';
import { preferences } from './settings.js';

let opening: Promise<void> | undefined;
const awaited = new Map<string, (port: chrome.runtime.Port) => void>();

chrome.runtime.onConnect.addListener((port) => {
  awaited.get(port.name)?.(port);
  awaited.delete(port.name);
});

async function open(): Promise<void> {
  if ((await chrome.runtime.getContexts({ contextTypes: ['OFFSCREEN_DOCUMENT'] })).length > 0) return;
  await chrome.offscreen.createDocument({ url: 'offscreen.html', reasons: ['CLIPBOARD', 'WORKERS'], justification: 'The clipboard, and workers for the agent and the model' });
}

export async function reachOffscreen(service: 'agent' | 'model' | 'clipboard'): Promise<chrome.runtime.Port> {
  await (opening ??= open().finally(() => (opening = undefined)));
  const name = `${service} ${crypto.randomUUID()}`;
  return new Promise((resolve, reject) => {
    awaited.set(name, resolve);
    chrome.runtime.sendMessage(name).catch(reject);
  });
}

/** Returns what the clipboard holds, after writing a text if one is given. */
export async function useClipboard(text?: string): Promise<string> {
  const port = await reachOffscreen('clipboard');
  return new Promise<string>((resolve, reject) => {
    port.onMessage.addListener(resolve);
    port.onDisconnect.addListener(() => reject(new Error('the clipboard is out of reach: try again')));
    port.postMessage({ text });
  }).finally(() => port.disconnect());
}

export async function runModel(job: Omit<Job, 'device'>, hear: (piece: Piece) => void, signal: AbortSignal): Promise<Result> {
  const [port, { device }] = await Promise.all([reachOffscreen('model'), preferences()]);
  return new Promise<Result>((resolve, reject) => {
    const stopped = (): void => reject(new Error(explain('modelStopped')));
    if (signal.aborted) return stopped();
    signal.addEventListener('abort', stopped);
    port.onDisconnect.addListener(stopped);
    port.onMessage.addListener((message: FromRunner) => {
      if ('piece' in message) hear(message.piece);
      else if ('result' in message) resolve(message.result);
      else reject(new Error(explain(message.failure, message.detail)));
    });
    port.postMessage({ ...job, device } satisfies Job);
  }).finally(() => port.disconnect());
}
