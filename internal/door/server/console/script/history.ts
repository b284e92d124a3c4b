import { call, follow } from './api.js';
import { h, live } from './dom.js';
import { count, moment, span } from './format.js';
import { actions, answerOf, button, emptyRow, go, heading, link, type Page, plain, row, runBadges, select, statusName, table } from './parts.js';
import { runTitle } from './sentences.js';
import type { Run, Status } from './shapes.js';
import { t } from './words.js';

const pageSize = 50;

export const hasEnded = (run: Run): boolean => run.status !== 'queued' && run.status !== 'running';

export function runTable(): [HTMLElement, (runs: Run[]) => void] {
  const body = h('tbody');
  const render = (run: Run): HTMLElement => row(
    [h('a', { href: link('runs', run.run) }, runTitle(run)), h('small', {}, run.error ? plain(run.error) : answerOf(run))],
    actions(runBadges(run)), moment(run.started), hasEnded(run) && span(run.seconds), count(run.tool_calls));
  return [table([t('Task'), t('Status'), t('Begun'), t('Time'), t('Steps')], body, 'list'), live(body, (run) => run.run, render, emptyRow(t('No runs yet.')))];
}

export const history: Page = (signal, status = '') => {
  const statuses: Status[] = ['running', 'queued', 'needs_human', 'failed', 'done', 'cancelled'];
  const filter = select('status', [['', t('All runs')], ...statuses.map((one): [string, string] => [one, statusName(one)])], status);
  filter.ariaLabel = t('Status');
  filter.toggleAttribute('data-focus', status !== '');
  filter.onchange = () => go('runs', filter.value);
  const [sheet, show] = runTable();
  const query = `status=${encodeURIComponent(status)}&waiting=needs_human&limit=${pageSize}`;
  let runs: Run[] = [];
  const older = button(t('Older runs'), async () => {
    const page = (await call<{ runs: Run[] }>('GET', `runs?${query}&before=${runs.at(-1)?.run}`)).runs;
    older.hidden = page.length < pageSize;
    show((runs = [...runs, ...page]));
  });
  older.hidden = true;
  void follow(`events?topics=runs&${query}`, signal, {
    runs: ({ runs: latest }) => {
      if (runs.length <= pageSize) older.hidden = latest.length < pageSize;
      const rest = runs.length > pageSize ? runs.filter((run) => run.run < (latest.at(-1)?.run ?? 0)) : [];
      show((runs = [...latest, ...rest]));
    },
  });
  return [heading(t('History'), filter), sheet, actions(older)];
};
