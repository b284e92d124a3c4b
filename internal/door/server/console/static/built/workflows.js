import { call, followLists } from './api.js';
import { h, live } from './dom.js';
import { moment } from './format.js';
import { begin, boundsFields, boundsOf, paramFields, paramsOf } from './jobs.js';
import { actions, badge, button, card, dialog, emptyRow, facts, field, form, go, heading, link, row, submit, table, valueOf } from './parts.js';
import { planDialog } from './plan.js';
import { t } from './words.js';
function standing(workflow) {
    if (workflow.error)
        return badge('failed', t('Broken'));
    if (!workflow.effects?.length)
        return badge('done', t('Ready'));
    return workflow.approved ? badge('done', t('Approved')) : badge('needs_human', t('Asks first'));
}
export const workflows = (signal) => {
    const body = h('tbody');
    const render = (w) => row([h('a', { href: link('workflows', w.name) }, w.name), h('small', {}, w.error ?? w.description)], w.sites?.join(', '), w.effects?.join(', ') ?? '–', standing(w));
    const show = live(body, (w) => w.name, render, emptyRow(t('No workflows yet. Run a task, and save it when it is done.')));
    followLists(signal, { workflows: (list) => show(list.workflows) });
    return [heading(t('Workflows')), table([t('Name'), t('Sites'), t('Effects'), t('Status')], body, 'list')];
};
async function change(workflow, what, body) {
    await call('POST', `workflows/${encodeURIComponent(workflow.name)}/${what}`, body);
    dispatchEvent(new Event('hashchange'));
}
function diff(text) {
    const lines = text.trimEnd().split('\n');
    return h('pre', { class: 'diff', tabindex: 0 }, lines.slice(Math.max(0, lines.findIndex((line) => line.startsWith('@@'))))
        .map((line) => h(line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'span', {}, line)));
}
function revisions(workflow) {
    const item = (revision, age) => h('details', { open: age === 0 && revision.revision > 1 }, h('summary', {}, `${revision.revision} · ${moment(revision.when)} · ${revision.why}`), diff(revision.diff), age > 0 && button(t('Go back to this'), () => change(workflow, 'revert', { revision: revision.revision })));
    return workflow.revisions && card(h('h2', {}, t('Changes and repairs')), workflow.revisions.toReversed().map(item));
}
function batchButton(workflow) {
    const params = Object.entries(workflow.params ?? {});
    const [name] = params.find(([, param]) => param.type === 'url') ?? params.find(([, param]) => param.default === undefined) ?? [];
    if (name === undefined)
        return null;
    const start = async (values) => {
        const rows = valueOf(values, 'lines').split('\n').filter((line) => line.trim()).map((line) => ({ ...paramsOf(workflow, values), [name]: line.trim() }));
        await call('POST', 'batches', { workflow: workflow.name, rows, ...boundsOf(values) });
        go('data');
    };
    return button(t('Run for a list…'), () => dialog(workflow.name, t('Run'), start, field(name, h('textarea', { name: 'lines', rows: 8, required: true }), t('One on each line')), paramFields(workflow, name), boundsFields()));
}
function runForm(workflow) {
    const jobOf = (values) => ({ workflow: workflow.name, params: paramsOf(workflow, values), ...boundsOf(values) });
    const element = form((values) => begin(jobOf(values)), paramFields(workflow), boundsFields(), actions(submit(t('Run')), button(t('Schedule…'), () => element.reportValidity() && planDialog(jobOf(new FormData(element)))), batchButton(workflow)));
    return card(h('h2', {}, t('Run it')), element);
}
export const workflowPage = async (_, name = '') => {
    const w = await call('GET', `workflows/${encodeURIComponent(name)}`);
    const approval = !w.error && w.effects && button(t(w.approved ? 'Withdraw approval' : 'Approve its effects'), () => change(w, 'approval', { approved: !w.approved }));
    return [
        heading(w.name, approval), w.description && h('p', { class: 'lead' }, w.description),
        facts([t('Status'), standing(w)], [t('Sites'), w.sites?.join(', ')], [t('Effects'), w.effects?.join(', ')], [t('Secrets'), w.secrets?.join(', ')]),
        w.error && h('p', { class: 'text note bad' }, w.error),
        h('div', { class: 'beside' }, !w.error && runForm(w), card(h('h2', {}, t('Steps')), h('div', { class: 'outline' }, w.outline?.map((line) => h('p', { class: 'text' }, line))), h('details', { open: Boolean(w.error) }, h('summary', {}, t('Its file')), h('pre', { tabindex: 0 }, w.source)))),
        revisions(w),
    ];
};
