import { make, part, t } from './dom.js';
import { saveFile } from './files.js';
const drawn = new WeakMap();
function itemOf({ kind, text, html, key }, old) {
    if (kind === 'thinking')
        return make('li', { className: kind }, make('details', { open: !!old?.querySelector('[open]') }, make('summary', {}, t(kind)), text));
    if (key)
        return make('li', {}, make('button', { onclick: () => saveFile(key, text) }, `${t('save')} ${text}`));
    if (!html)
        return make('li', { className: kind }, text || t(kind));
    const item = make('li', { className: `${kind} answer`, innerHTML: html });
    for (const link of item.querySelectorAll('a'))
        Object.assign(link, { target: '_blank', rel: 'noreferrer' });
    return item;
}
function keepDrawn(list, items, draw) {
    items.forEach((item, i) => {
        const [old, key] = [list.children[i], JSON.stringify(item)];
        if (old && drawn.get(old) === key)
            return;
        const fresh = draw(item, old);
        drawn.set(fresh, key);
        if (old)
            old.replaceWith(fresh);
        else
            list.append(fresh);
    });
    while (list.children.length > items.length)
        list.lastElementChild?.remove();
}
export function drawTalk(entries) {
    const talk = part('talk');
    const atEnd = talk.scrollTop + talk.clientHeight > talk.scrollHeight - 40;
    keepDrawn(talk, entries, itemOf);
    if (atEnd)
        queueMicrotask(() => (talk.scrollTop = talk.scrollHeight));
}
const choiceNames = { once: 'once', 'for this run': 'forRun', 'always on this site': 'always', 'this only reads': 'onlyReads', no: 'refuse' };
function pickOf({ id, text, options = [] }, tell) {
    const buttons = options.map((label, i) => make('button', { onclick: () => tell({ kind: 'answer', id, choice: 'once', text: '', option: i + 1 }) }, label));
    const none = make('button', { onclick: () => tell({ kind: 'answer', id, choice: 'no', text: '' }) }, t('noneOfThese'));
    return make('section', { className: 'question', ariaLabel: t('needs_human') }, make('p', {}, text), make('div', { className: 'options', role: 'group', ariaLabel: text }, ...buttons), make('div', { className: 'row' }, none));
}
export function drawQuestions(questions, tell) {
    keepDrawn(part('questions'), questions, (question) => {
        const { id, kind, text, choices } = question;
        if (kind === 'pick')
            return pickOf(question, tell);
        const reply = make('input', { ariaLabel: t('reply'), placeholder: t('reply'), hidden: kind === 'consent' });
        const buttons = choices.map((choice) => make('button', { className: choice === 'once' ? 'primary' : '', onclick: () => tell({ kind: 'answer', id, choice, text: reply.value }) }, t(kind !== 'consent' && choice === 'once' ? 'goOn' : choiceNames[choice])));
        return make('section', { className: 'question', ariaLabel: t('needs_human') }, make('p', {}, text), reply, make('div', { className: 'row' }, ...buttons));
    });
}
