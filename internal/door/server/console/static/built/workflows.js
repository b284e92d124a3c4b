import { followLists, pathOf, Refusal } from './api.js';
import { callAskingFirst } from './confirm.js';
import { h, live } from './dom.js';
import { teach } from './jobs.js';
import { badge, button, dialog, emptyRow, field, fileButton, go, heading, link, plain, readFile, row, table, valueOf } from './parts.js';
import { effectNames, readable } from './sentences.js';
import { t } from './words.js';
const largestFile = 1e6;
export function standing(workflow) {
    if (workflow.error)
        return badge('failed', t('Broken'));
    if (workflow.asks)
        return badge('needs_human', t('Asks first'));
    if (!workflow.effects)
        return badge('done', t('Ready'));
    return badge('done', t(workflow.approved ? 'Approved' : 'Runs without asking'));
}
export const nameField = (name = '', hint = '') => field(t('Name'), h('input', { name: 'name', value: name, required: true }), `${t('Use letters, digits, - and _, and no spaces.')} ${hint}`);
async function importFile(file) {
    if (file.size > largestFile)
        throw new Refusal(t('That file is too large to be a workflow.'));
    const source = await readFile(file, 'readAsText');
    if (source.includes('\uFFFD'))
        throw new Refusal(t('That file is not text in UTF-8. Save it in that encoding.'));
    const save = async (values) => {
        await callAskingFirst('PUT', pathOf('workflows', valueOf(values, 'name')), { source });
        go('workflows', valueOf(values, 'name'));
    };
    dialog(t('Import a workflow'), t('Save'), save, nameField(file.name.replace(/\.\w+$/, '').replace(/[^\p{L}\p{N}_]+/gu, '-')));
}
export const workflows = (signal) => {
    const body = h('tbody');
    const render = (w) => row([h('a', { href: link('workflows', w.name) }, w.name), h('small', {}, w.error ? plain(w.error) : readable(w.description ?? ''))], standing(w), w.sites?.join(', '), effectNames(w.effects) || '–');
    const show = live(body, (w) => w.name, render, emptyRow(t('No workflows yet. Teach a chore, or run a task and save it when it is done.')));
    followLists(signal, { workflows: (list) => show(list.workflows) });
    return [
        heading(t('Workflows'), fileButton(t('Import…'), { accept: '.yaml,.yml,.json' }, importFile), button(t('Teach a chore'), teach, 'primary')),
        table([t('Name'), t('Status'), t('Sites'), t('Effects')], body, 'list'),
    ];
};
