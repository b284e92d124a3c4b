import { Refusal } from './api.js';
import { fill, h, svg } from './dom.js';
import { byFileNames } from './format.js';
import { say, sayWhole } from './messages.js';
import { t } from './words.js';
export const link = (...parts) => `#/${parts.map(encodeURIComponent).join('/')}`;
export function go(...parts) {
    location.hash = link(...parts);
}
export const reload = () => dispatchEvent(new Event('hashchange'));
const places = / \[e\d+\]|^(?:\/|[A-Z]:\\).*?\.(?:ya?ml|json):\d+: /gm;
const request = / ?[(（](?:POST|PUT|PATCH|DELETE) https?:[^\s)）]*[)）]/g;
export const plain = (text) => say(byFileNames(text.replace(places, ''))).replace(request, '');
export function answerOf({ task, answer, model_calls: modelCalls }) {
    if (/^workflow \S+(, row .*)?$/.test(task))
        return answer;
    const reword = modelCalls > 0 ? sayWhole : say;
    return answer.split('\n').map((line) => (/^[+~-] /.test(line) ? line : reword(line))).join('\n');
}
export class Withdrawn extends Error {
}
export const explain = (error) => (error instanceof Refusal ? plain(error.message) : t('The service does not answer.'));
export function toast(text, tone = 'good') {
    const element = h('p', { class: `toast ${tone}` }, text);
    document.getElementById('toasts')?.append(element);
    setTimeout(() => element.remove(), tone === 'bad' ? 12_000 : 4000);
}
async function attempt(element, action, report) {
    if (element.ariaBusy)
        return;
    element.ariaBusy = 'true';
    try {
        await action();
    }
    catch (error) {
        if (!(error instanceof Withdrawn))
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
    const refusal = h('p', { class: 'text note bad', role: 'alert' });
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
export function field(label, content, hint) {
    const control = content.querySelector('input') ?? content;
    control.id = `field-${++fields}`;
    if (hint)
        control.setAttribute('aria-describedby', `hint-${fields}`);
    return h('div', { class: 'field' }, h('label', { for: control.id }, label), content, hint && h('small', { id: `hint-${fields}` }, hint));
}
export const select = (name, options, chosen) => h('select', { name }, options.map(([value, label]) => h('option', { value, selected: value === chosen }, label)));
export function dialog(title, confirm, action, ...children) {
    const element = h('dialog', { 'aria-label': title }, h('h2', {}, title));
    const done = async (values) => {
        await action(values);
        element.close();
    };
    element.append(form(done, children, actions(submit(confirm), button(t('Cancel'), () => element.close()))));
    return open(element);
}
export function notice(title, ...children) {
    const element = h('dialog', { 'aria-label': title }, h('h2', {}, title), children, actions(button(t('Close'), () => element.close())));
    return open(element);
}
function open(element) {
    element.addEventListener('close', () => element.remove());
    document.body.append(element);
    element.showModal();
    return element;
}
export const checkbox = (name, value, label, checked = false) => h('label', { class: 'check' }, h('input', { type: 'checkbox', name, value, checked }), label);
export const fold = (title, ...children) => h('details', {}, h('summary', {}, title), children);
export const note = (tone, ...children) => h('p', { class: `text note ${tone}` }, children);
export function fileButton(label, { accept, multiple }, use) {
    const input = h('input', { type: 'file', accept, multiple, hidden: true });
    const element = button(label, () => input.click());
    input.onchange = (event) => {
        const files = [...(input.files ?? [])];
        event.stopPropagation();
        input.value = '';
        if (files.length > 0)
            void attempt(element, () => use(...files), (text) => toast(text, 'bad'));
    };
    return h('span', {}, element, input);
}
export function readFile(file, how) {
    const reader = new FileReader();
    reader[how](file);
    return new Promise((resolve, reject) => {
        reader.onload = () => resolve(reader.result);
        reader.onerror = () => reject(new Refusal(t('That file cannot be read.')));
    });
}
export function difference(lines) {
    const tagOf = (line) => (line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'span');
    return h('pre', { class: 'diff', tabindex: 0 }, lines.map((line) => h(tagOf(line), {}, line)));
}
const statusWords = {
    queued: 'Queued', waiting: 'Waiting', running: 'Running', done: 'Done', failed: 'Failed', needs_human: 'Needs you', cancelled: 'Cancelled',
};
export const statusName = (status) => t(statusWords[status]);
export const badge = (status, text = statusName(status)) => h('span', { class: `badge ${status}` }, text);
export const statusOf = (run) => (run.waiting ? 'needs_human' : run.status);
export const runBadges = (run) => [badge(statusOf(run)), run.changed && badge('needs_human', t('Changed'))];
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
