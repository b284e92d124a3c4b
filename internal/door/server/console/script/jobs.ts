// The fields that say what a job is, wherever it is begun.

import { call } from './api.js';
import { h } from './dom.js';
import { byFileNames } from './format.js';
import { checkbox, dialog, field, fold, go, select, valueOf } from './parts.js';
import { effectName } from './sentences.js';
import type { Job, Param, Value, Workflow } from './shapes.js';
import { fileControl } from './uploads.js';
import { t } from './words.js';

export async function begin(job: Job): Promise<void> {
  go('runs', (await call<{ run: number }>('POST', 'runs', job)).run);
}

export function signIn(): void {
  dialog(t('Sign in to a site'), t('Open'), (values) => begin({ sign_in: true, url: valueOf(values, 'url') }),
    field(t('Address'), h('input', { name: 'url', required: true, placeholder: 'mail.example.com' }), t('You get the page here, and errand keeps the login for its tasks.')));
}

export function teach(): void {
  dialog(t('Teach a chore'), t('Open'), (values) => begin({ record: true, url: valueOf(values, 'url') }),
    field(t('The page where it starts'), h('input', { name: 'url', required: true, placeholder: 'shop.example.com/orders' }),
      t('You do the chore once, for real. errand watches, and can then do it with other values.')));
}

const usualEffects = ['send', 'delete', 'file', 'leave'];

export function boundsFields({ allow = [], read_only, isolated }: Job = {}): HTMLElement {
  const offered = [...new Set([...usualEffects, ...allow])];
  return fold(t('Permissions'),
    h('fieldset', {}, h('legend', {}, t('Without asking, it may')), offered.map((effect) => checkbox('allow', effect, effectName(effect), allow.includes(effect)))),
    h('fieldset', {}, h('legend', {}, t('Limits')), checkbox('read_only', 'on', t('only read'), read_only), checkbox('isolated', 'on', t('use none of my logins'), isolated)));
}

export function boundsOf(values: FormData): Job {
  return { allow: values.getAll('allow') as string[], read_only: values.has('read_only'), isolated: values.has('isolated') };
}

export const textOf = (value?: Value): string | undefined => (Array.isArray(value) ? value.join(', ') : value?.toString());

export const shownValue = (value?: Value): string => byFileNames(textOf(value) ?? '');

/** With no default, nothing is chosen until the person chooses. */
function oneOf(name: string, options: [value: string, label: string][], chosen?: string): HTMLElement {
  const list = select(name, chosen === undefined ? [['', ''], ...options] : options, chosen);
  list.required = chosen === undefined;
  return list;
}

export function paramControl(name: string, param: Param, given?: Value): HTMLElement {
  const value = textOf(given ?? param.default);
  const required = param.default === undefined && given !== '';
  if (param.type === 'file') return fileControl(name, value, required);
  if (param.type === 'boolean') return oneOf(name, [['true', t('yes')], ['false', t('no')]], value);
  if (param.choices && param.type !== 'choice') return oneOf(name, param.choices.map((choice) => [choice, choice]), value);
  // A date is typed, since "today" is one too. So is a choice, since the form may have gained an option.
  const forms = { date: '2030-12-31, today', datetime: '2030-12-31 17:45', list: 'a, b, c', url: 'https://' };
  const placeholder = param.choices?.join(', ') ?? textOf(param.example) ?? forms[param.type as keyof typeof forms];
  if (param.type === 'text') return h('textarea', { name, placeholder, required, rows: 3 }, value);
  const type = param.type === 'number' || param.type === 'integer' ? 'number' : 'text';
  return h('input', { name, type, value, placeholder, step: param.type === 'number' && 'any', required });
}

export function paramFields(workflow: Workflow, given: Record<string, Value | undefined> = {}): HTMLElement[] {
  return Object.entries(workflow.params ?? {}).map(([name, param]) => field(name, paramControl(`param.${name}`, param, given[name]), param.description));
}

/** A field that is left as its default is not sent, so the default stays the workflow's own. */
export function paramsOf(workflow: Workflow, values: FormData, before: Record<string, Value> = {}): Record<string, Value> {
  const given = Object.entries(workflow.params ?? {}).filter(([name, param]) => values.has(`param.${name}`) && valueOf(values, `param.${name}`) !== textOf(param.default));
  return Object.fromEntries(given.map(([name]) => {
    const [text, old] = [valueOf(values, `param.${name}`), before[name]];
    return [name, old !== undefined && text === textOf(old) ? old : text]; // an item of a list may have a comma
  }));
}
