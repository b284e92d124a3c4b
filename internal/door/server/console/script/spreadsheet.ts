// From a file that is dropped on a workflow to a batch.

import { call, pathOf, Refusal } from './api.js';
import { type Child, fill, h } from './dom.js';
import { count } from './format.js';
import { paramControl, shownValue } from './jobs.js';
import {
  actions, badge, button, card, checkbox, dialog, explain, field, fileButton, fold, form, go, heading, link, note, type Page, plain, readFile, reload, row, select, submit, table, toast, valueOf,
} from './parts.js';
import { rehearse } from './rehearsal.js';
import { effectNames } from './sentences.js';
import type { Batch, SheetPreview, Workflow } from './shapes.js';
import { upload } from './uploads.js';
import { t } from './words.js';

/** In base 64, this is about the most that the service takes. */
const largestFile = 11e6;
/** In the list of a parameter's columns, this stands for one value for all rows. No header begins with a space. */
const shared = ' shared';

/** The file that was dropped last. It is not kept, so after a reload the page asks for it again. */
let dropped: { workflow: string; name: string; data: string } | undefined;

async function take(workflow: Workflow, file: File): Promise<void> {
  if (file.size > largestFile) throw new Refusal(t('A spreadsheet has at most 11 MB here.'));
  dropped = { workflow: workflow.name, name: file.name, data: (await readFile(file, 'readAsDataURL')).replace(/^.*,/, '') };
  if (location.hash === link('workflows', workflow.name, 'rows')) reload();
  else go('workflows', workflow.name, 'rows');
}

/** Makes a spreadsheet of typed lines, for the one parameter that is sure to differ from row to row. */
function listButton(workflow: Workflow): Child {
  const params = Object.entries(workflow.params ?? {});
  const [name] = params.find(([, param]) => param.type === 'url') ?? params.find(([, param]) => param.default === undefined) ?? [];
  if (name === undefined) return null;
  const use = (values: FormData): Promise<void> => {
    const lines = [name, ...valueOf(values, 'lines').split('\n')].map((line) => line.trim()).filter(Boolean);
    return take(workflow, new File([lines.map((line) => `"${line.replaceAll('"', '""')}"\n`).join('')], 'list.csv'));
  };
  return button(t('Run for a list…'), () => dialog(workflow.name, t('Go ahead'), use, field(name, h('textarea', { name: 'lines', rows: 8, required: true }), t('One on each line'))));
}

/** A file may be dropped anywhere on the page that has this. */
export function dropZone(workflow: Workflow): HTMLElement {
  const element = h('div', { class: 'drop' },
    fileButton(t('Run for a spreadsheet'), { accept: '.csv,.tsv,.xlsx' }, (file) => take(workflow, file)), listButton(workflow),
    h('small', {}, t('Or drop a CSV or Excel file here.')));
  const takesFiles = (event: DragEvent): boolean => element.isConnected && event.dataTransfer?.types.includes('Files') === true;
  document.ondragover = (event) => void (takesFiles(event) && event.preventDefault());
  document.ondrop = (event) => {
    const [file] = event.dataTransfer?.files ?? [];
    if (!takesFiles(event) || !file) return;
    event.preventDefault();
    take(workflow, file).catch((error: unknown) => toast(explain(error), 'bad'));
  };
  return element;
}

function readingFields(): HTMLDetailsElement {
  const usual: [string, string] = ['', t('As the file shows')];
  const encodings: [string, string][] = [['', 'UTF-8'], ['gb18030', t('Simplified Chinese (GBK)')], ['big5', t('Traditional Chinese (Big5)')], ['windows-1252', t('Western European')]];
  return fold(t('How to read the file'), h('div', { class: 'pair' },
    field(t('Encoding'), select('encoding', encodings)),
    field(t('Sheet'), h('input', { name: 'sheet' })),
    field(t('Dates'), select('dates', [usual, ['dmy', t('Day first: 31/12/2030')], ['mdy', t('Month first: 12/31/2030')]])),
    field(t('Decimal mark'), select('decimal', [usual, ['.', '1,234.50'], [',', '1.234,50']]))));
}

function matchingFields(workflow: Workflow, { headers, columns }: SheetPreview): Child {
  return Object.entries(workflow.params ?? {}).map(([name, param]) => {
    const none = param.default === undefined ? t('Choose…') : t('Its default: {0}', shownValue(param.default));
    const options = headers.map((header): [string, string] => [header, t('The column “{0}”', header)]);
    const column = select(`column.${name}`, [['', none], ...options, [shared, t('The same for all rows')]], columns[name]);
    const slot = h('div');
    const forAll = field(t('{0}, for all rows', name), paramControl(`param.${name}`, param));
    const mayBeEmpty = ['string', 'text'].includes(param.type ?? 'string') && checkbox('empty', name, t('It may be empty'));
    const show = (): unknown => fill(slot, column.value === shared ? forAll : column.value !== '' && mayBeEmpty);
    column.onchange = show;
    show();
    return h('div', { class: 'field' }, field(name, column, param.description), slot);
  });
}

