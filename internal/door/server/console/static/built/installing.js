import { call } from './api.js';
import { fill, h, live } from './dom.js';
import { size } from './format.js';
import { actions, button, dialog, field, fold, note, plain, reload, select, valueOf } from './parts.js';
import { t } from './words.js';
export function installModel({ offers }) {
    const largest = Math.max(...offers.map((offer) => offer.gigabytes));
    const options = offers.map(({ title, gigabytes }) => [title, t('{0}, up to {1} GB', plain(title), gigabytes)]);
    dialog(t('Install a model'), t('Download'), (values) => call('POST', 'setup/model', { title: valueOf(values, 'title') }), field(t('Model'), select('title', [['', t('The best that can be had, up to {0} GB', largest)], ...options]), t('It runs on this computer, so your pages stay here. Ollama, which runs it, is installed too if it is missing.')));
}
export function installBrowser() {
    dialog(t('Install a browser'), t('Install'), () => call('POST', 'setup/browser'), h('p', {}, t('errand asks this computer’s package manager for Chrome or Chromium.')));
}
function failure({ what, error = '', output }) {
    const byHand = t('You can also install Chrome or Edge as any other program, and then load this page again.');
    return [note('bad', plain(error)), what === 'browser' && h('p', {}, byHand), output && fold(t('Details'), h('pre', { tabindex: 0 }, output))];
}
export function installationView() {
    const element = h('div', { class: 'stack' });
    const bar = h('progress', { 'aria-label': t('Progress') });
    const doing = h('small');
    const render = (now) => h('div', { class: 'stack', role: 'status' }, now.state === 'failed' ? failure(now) : [
        h('b', {}, t(now.what === 'model' ? 'Installing a model. You can leave this page.' : 'Installing a browser. You can leave this page.')),
        bar, doing, actions(button(t('Stop'), () => call('DELETE', 'setup/installation'), 'danger'))
    ]);
    const show = live(element, () => '', render);
    let wasRunning = false;
    return [element, ({ what, state, error, output, ...now }) => {
            if (wasRunning && state === 'done')
                reload();
            wasRunning = state === 'running';
            show(state === 'failed' ? [{ what, state, error, output }] : wasRunning ? [{ what, state }] : []);
            if (now.total)
                Object.assign(bar, { max: now.total, value: now.done ?? 0 });
            else
                bar.removeAttribute('value');
            fill(doing, plain(now.doing ?? ''), now.total !== undefined && ` · ${size(now.done ?? 0)} / ${size(now.total)}`);
        }];
}
