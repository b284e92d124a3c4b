import { call, follow } from './api.js';
import { fill, h, live } from './dom.js';
import { badge, link, note, plain } from './parts.js';
import { questionCard } from './questions.js';
import { writeItem } from './runsteps.js';
import type { Job, Question, Run, Write } from './shapes.js';
import { t } from './words.js';

/** Rehearses a job and shows the outcome in an element, so that the person can stay on their page. */
export async function rehearse(job: Job, into: HTMLElement, signal: AbortSignal): Promise<void> {
  const { run } = await call<{ run: number }>('POST', 'runs', { ...job, rehearse: true });
  const questions = h('div', { class: 'stack' });
  const showQuestions = live<Question>(questions, (q) => q.id, (q) => questionCard(q, true));
  let writes: Write[] = [];
  fill(into, h('p', {}, badge('running', t('Rehearsing'))), questions);
  await follow(`runs/${run}/events`, signal, {
    open: () => (writes = []),
    step: (step) => writes.push(...(step.writes ?? [])),
    state: (state) => showQuestions(state.questions),
  });
  const ended = await call<Run>('GET', `runs/${run}`);
  const verdict = writes.length > 0 ? t('The steps work, and nothing was sent. A real run would send this:') : plain(ended.answer);
  fill(into, ended.error ? note('bad', plain(ended.error)) : [note('good', verdict), writes.map(writeItem)], h('a', { href: link('runs', run) }, t('See its steps')));
}
