import { call, follow } from './api.js';
import { fileLink } from './data.js';
import { type Child, fill, h, live } from './dom.js';
import { count, lastPart, moment, span } from './format.js';
import { hasEnded } from './history.js';
import { actions, badge, button, card, dialog, facts, field, form, go, heading, link, type Page, submit, toast, valueOf } from './parts.js';
import { questionCard } from './questions.js';
import { Screen } from './screen.js';
import type { Question, Report, Run, RunDetail, Status, Step, Write } from './shapes.js';
import { t, type Words } from './words.js';

const outcomes: Record<Write['outcome'], [Status, Words]> = {
  verified: ['done', 'Verified'],
  unverified: ['needs_human', 'Sent, not verified'],
  rejected: ['failed', 'Rejected by the site'],
  withheld: ['cancelled', 'Not sent'],
  unknown: ['needs_human', 'Outcome unknown'],
};

function writeItem({ method, url, outcome, proof }: Write): HTMLElement {
  const [status, label] = outcomes[outcome];
  return h('p', { title: `${method} ${url}` }, badge(status, t(label)), ' ', proof);
}

function stepItem(step: Step, show: (picture: string) => void): HTMLElement {
  const cost = [step.tokens && t('{0} tokens', count(step.tokens)), span(step.seconds)].filter(Boolean).join(' · ');
  const name = step.kind === 'model' ? t('Thought') : step.name.replace(/^browser_/, '').replaceAll('_', ' ');
  const weighty = step.effect && step.effect !== 'read' && step.effect !== 'interact';
  const picture = step.pictures?.at(-1);
  return h('li', { class: `${step.kind} ${step.error ? 'bad' : ''}` },
    h('div', {}, h('b', {}, name), weighty && h('span', { class: 'badge needs_human', title: step.decision }, step.effect), h('small', {}, cost)),
    h('p', {}, step.error ?? step.text),
    (step.writes ?? []).map(writeItem),
    (step.input !== undefined || picture) && actions(
      picture && button(t('Picture'), () => show(picture)),
      step.input && step.input !== '{}' && h('code', { title: step.input }, step.input)));
}

function summary(run: Run, asks: boolean, report?: Report): HTMLElement {
  return facts(
    [t('Status'), [badge(asks ? 'needs_human' : run.status), report?.verified && badge('done', t('Verified'))]],
    [t('Begun'), moment(run.started)], [t('Time'), hasEnded(run) && span(run.seconds)],
    [t('Model'), run.model_calls > 0 ? run.model : hasEnded(run) && t('none')],
    [t('Tokens'), hasEnded(run) && run.model_calls > 0 && t('{0} read, {1} written', count(run.prompt_tokens), count(run.output_tokens))],
    [t('Workflow'), report?.workflow && h('a', { href: link('workflows', report.workflow) }, report.workflow)],
    [t('Schedule'), run.schedule && h('a', { href: link('schedules') }, run.schedule)]);
}

function saveDialog(run: number): void {
  const save = async (values: FormData): Promise<void> => {
    await call('POST', `runs/${run}/save`, { name: valueOf(values, 'name') });
    go('workflows', valueOf(values, 'name'));
  };
  dialog(t('Save as a workflow'), t('Save'), save, field(t('Name'), h('input', { name: 'name', required: true }), t('It then replays in seconds, with no model.')));
}

type Tool = Parameters<typeof button>;

function tools(run: Run, ofQueue: boolean, asks: boolean, report?: Report): Tool[] {
  const post = (what: string, body?: unknown): Promise<unknown> => call('POST', `runs/${run.run}/${what}`, body);
  const retry = (label: string, happened?: boolean): Tool => [label, () => post('retry', { happened }).then(() => dispatchEvent(new Event('hashchange')))];
  if (run.status === 'done') return run.model_calls > 0 && !report?.workflow ? [[t('Save as a workflow'), () => saveDialog(run.run), 'primary']] : [];
  if (!ofQueue) return [];
  if (hasEnded(run)) return run.error.includes('--did-not-happen') ? [retry(t('It happened: go on'), true), retry(t('It did not: do it'), false)] : [retry(t('Try again'))];
  const takeOver: Tool = [t('Take over'), () => post('takeover').then(() => toast(t('The page is yours before the next step.')))];
  const stop: Tool = [t('Stop'), () => post('cancel'), 'danger'];
  return run.status === 'running' && !asks ? [takeOver, stop] : [stop];
}

function correctionForm(run: number): HTMLElement {
  const text = h('input', { name: 'text', required: true, 'aria-label': t('Correction'), placeholder: t('Tell it something while it works') });
  return form(async () => {
    await call('POST', `runs/${run}/corrections`, { text: text.value });
    text.value = '';
    toast(t('It will hear that before its next step.'));
  }, h('div', { class: 'bar' }, text, submit(t('Send'))));
}

function outcome(run: RunDetail): Child {
  return (run.answer || run.error || run.files.length > 0) && card(
    run.answer && h('p', { class: 'text answer' }, run.answer), run.error && h('p', { class: 'text note bad' }, run.error), run.files.length > 0 && actions(run.files.map(fileLink)));
}

export const runPage: Page = async (signal, number = '') => {
  const first = await call<RunDetail>('GET', `runs/${number}`);
  const screen = new Screen(first.run, signal);
  const [toolbar, overview, result, questions] = [actions(), h('div'), h('div', { class: 'stack', 'aria-live': 'polite' }), h('div', { class: 'stack', 'aria-live': 'polite' })];
  const steps = h('ol', { class: 'steps', 'aria-label': t('Steps'), tabindex: 0 });
  const correction = correctionForm(first.run);
  correction.hidden = true;
  const showTools = live<Tool>(toolbar, ([label]) => label, (tool) => button(...tool));
  const showQuestions = live<Question>(questions, (q) => q.id, (q) => questionCard(q, false));
  const working = h('div', { hidden: true }, badge('running', t('Working on the next step')));
  let lastPicture: string | undefined;
  void follow(`runs/${first.run}/events`, signal, {
    open: () => fill(steps),
    step: (step) => {
      const atEnd = steps.scrollTop + steps.clientHeight > steps.scrollHeight - 40;
      const place = steps.children.length + 1;
      lastPicture = step.pictures?.at(-1) ?? lastPicture;
      steps.append(stepItem(step, (picture) => screen.show(picture, t('Step {0}', place))));
      if (atEnd) steps.scrollTop = steps.scrollHeight;
    },
    state: ({ run, questions: open }) => {
      showQuestions(open);
      correction.hidden = run.status !== 'running' || (first.job !== undefined && !first.job.task);
      working.hidden = run.status !== 'running' || open.length > 0;
      fill(overview, summary(run, open.length > 0));
      showTools(tools(run, first.job !== undefined, open.length > 0));
      if (run.status === 'running' && first.job !== undefined) screen.watch(open.some((q) => q.kind === 'hand-over' || q.kind === 'query'));
      else screen.show(lastPart(run.screenshot) || lastPicture, t(run.status === 'queued' ? 'Queued' : 'The last picture'));
    },
    end: (report) => {
      void call<RunDetail>('GET', `runs/${first.run}`).then((run) => {
        fill(overview, summary(run, false, report));
        showTools(tools(run, run.job !== undefined, false, report));
        fill(result, outcome(run));
      });
    },
  });
  return [heading(first.task || t('Run {0}', first.run), toolbar), overview, questions, result, h('div', { class: 'beside run' }, card(h('h2', {}, t('Steps')), steps, working, correction), screen.element)];
};
