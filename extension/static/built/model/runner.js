import { Mind } from './mind.js';
import { Trouble, messageOf, variantFor } from './runtime.js';
const wanted = new Set();
let mind;
let turn = Promise.resolve();
const post = (message) => postMessage(message);
async function run(id, job) {
    try {
        mind ??= await Mind.load(job.name, await variantFor(job.device));
        const result = !job.messages ? { context: mind.context } : await mind.reply(job, async (piece) => {
            post({ id, piece });
            await new Promise((done) => setTimeout(done));
            if (!wanted.has(id))
                throw new Trouble('cancelled');
        });
        post({ id, result });
    }
    catch (error) {
        const detail = messageOf(error);
        if (error instanceof Trouble)
            post({ id, failure: error.message, detail: error.detail });
        else
            post({ id, failure: /alloc|memory|OOM|device.*lost|array length/i.test(detail) ? 'outOfMemory' : 'modelFailed', detail });
    }
    wanted.delete(id);
}
onmessage = ({ data: { id, job } }) => {
    if (!job)
        return void wanted.delete(id);
    wanted.add(id);
    turn = turn.then(() => run(id, job));
};
