// A batch's rows as they go, with the failures first.

import { call, followLists, pathOf } from './api.js';
import { batchBadges, batchTools, downloads } from './data.js';
import { type Child, fill, h, live } from './dom.js';
import { count } from './format.js';
import { paramFields, paramsOf, shownValue } from './jobs.js';
import { actions, badge, button, dialog, heading, link, note, type Page, plain, row, table } from './parts.js';
import { questionCard } from './questions.js';
import type { Batch, BatchRow, Question, Workflow } from './shapes.js';
import { t } from './words.js';

const rowsShown = 200;

type ShownRow = BatchRow & { asks: boolean };

async function fixDialog(batch: Batch, { row: number, params, error = '' }: BatchRow, fixed: () => unknown): Promise<void> {
  const workflow = await call<Workflow>('GET', pathOf('workflows', batch.workflow));
  const retry = (values: FormData): Promise<unknown> => call('PUT', pathOf('batches', batch.id, 'rows', number), { params: paramsOf(workflow, values, params) }).then(fixed);
  dialog(t('Row {0}', number), t('Run'), retry, note('bad', plain(error)), paramFields(workflow, params));
}

function stateOf(batch: Batch, one: ShownRow, fixed: () => unknown): Child {
  const fix = button(t('Fix and retry'), () => fixDialog(batch, one, fixed));
  fix.ariaLabel = t('Fix and retry row {0}', one.row);
  const isBad = one.run === undefined && one.fixable;
  return [
    actions(isBad ? badge('failed', t('Bad row')) : badge(one.asks ? 'needs_human' : one.status), one.fixable && fix, one.run !== undefined && h('a', { href: link('runs', one.run) }, t('Run {0}', one.run))),
    one.error && h('small', {}, plain(one.error)),
  ];
}

export const batchPage: Page = async (signal, _, number = '') => {
  const path = pathOf('batches', number);
  let batch = await call<Batch>('GET', path);
  const rowsOf = async (): Promise<BatchRow[]> => (await call<{ rows: BatchRow[] }>('GET', `${path}/rows?limit=${rowsShown}`)).rows;
  let rows = await rowsOf();
  let open: Question[] = [];
  const names = [...new Set(rows.flatMap((one) => Object.keys(one.params)))];
  const [body, overview, tools, questions] = [h('tbody'), h('div', { class: 'stack' }), actions(), h('div', { class: 'stack', 'aria-live': 'polite' })];
  const showQuestions = live<Question>(questions, (q) => q.id, (q) => questionCard(q, true));
  const showTools = live<Batch>(tools, () => '', batchTools);
  const showRows = live<ShownRow>(body, (one) => one.row, (one) => row(String(one.row), stateOf(batch, one, refresh), ...names.map((name) => shownValue(one.params[name]))));
  const show = (): void => {
    const own = open.filter((q) => q.waiting && rows.some((one) => one.run === q.run));
    showQuestions(own);
    showRows(rows.map((one) => ({ ...one, asks: own.some((q) => q.run === one.run) })));
    showTools([batch]);
    fill(overview, h('progress', { max: batch.total, value: batch.ended, 'aria-label': t('Progress') }), actions(batchBadges(batch)));
  };
  let asked = 0;
  async function refresh(): Promise<void> {
    const turn = ++asked;
    const now = await Promise.all([call<Batch>('GET', path), rowsOf()]);
    if (turn !== asked) return;
    [batch, rows] = now;
    show();
  }
  const refreshQuietly = (): void => void refresh().catch(() => undefined); // the frame says when the service has gone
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
