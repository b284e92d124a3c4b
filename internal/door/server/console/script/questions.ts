import { call, loadPicture } from './api.js';
import { type Child, h } from './dom.js';
import { lastPart } from './format.js';
import { sayPhrase } from './messages.js';
import { actions, button, fold, link, plain } from './parts.js';
import type { Question } from './shapes.js';
import { t, type Words } from './words.js';

/** It may be kept with the run of a workflow that the question's run has called. */
function pictureOf(q: Question): string {
  const keeper = /run-(\d+)[/\\][^/\\]+$/.exec(q.picture)?.[1] ?? q.run;
  return `runs/${keeper}/pictures/${lastPart(q.picture)}`;
}

const consent: Record<Question['choices'][number], Words> = { once: 'Allow once', 'for this run': 'Allow in this run', 'always on this site': 'Always on this site', 'this only reads': 'This only reads', no: 'Refuse' };

const titles: Record<Question['kind'], Words> = { consent: 'May errand do this?', 'hand-over': 'Over to you', query: 'Over to you', pick: 'Which one?' };

/** The questions whose options errand words itself. Those of the others are the site's own text. */
const offersRules = /^Which is (meant by )?"|^What is the .* now\?$|Which says the same\?$/;
const offersAnswers = /^(Are these the ones|There is|Some of the|How many|Who is to see|Which is wanted|Which is closest)/;

function optionButtons({ id, text: asked, options = [] }: Question): HTMLElement {
  const kind = offersRules.test(asked) ? 'rule' : offersAnswers.test(asked) ? 'answer' : '';
  const buttons = options.map((text, i) => button(sayPhrase(text, kind), () => call('POST', `approvals/${id}`, { choice: 'once', option: i + 1 })));
  return h('div', { class: 'options', role: 'group', 'aria-label': t('Which one?') }, buttons);
}

function choiceButtons(q: Question, isPicking: boolean): Child[] {
  if (q.kind === 'pick') return [button(t('None of these'), () => call('POST', `approvals/${q.id}`, { choice: 'no' }))];
  const reply = h('input', { 'aria-label': t('Your answer'), placeholder: t('An answer or a code, if one is wanted'), autocomplete: 'off' });
  const choices = q.choices.filter((choice) => !isPicking || choice === 'no').map((choice) => {
    const label = t(q.kind === 'consent' ? consent[choice] : choice === 'no' ? 'Give up' : 'Done, go on');
    return button(label, () => call('POST', `approvals/${q.id}`, { choice, text: reply.value }), choice === 'once' ? 'primary' : '');
  });
  return [q.kind === 'query' && reply, choices];
}

/** The request that a write would make comes last, and goes behind a fold. */
function wording(q: Question): Child {
  const [said = '', request] = q.text.replace(`\nPicture: ${q.picture}`, '').split(/\n +Request: (?=[A-Z]+ \S+$)/);
  return [h('p', { class: 'text' }, plain(said)), request && fold(t('Details'), h('code', { class: 'text' }, request))];
}

/** Away from its run, a question comes with its picture and the way there. While picking, a click in the page is the answer. */
export function questionCard(q: Question, away: boolean, isPicking = false): HTMLElement {
  const picture = h('img', { alt: t('The page at this question') });
  if (away && q.picture) loadPicture(picture, pictureOf(q)).catch(() => picture.remove());
  return h('section', { class: 'card question', 'aria-label': t('Needs you') },
    h('div', {},
      h('h3', {}, t(titles[q.kind]), h('small', {}, q.site)),
      wording(q),
      !q.waiting && h('small', {}, t('Its run has gone on. Your answer counts for the next try.')),
      q.kind === 'pick' && optionButtons(q),
      actions(choiceButtons(q, isPicking), away && h('a', { href: link('runs', q.run) }, q.kind === 'consent' ? t('Run {0}', q.run) : t('Open the page')))),
    away && q.picture && picture);
}
