// The pieces that the pages are made of.

import { Refusal } from './api.js';
import { type Child, fill, h, svg } from './dom.js';
import { byFileNames } from './format.js';
import { say, sayWhole } from './messages.js';
import type { Run, Status } from './shapes.js';
import { t, type Words } from './words.js';

/** A page's content. The signal ends when the person leaves, and the rest is from its address. */
export type Page = (signal: AbortSignal, ...rest: string[]) => Child | Promise<Child>;

export const link = (...parts: (string | number)[]): string => `#/${parts.map(encodeURIComponent).join('/')}`;

export function go(...parts: (string | number)[]): void {
  location.hash = link(...parts);
}

/** Shows the present page anew. */
export const reload = (): boolean => dispatchEvent(new Event('hashchange'));

/** A model's refs and a line of a workflow's file, and the address of a write. A step's details have them. */
const places = / \[e\d+\]|^(?:\/|[A-Z]:\\).*?\.(?:ya?ml|json):\d+: /gm;
const request = / ?[(（](?:POST|PUT|PATCH|DELETE) https?:[^\s)）]*[)）]/g;

/** A text of the engine in the console's words. */
export const plain = (text: string): string => say(byFileNames(text.replace(places, ''))).replace(request, '');

/** What a workflow answers is a page's text, as are the lines of a difference. They stay as they are. */
export function answerOf({ task, answer, model_calls: modelCalls }: Run): string {
  if (/^workflow \S+(, row .*)?$/.test(task)) return answer;
  const reword = modelCalls > 0 ? sayWhole : say;
  return answer.split('\n').map((line) => (/^[+~-] /.test(line) ? line : reword(line))).join('\n');
}

/** Ends an action that the person has thought better of. Nothing is reported. */
export class Withdrawn extends Error {}

export const explain = (error: unknown): string => (error instanceof Refusal ? plain(error.message) : t('The service does not answer.'));

export function toast(text: string, tone: 'good' | 'bad' = 'good'): void {
  const element = h('p', { class: `toast ${tone}` }, text);
  document.getElementById('toasts')?.append(element);
  setTimeout(() => element.remove(), tone === 'bad' ? 12_000 : 4000);
}

/** Runs an action once at a time. The element is not disabled meanwhile, which would take the focus from it. */
async function attempt(element: Element, action: () => unknown, report: (text: string) => void): Promise<void> {
  if (element.ariaBusy) return;
  element.ariaBusy = 'true';
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Withdrawn)) report(explain(error));
  }
  element.ariaBusy = null;
}

export function button(label: string, action: () => unknown, kind: '' | 'primary' | 'danger' = ''): HTMLButtonElement {
  const element = h('button', { type: 'button', class: kind }, label);
  element.onclick = () => attempt(element, action, (text) => toast(text, 'bad'));
  return element;
}

export const submit = (label: string): HTMLButtonElement => h('button', { class: 'primary' }, label);
export const actions = (...children: Child[]): HTMLElement => h('div', { class: 'actions' }, children);

/** A form whose refusal stands in it, with all that was typed. */
export function form(action: (values: FormData) => unknown, ...children: Child[]): HTMLFormElement {
  const refusal = h('p', { class: 'text note bad', role: 'alert' });
  const element = h('form', {}, children, refusal);
  element.onsubmit = (event) => {
    event.preventDefault();
    fill(refusal);
    void attempt(element, () => action(new FormData(element)), (text) => fill(refusal, text).scrollIntoView({ block: 'nearest' }));
  };
  return element;
}

export function valueOf(values: FormData, name: string): string {
  const value = values.get(name);
  return typeof value === 'string' ? value : '';
}

let fields = 0;

/** The label is for the content, or for the first input in it. */
export function field(label: string, content: Element, hint?: string): HTMLElement {
  const control = content.querySelector('input') ?? content;
  control.id = `field-${++fields}`;
  if (hint) control.setAttribute('aria-describedby', `hint-${fields}`);
  return h('div', { class: 'field' }, h('label', { for: control.id }, label), content, hint && h('small', { id: `hint-${fields}` }, hint));
}

export const select = (name: string, options: [value: string, label: string][], chosen?: string): HTMLSelectElement =>
  h('select', { name }, options.map(([value, label]) => h('option', { value, selected: value === chosen }, label)));

