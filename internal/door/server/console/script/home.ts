import { followLists } from './api.js';
import { h, live } from './dom.js';
import { runTable } from './history.js';
import { installationView } from './installing.js';
import { begin, boundsFields, boundsOf, signIn, teach } from './jobs.js';
import { actions, button, card, form, heading, link, type Page, submit, valueOf } from './parts.js';
import { planDialog } from './plan.js';
import { questionCard } from './questions.js';
import type { Job, Question } from './shapes.js';
import { firstSteps } from './start.js';
import { attachButton } from './uploads.js';
import { t } from './words.js';

const jobOf = (values: FormData): Job => ({ task: valueOf(values, 'task'), url: valueOf(values, 'url'), ...boundsOf(values) });

export const home: Page = async (signal) => {
  const task = h('textarea', { name: 'task', rows: 3, required: true, 'aria-label': t('Task'), placeholder: t('Archive the newsletters, and tell me what is left'), 'data-focus': true });
  const composer: HTMLFormElement = form((values) => begin(jobOf(values)), task,
    h('div', { class: 'bar' },
      h('input', { name: 'url', 'aria-label': t('Start at'), placeholder: t('Start at an address (optional)') }),
      actions(attachButton(task), button(t('Schedule…'), () => composer.reportValidity() && planDialog(jobOf(new FormData(composer)))), submit(t('Run')))),
    boundsFields());
  task.onkeydown = (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    composer.requestSubmit();
  };
  const questions = h('div', { class: 'stack', 'aria-live': 'polite' });
  const showQuestions = live<Question>(questions, (q) => q.id, (q) => questionCard(q, true));
  const [recent, showRuns] = runTable();
  const [installing, installation] = installationView();
  followLists(signal, { approvals: (list) => showQuestions(list.questions), runs: (list) => showRuns(list.runs.slice(0, 8)), installation });
  return [
    heading(t('What shall errand do?'), button(t('Sign in to a site'), signIn), button(t('Teach a chore'), teach)),
    installing, questions, await firstSteps(), card(composer),
    h('h2', {}, t('Lately'), h('a', { href: link('runs') }, t('All runs'))), recent,
  ];
};
