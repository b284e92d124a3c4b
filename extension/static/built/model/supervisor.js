const idleTime = 5 * 60_000;
const askers = new Map();
let runner;
let idle;
let last = 0;
function unload(failure = 'modelStopped', detail = '') {
    runner?.worker.terminate();
    runner = undefined;
    for (const [id, port] of askers)
        port.postMessage({ id, failure, detail });
    askers.clear();
}
function runnerFor({ name, device }) {
    if (runner?.of === name + device)
        return runner.worker;
    unload();
    const worker = new Worker('/built/model/runner.js', { type: 'module' });
    worker.onerror = ({ message }) => unload('modelFailed', message);
    worker.onmessage = ({ data }) => {
        if ('failure' in data && data.failure !== 'cancelled')
            unload(data.failure, data.detail);
        else
            askers.get(data.id)?.postMessage(data);
    };
    return (runner = { worker, of: name + device }).worker;
}
export function serveModel(port) {
    const id = ++last;
    port.onMessage.addListener((job) => {
        runnerFor(job).postMessage({ id, job });
        askers.set(id, port);
    });
    port.onDisconnect.addListener(() => {
        askers.delete(id);
        runner?.worker.postMessage({ id });
        clearTimeout(idle);
        idle = setTimeout(() => askers.size === 0 && unload(), idleTime);
    });
}
