import { call, follow } from './api.js';
import { h, live } from './dom.js';
import { count, moment, span } from './format.js';
import { actions, badge, button, emptyRow, go, heading, link, row, select, statusName, table } from './parts.js';
import { t } from './words.js';
const pageSize = 50;
export const hasEnded = (run) => run.status !== 'queued' && run.status !== 'running';
export function runTable() {
    const body = h('tbody');
    const render = (run) => row([h('a', { href: link('runs', run.run) }, run.task || t('Run {0}', run.run)), h('small', {}, run.error || run.answer)], badge(run.status), moment(run.started), hasEnded(run) && span(run.seconds), count(run.tool_calls), run.model_calls > 0 ? count(run.prompt_tokens + run.output_tokens) : '–');
    return [table([t('Task'), t('Status'), t('Begun'), t('Time'), t('Steps'), t('Tokens')], body, 'list'), live(body, (run) => run.run, render, emptyRow(t('No runs yet.')))];
}
export const history = (signal, status = '') => {
    const statuses = ['running', 'queued', 'needs_human', 'failed', 'done', 'cancelled'];
    const filter = select('status', [['', t('All runs')], ...statuses.map((one) => [one, statusName(one)])], status);
    filter.ariaLabel = t('Status');
    filter.toggleAttribute('data-focus', status !== '');
    filter.onchange = () => go('runs', filter.value);
    const [sheet, show] = runTable();
    const query = `status=${encodeURIComponent(status)}&limit=${pageSize}`;
    let runs = [];
    const older = button(t('Older runs'), async () => {
        const page = (await call('GET', `runs?${query}&before=${runs.at(-1)?.run}`)).runs;
        older.hidden = page.length < pageSize;
        show((runs = [...runs, ...page]));
    });
    older.hidden = true;
    void follow(`events?topics=runs&${query}`, signal, {
        runs: ({ runs: latest }) => {
            if (runs.length <= pageSize)
                older.hidden = latest.length < pageSize;
            const rest = runs.length > pageSize ? runs.filter((run) => run.run < (latest.at(-1)?.run ?? 0)) : [];
            show((runs = [...latest, ...rest]));
        },
    });
    return [heading(t('History'), filter), sheet, actions(older)];
};
