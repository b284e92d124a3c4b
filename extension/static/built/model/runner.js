import { LoadedModel } from './loaded.js';
import { ModelError, messageOf, variantFor } from './runtime.js';
const wanted = new Set();
let model;
let turn = Promise.resolve();
const post = (message) => postMessage(message);
async function run(id, job) {
    try {
        model ??= await LoadedModel.load(job.name, await variantFor(job.device));
        const result = !job.messages ? { context: model.context } : await model.reply(job, async (piece) => {
            post({ id, piece });
            await new Promise((done) => setTimeout(done));
            if (!wanted.has(id))
                throw new ModelError('cancelled');
        });
        post({ id, result });
    }
    catch (error) {
        const detail = messageOf(error);
        if (error instanceof ModelError)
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
