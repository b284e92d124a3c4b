import { call } from './api.js';
import { h } from './dom.js';
import { field, go, select, valueOf } from './parts.js';
import { t } from './words.js';
export async function begin(job) {
    go('runs', (await call('POST', 'runs', job)).run);
}
const effects = [['send', 'send and post'], ['delete', 'delete'], ['file', 'upload files'], ['leave', 'go to other sites']];
const checkbox = (name, value, label) => h('label', { class: 'check' }, h('input', { type: 'checkbox', name, value }), label);
export function boundsFields() {
    return h('details', {}, h('summary', {}, t('Permissions')), h('fieldset', {}, h('legend', {}, t('Without asking, it may')), effects.map(([effect, words]) => checkbox('allow', effect, t(words)))), h('fieldset', {}, h('legend', {}, t('Limits')), checkbox('read_only', 'on', t('only read')), checkbox('isolated', 'on', t('use none of my logins'))));
}
export function boundsOf(values) {
    return { allow: values.getAll('allow'), read_only: values.has('read_only'), isolated: values.has('isolated') };
}
const textOf = (value) => (Array.isArray(value) ? value.join(', ') : value?.toString());
function oneOf(name, options, chosen) {
    const list = select(name, chosen === undefined ? [['', ''], ...options] : options, chosen);
    list.required = chosen === undefined;
    return list;
}
function control(name, param) {
    const value = textOf(param.default);
    const required = value === undefined;
    if (param.type === 'boolean')
        return oneOf(name, [['true', t('yes')], ['false', t('no')]], value);
    if (param.choices && param.type !== 'choice')
        return oneOf(name, param.choices.map((choice) => [choice, choice]), value);
    const forms = { date: '2030-12-31, today', datetime: '2030-12-31 17:45', list: 'a, b, c', url: 'https://' };
    const placeholder = param.choices?.join(', ') ?? textOf(param.example) ?? forms[param.type];
    if (param.type === 'text')
        return h('textarea', { name, placeholder, required, rows: 3 }, value);
    const type = param.type === 'number' || param.type === 'integer' ? 'number' : 'text';
    return h('input', { name, type, value, placeholder, step: param.type === 'number' && 'any', required });
}
export function paramFields(workflow, without) {
    return Object.entries(workflow.params ?? {}).filter(([name]) => name !== without).map(([name, param]) => field(name, control(`param.${name}`, param), param.description));
}
export function paramsOf(workflow, values) {
    const given = Object.entries(workflow.params ?? {}).filter(([name, param]) => values.has(`param.${name}`) && valueOf(values, `param.${name}`) !== textOf(param.default));
    return Object.fromEntries(given.map(([name]) => [name, valueOf(values, `param.${name}`)]));
}