/** Shows a form above the page. It closes once the action has succeeded. */
export function dialog(title: string, confirm: string, action: (values: FormData) => unknown, ...children: Child[]): HTMLDialogElement {
  const element = h('dialog', { 'aria-label': title }, h('h2', {}, title));
  const done = async (values: FormData): Promise<void> => {
    await action(values);
    element.close();
  };
  element.append(form(done, children, actions(submit(confirm), button(t('Cancel'), () => element.close()))));
  return open(element);
}

/** A dialog that only shows something. */
export function notice(title: string, ...children: Child[]): HTMLDialogElement {
  const element: HTMLDialogElement = h('dialog', { 'aria-label': title }, h('h2', {}, title), children, actions(button(t('Close'), () => element.close())));
  return open(element);
}

function open(element: HTMLDialogElement): HTMLDialogElement {
  element.addEventListener('close', () => element.remove());
  document.body.append(element);
  element.showModal();
  return element;
}

export const checkbox = (name: string, value: string, label: string, checked = false): HTMLLabelElement =>
  h('label', { class: 'check' }, h('input', { type: 'checkbox', name, value, checked }), label);

export const fold = (title: string, ...children: Child[]): HTMLDetailsElement => h('details', {}, h('summary', {}, title), children);

export const note = (tone: 'good' | 'bad' | 'needs_human' | 'waiting', ...children: Child[]): HTMLElement => h('p', { class: `text note ${tone}` }, children);

/** A button that asks for a file, or with `multiple` for several. */
export function fileButton(label: string, { accept, multiple }: { accept?: string; multiple?: boolean }, use: (...files: File[]) => unknown): HTMLElement {
  const input = h('input', { type: 'file', accept, multiple, hidden: true });
  const element = button(label, () => input.click());
  input.onchange = (event) => {
    const files = [...(input.files ?? [])];
    event.stopPropagation(); // it is no field of the form around it
    input.value = '';
    if (files.length > 0) void attempt(element, () => use(...files), (text) => toast(text, 'bad'));
  };
  return h('span', {}, element, input);
}

export function readFile(file: File, how: 'readAsText' | 'readAsDataURL'): Promise<string> {
  const reader = new FileReader();
  reader[how](file);
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Refusal(t('That file cannot be read.')));
  });
}

/** Shows lines that begin with + as added, and those with - as removed. */
export function difference(lines: string[]): HTMLElement {
  const tagOf = (line: string): 'ins' | 'del' | 'span' => (line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'span');
  return h('pre', { class: 'diff', tabindex: 0 }, lines.map((line) => h(tagOf(line), {}, line)));
}

const statusWords: Record<Status, Words> = {
  queued: 'Queued', waiting: 'Waiting', running: 'Running', done: 'Done', failed: 'Failed', needs_human: 'Needs you', cancelled: 'Cancelled',
};

export const statusName = (status: Status): string => t(statusWords[status]);
export const badge = (status: Status, text = statusName(status)): HTMLElement => h('span', { class: `badge ${status}` }, text);

export const statusOf = (run: Run): Status => (run.waiting ? 'needs_human' : run.status);
export const runBadges = (run: Run): Child => [badge(statusOf(run)), run.changed && badge('needs_human', t('Changed'))];

export const heading = (title: string, ...tools: Child[]): HTMLElement => h('header', {}, h('h1', { title }, title), actions(tools));
export const card = (...children: Child[]): HTMLElement => h('section', { class: 'card' }, children);
export const empty = (text: string): HTMLElement => h('p', { class: 'empty' }, text);

export const facts = (...pairs: [name: string, value: Child][]): HTMLElement =>
  h('dl', { class: 'facts' }, pairs.map(([name, value]) => value && h('div', {}, h('dt', {}, name), h('dd', {}, value))));

export function table(columns: string[], body: HTMLElement, kind = ''): HTMLElement {
  return h('div', { class: `sheet ${kind}` }, h('table', {}, h('thead', {}, h('tr', {}, columns.map((name) => h('th', { scope: 'col' }, name)))), body));
}

export const row = (...cells: Child[]): HTMLElement => h('tr', {}, cells.map((cell) => h('td', {}, cell)));
export const emptyRow = (text: string): HTMLElement => h('tr', {}, h('td', { colspan: 9 }, empty(text)));

export const icon = (outline: string): SVGElement => svg('svg', { class: 'icon', viewBox: '0 0 20 20', 'aria-hidden': 'true' }, svg('path', { d: outline }));
