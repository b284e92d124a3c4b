import { call, followLists, pathOf } from './api.js';
import { batchBadges, batchTools, downloads } from './data.js';
import { fill, h, live } from './dom.js';
import { count } from './format.js';
import { paramFields, paramsOf, shownValue } from './jobs.js';
import { actions, badge, button, dialog, heading, link, note, plain, row, table } from './parts.js';
import { questionCard } from './questions.js';
import { t } from './words.js';
const rowsShown = 200;
async function fixDialog(batch, { row: number, params, error = '' }, fixed) {
    const workflow = await call('GET', pathOf('workflows', batch.workflow));
    const retry = (values) => call('PUT', pathOf('batches', batch.id, 'rows', number), { params: paramsOf(workflow, values, params) }).then(fixed);
    dialog(t('Row {0}', number), t('Run'), retry, note('bad', plain(error)), paramFields(workflow, params));
}
function stateOf(batch, one, fixed) {
    const fix = button(t('Fix and retry'), () => fixDialog(batch, one, fixed));
    fix.ariaLabel = t('Fix and retry row {0}', one.row);
    const isBad = one.run === undefined && one.fixable;
    return [
        actions(isBad ? badge('failed', t('Bad row')) : badge(one.asks ? 'needs_human' : one.status), one.fixable && fix, one.run !== undefined && h('a', { href: link('runs', one.run) }, t('Run {0}', one.run))),
        one.error && h('small', {}, plain(one.error)),
    ];
}
export const batchPage = async (signal, _, number = '') => {
    const path = pathOf('batches', number);
    let batch = await call('GET', path);
    const rowsOf = async () => (await call('GET', `${path}/rows?limit=${rowsShown}`)).rows;
    let rows = await rowsOf();
    let open = [];
    const names = [...new Set(rows.flatMap((one) => Object.keys(one.params)))];
    const [body, overview, tools, questions] = [h('tbody'), h('div', { class: 'stack' }), actions(), h('div', { class: 'stack', 'aria-live': 'polite' })];
    const showQuestions = live(questions, (q) => q.id, (q) => questionCard(q, true));
    const showTools = live(tools, () => '', batchTools);
    const showRows = live(body, (one) => one.row, (one) => row(String(one.row), stateOf(batch, one, refresh), ...names.map((name) => shownValue(one.params[name]))));
    const show = () => {
        const own = open.filter((q) => q.waiting && rows.some((one) => one.run === q.run));
        showQuestions(own);
        showRows(rows.map((one) => ({ ...one, asks: own.some((q) => q.run === one.run) })));
        showTools([batch]);
        fill(overview, h('progress', { max: batch.total, value: batch.ended, 'aria-label': t('Progress') }), actions(batchBadges(batch)));
    };
    let asked = 0;
    async function refresh() {
        const turn = ++asked;
        const now = await Promise.all([call('GET', path), rowsOf()]);
        if (turn !== asked)
            return;
        [batch, rows] = now;
        show();
    }
    const refreshQuietly = () => void refresh().catch(() => undefined);
    followLists(signal, {
        batches: refreshQuietly,
        approvals: (list) => {
            open = list.questions;
            refreshQuietly();
        },
    });
    show();
    const sheet = table([t('Row'), t('Status'), ...names], body, 'rows');
    sheet.tabIndex = 0;
    return [
        heading(`${t('Batch {0}', batch.id)}: ${batch.workflow}`, tools, downloads(path, `batch-${batch.id}`)), overview, questions, sheet,
        batch.total > rowsShown && h('small', {}, t('The first {0} of {1} rows', count(rowsShown), count(batch.total))),
    ];
};
