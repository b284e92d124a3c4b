import { call, followLists } from './api.js';
import { fill, h, live, svg } from './dom.js';
import { moment, span } from './format.js';
import { hasEnded } from './history.js';
import { actions, badge, button, card, dialog, empty, facts, go, heading, link, note, type Page, plain, runBadges, statusName, statusOf, toast } from './parts.js';
import { editSchedule, newSchedule, newWatch } from './plan.js';
import { jobTitle } from './sentences.js';
import type { Run, Schedule } from './shapes.js';
import { inWords } from './when.js';
import { t } from './words.js';

/** A bar for each run, the latest at the right: its height is its time, and its colour its outcome. One that is not done has a mark too. */
function chart(runs: Run[]): HTMLElement {
  const [slots, step, height] = [30, 12, 48];
  const longest = Math.max(0.1, ...runs.filter((run) => run.status === 'done').map((run) => run.seconds));
  const bars = Array.from({ length: slots }, (_, age) => {
    const run = runs[age];
    const x = (slots - 1 - age) * step;
    const tall = run ? Math.max(8, Math.min(1, run.seconds / longest) * (height - 8)) : 3;
    const bar = svg('rect', { x, y: height - tall, width: step - 3, height: tall, rx: 2 });
    if (!run) return bar;
    return svg('a', { href: link('runs', run.run), class: statusOf(run), tabindex: -1 }, svg('title', {}, `${statusName(statusOf(run))} · ${moment(run.started)} · ${span(run.seconds)}`),
      bar, (run.status !== 'done' || run.changed) && svg('circle', { cx: x + 4.5, cy: height - tall - 5, r: 2 }));
  });
  const told = runs.length > 0 ? t('{0} of the last {1} done', runs.filter((run) => run.status === 'done').length, runs.filter(hasEnded).length) : t('No runs yet.');
  return h('figure', { class: 'chart' }, svg('svg', { viewBox: `0 0 ${slots * step - 3} ${height}`, role: 'img', 'aria-label': told }, bars), h('figcaption', {}, told));
}

function scheduleCard(s: Schedule): HTMLElement {
  const path = `schedules/${encodeURIComponent(s.name)}`;
  const [last] = s.runs;
  const accept = (): Promise<void> => call('POST', `${path}/accept`).then(() => toast(t('The next look is taken as the page’s new state.')));
  return card(
    h('div', { class: 'spread' },
      h('div', {}, h('h2', {}, s.name, s.paused && badge('cancelled', t('Paused'))), h('small', {}, jobTitle(s.title))),
      actions(
        button(t('Run now'), async () => go('runs', (await call<{ run: number }>('POST', `${path}/run`)).run)),
        button(t('Edit'), () => editSchedule(s)),
        button(t(s.paused ? 'Resume' : 'Pause'), () => call('POST', `${path}/pause`, { paused: !s.paused })),
        button(t('Remove'), () => dialog(t('Remove {0}?', s.name), t('Remove'), () => call('DELETE', path), h('p', {}, t('Its runs stay in the history.'))), 'danger'))),
    h('div', { class: 'spread' },
      facts([t('When'), inWords(s.when)], [t('Next'), s.next.length > 0 && s.next.map((at) => h('div', {}, moment(at)))],
        [t('Last run'), last && h('a', { href: link('runs', last.run) }, runBadges(last), moment(last.started))]),
      chart(s.runs)),
    last?.error && note('bad', plain(last.error)),
    s.job.watch && last?.status === 'failed' && actions(button(t('Accept the page as it is'), accept)));
}

export const schedules: Page = (signal) => {
  const [list, undelivered] = [h('div', { class: 'stack' }), h('div', { class: 'stack' })];
  const show = live(list, (s) => s.name, scheduleCard, card(empty(t('Nothing is scheduled yet.'))));
  followLists(signal, {
    schedules: (all) => {
      show(all.schedules);
      fill(undelivered, all.undelivered.slice(0, 3).map((n) => h('p', { class: 'note bad' }, t('The notice of run {0} is not delivered after {1} tries: {2}', n.run, n.tries, plain(n.error)))));
    },
  });
  return [heading(t('Schedules'), button(t('Watch a page'), newWatch), button(t('New schedule'), newSchedule, 'primary')), undelivered, list];
};
