import { call } from './api.js';
import { h } from './dom.js';
import { installBrowser, installModel } from './installing.js';
import { signIn, teach } from './jobs.js';
import { actions, badge, button, card, link, reload } from './parts.js';
import { t } from './words.js';
function stagesOf(ready, signedIn, taught) {
    const offer = (label, action) => (isNext) => button(label, action, isNext ? 'primary' : '');
    return [{
            done: ready.browser, title: t('A browser'), act: offer(t('Install a browser'), installBrowser),
            why: t('errand works in Chrome, Chromium or Edge, apart from your own windows.'),
        }, {
            done: ready.model, title: t('A model'),
            why: t('It understands chores that you say in words. A chore that you teach needs none.'),
            act: (isNext) => [offer(t('Install a model'), () => installModel(ready))(isNext), h('a', { href: link('settings') }, t('Choose one that you have'))],
        }, {
            done: signedIn, title: t('Your sites'), act: offer(t('Sign in to a site'), signIn),
            why: t('Sign in once, and errand stays signed in.'),
        }, {
            done: taught, title: t('A first workflow'), act: offer(t('Teach a chore'), teach),
            why: t('Show a chore once. errand repeats it in seconds, for a spreadsheet or on a schedule.'),
        }];
}
function hide() {
    localStorage.setItem('started', 'yes');
    reload();
}
export async function firstSteps() {
    if (localStorage.getItem('started'))
        return null;
    const [ready, { workflows }, { runs }] = await Promise.all([
        call('GET', 'setup'), call('GET', 'workflows'), call('GET', 'runs?status=done'),
    ]);
    const taught = workflows.length > 0;
    const stages = stagesOf(ready, taught || runs.some((run) => run.task.startsWith('sign in at ')), taught);
    const next = stages.find((stage) => !stage.done);
    if (!next) {
        localStorage.setItem('started', 'yes');
        return null;
    }
    const item = (stage) => h('li', { class: 'spread' }, h('div', {}, h('b', {}, stage.title), h('small', {}, stage.why)), actions(stage.done ? badge('done') : stage.act(stage === next)));
    return card(h('div', { class: 'spread' }, h('h2', {}, t('First steps')), ready.browser && button(t('Hide'), hide)), h('ol', { class: 'stages' }, stages.map(item)));
}
