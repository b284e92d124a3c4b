import { call, follow } from './api.js';
import { fill, h, live } from './dom.js';
import { badge, link, note, plain } from './parts.js';
import { questionCard } from './questions.js';
import { writeItem } from './runsteps.js';
import { t } from './words.js';
export async function rehearse(job, into, signal) {
    const { run } = await call('POST', 'runs', { ...job, rehearse: true });
    const questions = h('div', { class: 'stack' });
    const showQuestions = live(questions, (q) => q.id, (q) => questionCard(q, true));
    let writes = [];
    fill(into, h('p', {}, badge('running', t('Rehearsing'))), questions);
    await follow(`runs/${run}/events`, signal, {
        open: () => (writes = []),
        step: (step) => writes.push(...(step.writes ?? [])),
        state: (state) => showQuestions(state.questions),
    });
    const ended = await call('GET', `runs/${run}`);
    const verdict = writes.length > 0 ? t('The steps work, and nothing was sent. A real run would send this:') : plain(ended.answer);
    fill(into, ended.error ? note('bad', plain(ended.error)) : [note('good', verdict), writes.map(writeItem)], h('a', { href: link('runs', run) }, t('See its steps')));
}
