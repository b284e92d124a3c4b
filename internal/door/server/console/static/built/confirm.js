import { call, Refusal } from './api.js';
import { h } from './dom.js';
import { dialog, plain, Withdrawn } from './parts.js';
import { t } from './words.js';
const kinds = { schedule: 'The schedule {0}', batch: 'Batch {0}', workflow: 'The workflow {0}' };
function agrees({ replaces, breaks = [] }) {
    const title = replaces === undefined ? t('Change it all the same?') : t('Replace {0}?', replaces);
    const items = breaks.map(({ kind, name, why }) => h('li', {}, h('b', {}, t(kinds[kind] ?? 'The workflow {0}', name)), h('p', { class: 'text' }, plain(why))));
    return new Promise((resolve) => {
        const asked = dialog(title, t(replaces === undefined ? 'Go ahead' : 'Replace'), () => resolve(true), replaces !== undefined && h('p', {}, t('A workflow has that name already. It stays among the revisions.')), items.length > 0 && [h('p', {}, t('These would not go on as before:')), h('ul', { class: 'stack' }, items)]);
        asked.addEventListener('close', () => resolve(false));
    });
}
export async function callAskingFirst(method, path, body = {}) {
    try {
        return await call(method, path, body);
    }
    catch (error) {
        if (!(error instanceof Refusal) || !error.warning)
            throw error;
        if (!(await agrees(error.warning)))
            throw new Withdrawn();
        return call(method, path, { ...body, confirmed: true });
    }
}
