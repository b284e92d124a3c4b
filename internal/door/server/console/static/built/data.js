import { call, download, followLists } from './api.js';
import { h, live } from './dom.js';
import { count, moment, size } from './format.js';
import { actions, badge, button, dialog, emptyRow, heading, link, row, statusName, table } from './parts.js';
import { t } from './words.js';
const isTable = (file) => /\.(csv|tsv|xlsx)$/i.test(file.name);
const fetchButton = (file, label) => button(label, () => download(`files/${file.id}`, file.name));
export const fileLink = (file) => isTable(file) ? h('a', { class: 'button', href: link('data', 'files', file.id, file.name) }, file.name) : fetchButton(file, file.name);
function batchRow(batch) {
    const title = t('Batch {0}', batch.id);
    const goesOn = batch.ended < batch.total && !batch.paused;
    const resumes = batch.ended < batch.total || batch.rows.failed !== undefined || batch.rows.cancelled !== undefined;
    return row([h('a', { href: link('data', 'batches', batch.id, `batch-${batch.id}`) }, `${title}: ${batch.workflow}`), h('small', {}, moment(batch.made))], [h('progress', { max: batch.total, value: batch.ended, 'aria-label': title }), h('small', {}, `${count(batch.ended)} / ${count(batch.total)}`)], actions(Object.entries(batch.rows).map(([status, rows]) => badge(status, `${statusName(status)} ${count(rows)}`))), actions(resumes && button(t(goesOn ? 'Pause' : 'Resume'), () => call('POST', `batches/${batch.id}/pause`, { paused: goesOn })), button(t('Remove'), () => dialog(t('Remove {0}?', title), t('Remove'), () => call('DELETE', `batches/${batch.id}`), h('p', {}, t('Its output goes with it.'))), 'danger')));
}
function fileRow(file) {
    const name = isTable(file) ? h('a', { href: link('data', 'files', file.id, file.name) }, file.name) : file.name;
    return row(name, h('a', { href: link('runs', file.run) }, t('Run {0}', file.run)), moment(file.made), size(file.size), fetchButton(file, t('Download')));
}
export const data = (signal) => {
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
    return [heading(t('Data')), batchPart, h('h2', {}, t('Files')), table([t('Name'), t('From'), t('Made'), t('Size'), t('Actions')], files, 'list')];
};
export const tablePage = async (_, kind = '', number = '', name = '') => {
    const path = `${kind === 'batches' ? kind : 'files'}/${Number(number)}`;
    const { columns, rows, total } = await call('GET', `${path}/table?limit=500`);
    const formats = Object.entries({ csv: 'CSV', xlsx: 'Excel', json: 'JSON' });
    const sheet = table(columns ?? [], h('tbody', {}, rows?.map((cells) => row(...cells))), 'rows');
    sheet.tabIndex = 0;
    return [
        heading(name, formats.map(([format, label]) => button(t('Download {0}', label), () => download(`${path}/export?format=${format}`, `${name.replace(/\.\w+$/, '')}.${format}`)))),
        h('p', { class: 'lead' }, total > (rows?.length ?? 0) ? t('The first {0} of {1} rows', count(rows?.length ?? 0), count(total)) : t('Rows: {0}', count(total))), sheet,
    ];
};