/** Takes the files that the rows name. One that is chosen later replaces an earlier one of its name. */
function namedFiles(workflow: Workflow): Child {
  if (!Object.values(workflow.params ?? {}).some((param) => param.type === 'file')) return null;
  const [chosen, said] = [h('div'), h('small', { role: 'status' }, t('A cell names its file, as in receipt.pdf.'))];
  const add = async (...files: File[]): Promise<void> => {
    const kept = await upload(files);
    for (const earlier of chosen.querySelectorAll('input')) if (kept.some(({ name }) => name === earlier.title)) earlier.remove();
    chosen.append(...kept.map(({ key, name }) => h('input', { type: 'hidden', name: 'file', value: key, title: name })));
    fill(said, t('Files: {0}', count(chosen.childElementCount)));
    chosen.dispatchEvent(new Event('change', { bubbles: true }));
  };
  return actions(fileButton(t('Choose the files that the rows name…'), { multiple: true }, add), said, chosen);
}

function requestOf(workflow: Workflow, values: FormData): object {
  const names = Object.keys(workflow.params ?? {}).filter((name) => values.has(`column.${name}`));
  const columnOf = (name: string): string => valueOf(values, `column.${name}`);
  const hasValueForAll = (name: string): boolean => columnOf(name) === shared || values.getAll('empty').includes(name);
  return {
    ...dropped, ...Object.fromEntries(['encoding', 'sheet', 'dates', 'decimal'].map((name) => [name, valueOf(values, name)])),
    columns: Object.fromEntries(names.map((name) => [name, columnOf(name) === shared ? '' : columnOf(name)])),
    params: Object.fromEntries(names.filter(hasValueForAll).map((name) => [name, valueOf(values, `param.${name}`)])),
    files: values.getAll('file'), again: values.has('again'), allow: values.has('allow') ? grantable(workflow) : [], in_turn: true,
  };
}

/** Paying and changing a password need a yes each time. */
const grantable = (workflow: Workflow): string[] => (workflow.asks ?? []).filter((effect) => effect !== 'pay' && effect !== 'credentials');

function rowsView(workflow: Workflow, preview: SheetPreview): Child {
  if (preview.problem) return note('needs_human', plain(preview.problem));
  const names = Object.keys(workflow.params ?? {});
  const render = ({ row: number, params, error, done_before }: SheetPreview['rows'][number]): HTMLElement => {
    const state = done_before ? badge('cancelled', t('Done before')) : badge('done', t('Ready'));
    return row(String(number), error ? [badge('failed', t('Bad row')), h('small', {}, plain(error))] : state, ...names.map((name) => shownValue(params[name])));
  };
  return [
    h('p', { role: 'status', class: 'actions' }, badge('done', t('Ready: {0}', count(preview.ready))),
      preview.bad > 0 && badge('failed', t('Bad: {0}', count(preview.bad))),
      preview.done_before > 0 && badge('cancelled', t('Done before, and left out: {0}', count(preview.done_before)))),
    preview.bad > 0 && h('small', {}, t('Bad rows are not run. They wait in the batch, where you can fix them.')),
    preview.notes?.map((text) => note('waiting', plain(text))),
    table([t('Row'), t('Status'), ...names], h('tbody', {}, preview.rows.map(render)), 'rows'),
  ];
}

function sheetForm(workflow: Workflow, signal: AbortSignal): HTMLElement {
  const [matching, rows, rehearsal] = [h('div', { class: 'columns' }), h('div', { class: 'stack' }), h('div', { class: 'stack', 'aria-live': 'polite' })];
  const reading = readingFields();
  const again = checkbox('again', 'on', t('Do the rows again that were done before'));
  let preview: SheetPreview | undefined;
  let asked = 0;
  const refresh = async (): Promise<void> => {
    const turn = ++asked;
    const answer = await call<SheetPreview>('POST', 'spreadsheets/preview', requestOf(workflow, new FormData(element))).catch(explain);
    if (turn !== asked) return;
    preview = typeof answer === 'string' ? undefined : answer;
    reading.open ||= !preview;
    again.hidden = !preview?.done_before && !new FormData(element).has('again');
    if (preview && !matching.hasChildNodes()) fill(matching, matchingFields(workflow, preview));
    fill(rows, typeof answer === 'string' ? note('bad', answer) : rowsView(workflow, answer));
  };
  const start = async (values: FormData): Promise<void> => go('data', 'batches', (await call<Batch>('POST', 'spreadsheets', requestOf(workflow, values))).id);
  const rehearseFirst = (): Promise<void> => {
    if (!preview?.first) throw new Refusal(t('No row is ready.'));
    return rehearse({ workflow: workflow.name, params: preview.first }, rehearsal, signal);
  };
  const effects = effectNames(grantable(workflow));
  const element = form(start,
    card(h('h2', {}, t('Where each value comes from')), matching, namedFiles(workflow), reading,
      h('div', {}, again, effects && checkbox('allow', 'on', t('It may {0} for each row without asking', effects), true)),
      actions(submit(t('Start')), button(t('Rehearse the first row'), rehearseFirst)), rehearsal));
  element.append(rows);
  element.onchange = (event) => {
    if ((event.target as Element).matches('[name=encoding], [name=sheet]')) fill(matching); // the headers may be others
    void refresh();
  };
  void refresh();
  return element;
}

export const spreadsheetPage: Page = async (signal, name = '') => {
  const workflow = await call<Workflow>('GET', pathOf('workflows', name));
  const file = dropped?.workflow === workflow.name ? dropped.name : undefined;
  const back = h('a', { href: link('workflows', name) }, t('The workflow {0}', name));
  return [heading(file ?? t('Run for a spreadsheet'), back), file !== undefined && sheetForm(workflow, signal), dropZone(workflow)];
};
