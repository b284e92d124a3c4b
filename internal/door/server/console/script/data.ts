import { call, download, followLists } from './api.js';
import { type Child, h, live } from './dom.js';
import { count, moment, size } from './format.js';
import { actions, badge, button, dialog, emptyRow, heading, link, type Page, row, statusName, table } from './parts.js';
import type { Batch, KeptFile, Preview, Status } from './shapes.js';
import { uploadList } from './uploads.js';
import { t } from './words.js';

export const isTable = (file: KeptFile): boolean => /\.(csv|tsv|xlsx)$/i.test(file.name);
export const fetchButton = (file: KeptFile, label: string): HTMLElement => button(label, () => download(`files/${file.id}`, file.name));

/** Buttons for the table at a path of the API. */
export function downloads(path: string, name: string): Child {
  const formats = Object.entries({ csv: 'CSV', xlsx: 'Excel', json: 'JSON' });
  return formats.map(([format, label]) => button(t('Download {0}', label), () => download(`${path}/export?format=${format}`, `${name.replace(/\.\w+$/, '')}.${format}`)));
}

/** The first rows of the table at a path of the API. */
export async function tableAt(path: string, limit: number): Promise<Child> {
  const { columns, rows, total } = await call<Preview>('GET', `${path}/table?limit=${limit}`);
  const sheet = table(columns ?? [], h('tbody', {}, rows?.map((cells) => row(...cells))), 'rows');
  sheet.tabIndex = 0;
  return [h('p', { class: 'lead' }, total > limit ? t('The first {0} of {1} rows', count(limit), count(total)) : t('Rows: {0}', count(total))), sheet];
}

export function batchBadges({ rows, asking = 0 }: Batch): Child {
  const counts: Batch['rows'] = { failed: 0, ...rows, needs_human: (rows.needs_human ?? 0) + asking, running: (rows.running ?? 0) - asking };
  return (Object.entries(counts) as [Status, number][]).map(([status, some]) => some > 0 && badge(status, `${statusName(status)} ${count(some)}`));
}

export function batchTools({ id, rows, ended, total, paused }: Batch): HTMLElement {
  const pause = (wanted: boolean) => (): Promise<unknown> => call('POST', `batches/${id}/pause`, { paused: wanted });
  const hasFailed = rows.failed !== undefined || rows.cancelled !== undefined;
  return actions(ended < total
    ? button(t(paused ? 'Resume' : 'Pause'), pause(!paused))
    : hasFailed && button(t('Try the failed rows again'), pause(false)));
}

function batchRow(batch: Batch): HTMLElement {
  const title = t('Batch {0}', batch.id);
  const remove = (): unknown => dialog(t('Remove {0}?', title), t('Remove'), () => call('DELETE', `batches/${batch.id}`),
    h('p', {}, t('Its output goes with it, and errand forgets which of its rows are done.')));
  return row(
    [h('a', { href: link('data', 'batches', batch.id) }, `${title}: ${batch.workflow}`), h('small', {}, moment(batch.made))],
    [h('progress', { max: batch.total, value: batch.ended, 'aria-label': title }), h('small', {}, `${count(batch.ended)} / ${count(batch.total)}`)],
    actions(batchBadges(batch)), actions(batchTools(batch), button(t('Remove'), remove, 'danger')));
}

function fileRow(file: KeptFile): HTMLElement {
  const name = isTable(file) ? h('a', { href: link('data', 'files', file.id, file.name) }, file.name) : file.name;
  return row(name, h('a', { href: link('runs', file.run) }, t('Run {0}', file.run)), moment(file.made), size(file.size), fetchButton(file, t('Download')));
}

export const data: Page = async (signal) => {
  const [files, batches] = [h('tbody'), h('tbody')];
  const batchPart = h('div', { class: 'stack', hidden: true }, h('h2', {}, t('Batches')), table([t('Name'), t('Progress'), t('Rows'), t('Actions')], batches, 'list'));
  const showFiles = live(files, (file) => file.id, fileRow, emptyRow(t('What runs collect and download appears here.')));
  const showBatches = live(batches, (batch) => batch.id, batchRow);
  followLists(signal, {
    files: (list) => showFiles(list.files),
    batches: (list) => {
      batchPart.hidden = list.batches.length === 0;
      showBatches(list.batches);
    },
  });
  return [
    heading(t('Data')), batchPart,
    h('h2', {}, t('Files')), table([t('Name'), t('From'), t('Made'), t('Size'), t('Actions')], files, 'list'),
    await uploadList(),
  ];
};

export const tablePage: Page = async (_, __, number = '', name = '') => {
  const path = `files/${Number(number)}`;
  return [heading(name, downloads(path, name)), await tableAt(path, 500)];
};
