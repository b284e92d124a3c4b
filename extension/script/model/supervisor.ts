// In the offscreen document: starts the worker for a model when a job needs it, and ends it when it is idle or has failed.

import type { FromRunner, Job, ToRunner } from './shapes.js';

const idleTime = 5 * 60_000;
const askers = new Map<number, chrome.runtime.Port>();
let runner: { worker: Worker; of: string } | undefined;
let idle: ReturnType<typeof setTimeout> | undefined;
let last = 0;

function unload(failure = 'modelStopped', detail = ''): void {
  runner?.worker.terminate();
  runner = undefined;
  for (const [id, port] of askers) port.postMessage({ id, failure, detail } satisfies FromRunner);
  askers.clear();
}

function runnerFor({ name, device }: Job): Worker {
  if (runner?.of === name + device) return runner.worker;
  unload();
  const worker = new Worker('/built/model/runner.js', { type: 'module' });
  worker.onerror = ({ message }) => unload('modelFailed', message);
  worker.onmessage = ({ data }: MessageEvent<FromRunner>) => {
    if ('failure' in data && data.failure !== 'cancelled') unload(data.failure, data.detail);
    else askers.get(data.id)?.postMessage(data);
  };
  return (runner = { worker, of: name + device }).worker;
}

/** A port brings one job, which stops when it closes. */
export function serveModel(port: chrome.runtime.Port): void {
  const id = ++last;
  port.onMessage.addListener((job: Job) => {
    runnerFor(job).postMessage({ id, job } satisfies ToRunner);
    askers.set(id, port);
  });
  port.onDisconnect.addListener(() => {
    askers.delete(id);
    runner?.worker.postMessage({ id } satisfies ToRunner);
    clearTimeout(idle);
    idle = setTimeout(() => askers.size === 0 && unload(), idleTime);
  });
}
