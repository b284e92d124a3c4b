import { call, pathOf, Refusal } from './api.js';
import { fill, h } from './dom.js';
import { count } from './format.js';
import { paramControl, shownValue } from './jobs.js';
import { actions, badge, button, card, checkbox, dialog, explain, field, fileButton, fold, form, go, heading, link, note, plain, readFile, reload, row, select, submit, table, toast, valueOf, } from './parts.js';
import { rehearse } from './rehearsal.js';
import { effectNames } from './sentences.js';
import { upload } from './uploads.js';
import { t } from './words.js';
const largestFile = 11e6;
const shared = ' shared';
let dropped;
async function take(workflow, file) {
    if (file.size > largestFile)
        throw new Refusal(t('A spreadsheet has at most 11 MB here.'));
    dropped = { workflow: workflow.name, name: file.name, data: (await readFile(file, 'readAsDataURL')).replace(/^.*,/, '') };
    if (location.hash === link('workflows', workflow.name, 'rows'))
        reload();
    else
        go('workflows', workflow.name, 'rows');
}
function listButton(workflow) {
    const params = Object.entries(workflow.params ?? {});
    const [name] = params.find(([, param]) => param.type === 'url') ?? params.find(([, param]) => param.default === undefined) ?? [];
    if (name === undefined)
        return null;
    const use = (values) => {
        const lines = [name, ...valueOf(values, 'lines').split('\n')].map((line) => line.trim()).filter(Boolean);
        return take(workflow, new File([lines.map((line) => `"${line.replaceAll('"', '""')}"\n`).join('')], 'list.csv'));
    };
    return button(t('Run for a list…'), () => dialog(workflow.name, t('Go ahead'), use, field(name, h('textarea', { name: 'lines', rows: 8, required: true }), t('One on each line'))));
}
export function dropZone(workflow) {
    const element = h('div', { class: 'drop' }, fileButton(t('Run for a spreadsheet'), { accept: '.csv,.tsv,.xlsx' }, (file) => take(workflow, file)), listButton(workflow), h('small', {}, t('Or drop a CSV or Excel file here.')));
    const takesFiles = (event) => element.isConnected && event.dataTransfer?.types.includes('Files') === true;
    document.ondragover = (event) => void (takesFiles(event) && event.preventDefault());
    document.ondrop = (event) => {
        const [file] = event.dataTransfer?.files ?? [];
        if (!takesFiles(event) || !file)
            return;
        event.preventDefault();
        take(workflow, file).catch((error) => toast(explain(error), 'bad'));
    };
    return element;
}
function readingFields() {
    const usual = ['', t('As the file shows')];
    const encodings = [['', 'UTF-8'], ['gb18030', t('Simplified Chinese (GBK)')], ['big5', t('Traditional Chinese (Big5)')], ['windows-1252', t('Western European')]];
    return fold(t('How to read the file'), h('div', { class: 'pair' }, field(t('Encoding'), select('encoding', encodings)), field(t('Sheet'), h('input', { name: 'sheet' })), field(t('Dates'), select('dates', [usual, ['dmy', t('Day first: 31/12/2030')], ['mdy', t('Month first: 12/31/2030')]])), field(t('Decimal mark'), select('decimal', [usual, ['.', '1,234.50'], [',', '1.234,50']]))));
}
function matchingFields(workflow, { headers, columns }) {
    return Object.entries(workflow.params ?? {}).map(([name, param]) => {
        const none = param.default === undefined ? t('Choose…') : t('Its default: {0}', shownValue(param.default));
        const options = headers.map((header) => [header, t('The column “{0}”', header)]);
        const column = select(`column.${name}`, [['', none], ...options, [shared, t('The same for all rows')]], columns[name]);
        const slot = h('div');
        const forAll = field(t('{0}, for all rows', name), paramControl(`param.${name}`, param));
        const mayBeEmpty = ['string', 'text'].includes(param.type ?? 'string') && checkbox('empty', name, t('It may be empty'));
        const show = () => fill(slot, column.value === shared ? forAll : column.value !== '' && mayBeEmpty);
        column.onchange = show;
        show();
        return h('div', { class: 'field' }, field(name, column, param.description), slot);
    });
}
function namedFiles(workflow) {
    if (!Object.values(workflow.params ?? {}).some((param) => param.type === 'file'))
        return null;
    const [chosen, said] = [h('div'), h('small', { role: 'status' }, t('A cell names its file, as in receipt.pdf.'))];
    const add = async (...files) => {
        const kept = await upload(files);
        for (const earlier of chosen.querySelectorAll('input'))
            if (kept.some(({ name }) => name === earlier.title))
                earlier.remove();
        chosen.append(...kept.map(({ key, name }) => h('input', { type: 'hidden', name: 'file', value: key, title: name })));
        fill(said, t('Files: {0}', count(chosen.childElementCount)));
        chosen.dispatchEvent(new Event('change', { bubbles: true }));
    };
    return actions(fileButton(t('Choose the files that the rows name…'), { multiple: true }, add), said, chosen);
}
function requestOf(workflow, values) {
    const names = Object.keys(workflow.params ?? {}).filter((name) => values.has(`column.${name}`));
    const columnOf = (name) => valueOf(values, `column.${name}`);
    const hasValueForAll = (name) => columnOf(name) === shared || values.getAll('empty').includes(name);
    return {
        ...dropped, ...Object.fromEntries(['encoding', 'sheet', 'dates', 'decimal'].map((name) => [name, valueOf(values, name)])),
        columns: Object.fromEntries(names.map((name) => [name, columnOf(name) === shared ? '' : columnOf(name)])),
        params: Object.fromEntries(names.filter(hasValueForAll).map((name) => [name, valueOf(values, `param.${name}`)])),
        files: values.getAll('file'), again: values.has('again'), allow: values.has('allow') ? grantable(workflow) : [], in_turn: true,
    };
}
const grantable = (workflow) => (workflow.asks ?? []).filter((effect) => effect !== 'pay' && effect !== 'credentials');
function rowsView(workflow, preview) {
    if (preview.problem)
        return note('needs_human', plain(preview.problem));
    const names = Object.keys(workflow.params ?? {});
    const render = ({ row: number, params, error, done_before }) => {
        const state = done_before ? badge('cancelled', t('Done before')) : badge('done', t('Ready'));
        return row(String(number), error ? [badge('failed', t('Bad row')), h('small', {}, plain(error))] : state, ...names.map((name) => shownValue(params[name])));
    };
    return [
        h('p', { role: 'status', class: 'actions' }, badge('done', t('Ready: {0}', count(preview.ready))), preview.bad > 0 && badge('failed', t('Bad: {0}', count(preview.bad))), preview.done_before > 0 && badge('cancelled', t('Done before, and left out: {0}', count(preview.done_before)))),
        preview.bad > 0 && h('small', {}, t('Bad rows are not run. They wait in the batch, where you can fix them.')),
        preview.notes?.map((text) => note('waiting', plain(text))),
        table([t('Row'), t('Status'), ...names], h('tbody', {}, preview.rows.map(render)), 'rows'),
    ];
}
function sheetForm(workflow, signal) {
    const [matching, rows, rehearsal] = [h('div', { class: 'columns' }), h('div', { class: 'stack' }), h('div', { class: 'stack', 'aria-live': 'polite' })];
    const reading = readingFields();
    const again = checkbox('again', 'on', t('Do the rows again that were done before'));
    let preview;
    let asked = 0;
    const refresh = async () => {
        const turn = ++asked;
        const answer = await call('POST', 'spreadsheets/preview', requestOf(workflow, new FormData(element))).catch(explain);
        if (turn !== asked)
            return;
        preview = typeof answer === 'string' ? undefined : answer;
        reading.open ||= !preview;
        again.hidden = !preview?.done_before && !new FormData(element).has('again');
        if (preview && !matching.hasChildNodes())
            fill(matching, matchingFields(workflow, preview));
        fill(rows, typeof answer === 'string' ? note('bad', answer) : rowsView(workflow, answer));
    };
    const start = async (values) => go('data', 'batches', (await call('POST', 'spreadsheets', requestOf(workflow, values))).id);
    const rehearseFirst = () => {
        if (!preview?.first)
            throw new Refusal(t('No row is ready.'));
        return rehearse({ workflow: workflow.name, params: preview.first }, rehearsal, signal);
    };
    const effects = effectNames(grantable(workflow));
    const element = form(start, card(h('h2', {}, t('Where each value comes from')), matching, namedFiles(workflow), reading, h('div', {}, again, effects && checkbox('allow', 'on', t('It may {0} for each row without asking', effects), true)), actions(submit(t('Start')), button(t('Rehearse the first row'), rehearseFirst)), rehearsal));
    element.append(rows);
    element.onchange = (event) => {
        if (event.target.matches('[name=encoding], [name=sheet]'))
            fill(matching);
        void refresh();
    };
    void refresh();
    return element;
}
export const spreadsheetPage = async (signal, name = '') => {
    const workflow = await call('GET', pathOf('workflows', name));
    const file = dropped?.workflow === workflow.name ? dropped.name : undefined;
    const back = h('a', { href: link('workflows', name) }, t('The workflow {0}', name));
    return [heading(file ?? t('Run for a spreadsheet'), back), file !== undefined && sheetForm(workflow, signal), dropZone(workflow)];
};
