import { call, pathOf } from './api.js';
import { callAskingFirst } from './confirm.js';
import { fill, h } from './dom.js';
import { moment } from './format.js';
import { actions, button, card, difference, explain, fold, form, plain, reload, submit } from './parts.js';
import { t } from './words.js';
const typingPause = 300;
function sourceForm(w) {
    const text = h('textarea', { class: 'source', rows: 18, spellcheck: 'false', wrap: 'off', 'aria-label': 'YAML' }, w.source);
    const verdict = h('p', { role: 'status' });
    const check = async () => {
        const source = text.value;
        const { error, line } = await call('POST', pathOf('workflows', w.name, 'check'), { source })
            .catch((failure) => ({ error: explain(failure), line: undefined }));
        if (source !== text.value)
            return;
        verdict.className = `text note ${error ? 'bad' : 'good'}`;
        fill(verdict, error ? [line !== undefined && t('Line {0}: ', line), plain(error)] : t('It is a sound workflow.'));
    };
    let timer = 0;
    text.oninput = () => {
        clearTimeout(timer);
        timer = setTimeout(() => void check(), typingPause);
    };
    const save = () => callAskingFirst('PUT', pathOf('workflows', w.name), { source: text.value, base: w.base }).then(reload);
    return form(save, text, verdict, actions(submit(t('Save'))));
}
export function sourceFold(w) {
    const element = fold(t('As YAML'), w.origin === 'own' ? sourceForm(w) : h('pre', { tabindex: 0 }, w.source));
    element.open = w.error !== undefined;
    return element;
}
export function revisions(w) {
    const goBack = (revision) => callAskingFirst('POST', pathOf('workflows', w.name, 'revert'), { revision }).then(reload);
    const item = ({ revision, when, why, diff }, age) => {
        const lines = diff.trimEnd().split('\n');
        const title = `${revision} · ${moment(when)} · ${plain(why)}`;
        return h('div', { class: 'revision' }, diff ? fold(title, difference(lines.slice(Math.max(0, lines.findIndex((line) => line.startsWith('@@')))))) : h('small', {}, title), age > 0 && button(t('Go back to this'), () => goBack(revision)));
    };
    return w.revisions && card(h('h2', {}, t('Changes and repairs')), w.revisions.toReversed().map(item));
}
