import { loadPicture, pathOf } from './api.js';
import { h } from './dom.js';
import { count, span } from './format.js';
import { badge, button, fold, notice, plain } from './parts.js';
import { sentence } from './sentences.js';
import { t } from './words.js';
const outcomes = {
    verified: ['done', 'Verified'],
    unverified: ['needs_human', 'Sent, not verified'],
    rejected: ['failed', 'Rejected by the site'],
    withheld: ['cancelled', 'Not sent'],
    unknown: ['needs_human', 'Outcome unknown'],
};
export function writeItem({ method, url, outcome, proof, values }) {
    const [status, label] = outcomes[outcome];
    return h('div', { class: 'write', title: `${method} ${url}` }, h('p', {}, badge(status, t(label)), ' ', outcome !== 'withheld' && plain(proof)), values && h('dl', {}, values.map((value) => [h('dt', {}, value.label), h('dd', {}, value.text)])));
}
async function showPicture(run, name, title) {
    const picture = h('img', { alt: t('The browser’s page') });
    await loadPicture(picture, pathOf('runs', run, 'pictures', name));
    notice(title, picture).classList.add('wide');
}
function rawDetail(step) {
    const cost = [step.name, step.decision, step.tokens && t('{0} tokens', count(step.tokens)), span(step.seconds)].filter(Boolean).join(' · ');
    const writes = (step.writes ?? []).map(({ method, url }) => `${method} ${url}`);
    return fold(t('Details'), h('pre', { class: 'text', tabindex: 0 }, [cost, step.input, step.text, step.error, ...writes].filter(Boolean).join('\n')));
}
const isExplained = (step) => step.writes?.some(({ outcome }) => outcome !== 'verified' && outcome !== 'unverified') === true || step.decision?.includes('the rehearsal') === true;
export function stepItem(run, step) {
    if (step.kind === 'note')
        return h('li', { class: 'aside told' }, h('p', { class: 'text' }, plain(step.text)));
    const error = step.error !== undefined && !isExplained(step) && h('p', { class: 'bad' }, plain(step.error));
    if (step.kind === 'model')
        return h('li', { class: 'aside' }, h('div', { class: 'line' }, h('small', {}, t('The model answers.')), rawDetail(step)), error);
    const said = sentence({ tool: step.name, target: step.target, args: step.args });
    const picture = step.pictures?.at(-1);
    return h('li', {}, h('p', {}, said), step.row && h('small', {}, step.row), error, (step.writes ?? []).map(writeItem), h('div', { class: 'line' }, picture && button(t('Picture'), () => showPicture(run, picture, said)), rawDetail(step)));
}
