import { call, loadPicture } from './api.js';
import { h } from './dom.js';
import { lastPart } from './format.js';
import { actions, button, link } from './parts.js';
import { t } from './words.js';
const consent = { once: 'Allow once', 'for this run': 'Allow in this run', 'always on this site': 'Always on this site', 'this only reads': 'This only reads', no: 'Refuse' };
export function questionCard(q, away) {
    const reply = h('input', { 'aria-label': t('Your answer'), placeholder: t('An answer or a code, if one is wanted'), autocomplete: 'off' });
    const choices = q.choices.map((choice) => {
        const label = t(q.kind === 'consent' ? consent[choice] : choice === 'no' ? 'Give up' : 'Done, go on');
        return button(label, () => call('POST', `approvals/${q.id}`, { choice, text: reply.value }), choice === 'once' ? 'primary' : '');
    });
    const picture = h('img', { alt: t('The page at this question') });
    if (away && q.picture)
        loadPicture(picture, `runs/${q.run}/pictures/${lastPart(q.picture)}`).catch(() => picture.remove());
    return h('section', { class: 'card question', 'aria-label': t('Needs you') }, h('div', {}, h('h3', {}, t(q.kind === 'consent' ? 'May errand do this?' : 'Over to you'), h('small', {}, q.site)), h('p', { class: 'text' }, q.text.replace(`\nPicture: ${q.picture}`, '')), !q.waiting && h('small', {}, t('Its run has gone on. Your answer counts for the next try.')), actions(q.kind !== 'consent' && reply, choices, away && h('a', { href: link('runs', q.run) }, q.kind === 'consent' ? t('Run {0}', q.run) : t('Open the page')))), away && q.picture && picture);
}
