import { Refusal } from './api.js';
import { fill, h, svg } from './dom.js';
import { t } from './words.js';
export const link = (...parts) => `#/${parts.map(encodeURIComponent).join('/')}`;
export function go(...parts) {
    location.hash = link(...parts);
}
export const explain = (error) => (error instanceof Refusal ? error.message : t('The service does not answer.'));
export function toast(text, tone = 'good') {
    const note = h('p', { class: `toast ${tone}` }, text);
    document.getElementById('toasts')?.append(note);
    setTimeout(() => note.remove(), tone === 'bad' ? 12_000 : 4000);
}
async function attempt(element, action, report) {
    if (element.ariaBusy)
        return;
    element.ariaBusy = 'true';
    try {
        await action();
    }
    catch (error) {
        report(explain(error));
    }
    element.ariaBusy = null;
}
export function button(label, action, kind = '') {
    const element = h('button', { type: 'button', class: kind }, label);
    element.onclick = () => attempt(element, action, (text) => toast(text, 'bad'));
    return element;
}
export const submit = (label) => h('button', { class: 'primary' }, label);
export const actions = (...children) => h('div', { class: 'actions' }, children);
export function form(action, ...children) {
    const refusal = h('p', { class: 'note bad', role: 'alert' });
    const element = h('form', {}, children, refusal);
    element.onsubmit = (event) => {
        event.preventDefault();
        fill(refusal);
        void attempt(element, () => action(new FormData(element)), (text) => fill(refusal, text).scrollIntoView({ block: 'nearest' }));
    };
    return element;
}
export function valueOf(values, name) {
    const value = values.get(name);
    return typeof value === 'string' ? value : '';
}
let fields = 0;
export function field(label, control, hint) {
    control.id = `field-${++fields}`;
    if (hint)
        control.setAttribute('aria-describedby', `hint-${fields}`);
    return h('div', { class: 'field' }, h('label', { for: control.id }, label), control, hint && h('small', { id: `hint-${fields}` }, hint));
}
export const select = (name, options, chosen) => h('select', { name }, options.map(([value, label]) => h('option', { value, selected: value === chosen }, label)));
export function dialog(title, confirm, action, ...children) {
    const element = h('dialog', { 'aria-label': title }, h('h2', {}, title));
    const done = async (values) => {
        await action(values);
        element.close();
    };
    element.append(form(done, children, actions(submit(confirm), button(t('Cancel'), () => element.close()))));
    element.onclose = () => element.remove();
    document.body.append(element);
    element.showModal();
}
const statusWords = {
    queued: 'Queued', waiting: 'Waiting', running: 'Running', done: 'Done', failed: 'Failed', needs_human: 'Needs you', cancelled: 'Cancelled',
};
export const statusName = (status) => t(statusWords[status]);
export const badge = (status, text = statusName(status)) => h('span', { class: `badge ${status}` }, text);
export const heading = (title, ...tools) => h('header', {}, h('h1', { title }, title), actions(tools));
export const card = (...children) => h('section', { class: 'card' }, children);
export const empty = (text) => h('p', { class: 'empty' }, text);
export const facts = (...pairs) => h('dl', { class: 'facts' }, pairs.map(([name, value]) => value && h('div', {}, h('dt', {}, name), h('dd', {}, value))));
export function table(columns, body, kind = '') {
    return h('div', { class: `sheet ${kind}` }, h('table', {}, h('thead', {}, h('tr', {}, columns.map((name) => h('th', { scope: 'col' }, name)))), body));
}
export const row = (...cells) => h('tr', {}, cells.map((cell) => h('td', {}, cell)));
export const emptyRow = (text) => h('tr', {}, h('td', { colspan: 9 }, empty(text)));
export const icon = (outline) => svg('svg', { class: 'icon', viewBox: '0 0 20 20', 'aria-hidden': 'true' }, svg('path', { d: outline }));
