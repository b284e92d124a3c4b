// The fields that say what a job is, wherever it is begun.

import { call } from './api.js';
import { h } from './dom.js';
import { field, go, select, valueOf } from './parts.js';
import type { Job, Param, Value, Workflow } from './shapes.js';
import { t, type Words } from './words.js';

export async function begin(job: Job): Promise<void> {
  go('runs', (await call<{ run: number }>('POST', 'runs', job)).run);
}

const effects: [string, Words][] = [['send', 'send and post'], ['delete', 'delete'], ['file', 'upload files'], ['leave', 'go to other sites']];

const checkbox = (name: string, value: string, label: string): HTMLElement => h('label', { class: 'check' }, h('input', { type: 'checkbox', name, value }), label);

export function boundsFields(): HTMLElement {
  return h('details', {}, h('summary', {}, t('Permissions')),
    h('fieldset', {}, h('legend', {}, t('Without asking, it may')), effects.map(([effect, words]) => checkbox('allow', effect, t(words)))),
    h('fieldset', {}, h('legend', {}, t('Limits')), checkbox('read_only', 'on', t('only read')), checkbox('isolated', 'on', t('use none of my logins'))));
}

export function boundsOf(values: FormData): Job {
  return { allow: values.getAll('allow') as string[], read_only: values.has('read_only'), isolated: values.has('isolated') };
}

const textOf = (value?: Value): string | undefined => (Array.isArray(value) ? value.join(', ') : value?.toString());

/** With no default, nothing is chosen until the person chooses. */
function oneOf(name: string, options: [value: string, label: string][], chosen?: string): HTMLElement {
  const list = select(name, chosen === undefined ? [['', ''], ...options] : options, chosen);
  list.required = chosen === undefined;
  return list;
}

function control(name: string, param: Param): HTMLElement {
  const value = textOf(param.default);
  const required = value === undefined;
  if (param.type === 'boolean') return oneOf(name, [['true', t('yes')], ['false', t('no')]], value);
  if (param.choices && param.type !== 'choice') return oneOf(name, param.choices.map((choice) => [choice, choice]), value);
  // A date is typed, since "today" is one too. So is a choice, since the form may have gained an option.
  const forms = { date: '2030-12-31, today', datetime: '2030-12-31 17:45', list: 'a, b, c', url: 'https://' };
  const placeholder = param.choices?.join(', ') ?? textOf(param.example) ?? forms[param.type as keyof typeof forms];
  if (param.type === 'text') return h('textarea', { name, placeholder, required, rows: 3 }, value);
  const type = param.type === 'number' || param.type === 'integer' ? 'number' : 'text';
  return h('input', { name, type, value, placeholder, step: param.type === 'number' && 'any', required });
}

export function paramFields(workflow: Workflow, without?: string): HTMLElement[] {
  return Object.entries(workflow.params ?? {}).filter(([name]) => name !== without).map(([name, param]) => field(name, control(`param.${name}`, param), param.description));
}

/** A field that is left as its default is not sent, so the default stays the workflow's own. */
export function paramsOf(workflow: Workflow, values: FormData): Record<string, string> {
  const given = Object.entries(workflow.params ?? {}).filter(([name, param]) => values.has(`param.${name}`) && valueOf(values, `param.${name}`) !== textOf(param.default));
  return Object.fromEntries(given.map(([name]) => [name, valueOf(values, `param.${name}`)]));
}
