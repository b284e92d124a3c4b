import { loadPicture, pathOf } from './api.js';
import { callAskingFirst } from './confirm.js';
import { fill, h } from './dom.js';
import { byFileNames } from './format.js';
import { begin, paramFields, paramsOf, textOf } from './jobs.js';
import { actions, badge, button, dialog, field, reload, select, valueOf } from './parts.js';
import { effectName, readable, sentence } from './sentences.js';
import { fileControl } from './uploads.js';
import { t } from './words.js';
async function edit(w, step, change) {
    await callAskingFirst('POST', pathOf('workflows', w.name, 'edits'), { step, base: w.base, ...change });
    reload();
}
const places = [
    [/^args\.url/, 'Address'], [/^args\.text/, 'The text to type'], [/^args\.value/, 'The choice'], [/^args\.paths/, 'The file'],
    [/^target\.row/, 'The row to look for'], [/^target\.name/, 'The label to look for'],
];
function placeName(place) {
    const words = places.find(([pattern]) => pattern.test(place))?.[1];
    return words ? t(words) : place.replace(/^args\./, '');
}
function parameterOf(w, template) {
    const name = /^‹([^‹›]*)›$/.exec(readable(template))?.[1];
    return name !== undefined && Object.hasOwn(w.params ?? {}, name) ? name : undefined;
}
function valueFields(w, { step }, { place, text }) {
    const parameter = parameterOf(w, text);
    const param = w.params?.[parameter ?? ''];
    const isFile = place.startsWith('args.paths');
    const suggested = (isFile ? 'file' : (step.target?.name ?? 'value')).toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '_').replace(/^_|_$/g, '');
    const fixedText = param ? textOf(param.default ?? param.example) : text;
    const fixed = isFile ? fileControl('text', fixedText, true) : h('textarea', { name: 'text', rows: fixedText?.includes('\n') ? 4 : 1 }, fixedText);
    const initial = isFile ? fileControl('text', textOf(param?.default), false) : h('input', { name: 'text', value: textOf(param?.default) });
    const ways = {
        fixed: field(t('Value'), fixed),
        asked: h('div', { class: 'pair' }, field(t('Call it'), h('input', { name: 'parameter', value: parameter ?? suggested, required: true }), t('A spreadsheet’s column of that name fills it.')), field(t('If none is given'), initial, t('Leave it empty to require one.'))),
    };
    const way = select('way', [['fixed', t('The same every time')], ['asked', t('Given at each run')]], param ? 'asked' : 'fixed');
    const slot = h('div', {}, ways[param ? 'asked' : 'fixed']);
    way.onchange = () => fill(slot, ways[way.value]);
    return [field(t('It is'), way), slot];
}
function changeDialog(w, numbered) {
    const { number, values, step } = numbered;
    const which = select('place', values.map(({ place, text }) => [place, `${placeName(place)}: ${readable(byFileNames(text)).slice(0, 60)}`]));
    const slot = h('div', { class: 'stack' });
    const show = () => fill(slot, values.filter(({ place }) => place === which.value).map((value) => valueFields(w, numbered, value)));
    which.onchange = show;
    show();
    const save = (given) => edit(w, number, { do: 'change', place: which.value, text: valueOf(given, 'text'), parameter: valueOf(given, 'parameter').trim() });
    dialog(t('Step {0}', number), t('Save'), save, h('p', { class: 'lead' }, sentence(step)), field(t('What'), which), slot);
}
export const examplesOf = (w) => Object.fromEntries(Object.entries(w.params ?? {}).map(([name, param]) => [name, param.default ?? param.example]));
function pickDialog(w, { number, step }) {
    dialog(t('Pick again'), t('Open'), (values) => begin({ workflow: w.name, rehearse: true, pick: number, params: paramsOf(w, values) }), h('p', { class: 'lead' }, sentence(step)), h('p', {}, t('errand rehearses the steps before this one and sends nothing. Then you click what the step is to use.')), paramFields(w, examplesOf(w)));
}
function tools(w, numbered) {
    const { number, step } = numbered;
    const tool = (name, label, action, kind = '') => {
        const element = button(label, action, kind);
        element.ariaLabel = t('{0}: step {1}', name, number);
        element.dataset.keep = `${label} ${JSON.stringify(step)}`;
        return element;
    };
    const remove = () => dialog(t('Remove step {0}?', number), t('Remove'), () => edit(w, number, { do: 'remove' }), h('p', {}, sentence(step)));
    return actions(numbered.values.length > 0 && tool(t('Change'), t('Change'), () => changeDialog(w, numbered)), step.target && tool(t('Pick again'), t('Pick again'), () => pickDialog(w, numbered)), !numbered.first && tool(t('Move up'), '↑', () => edit(w, number, { do: 'up' })), !numbered.last && tool(t('Move down'), '↓', () => edit(w, number, { do: 'down' })), !(numbered.first && numbered.last) && tool(t('Remove'), t('Remove'), remove, 'danger'));
}
function pictureOf(w, number) {
    const picture = h('img', { alt: t('What step {0} uses', number) });
    loadPicture(picture, pathOf('workflows', w.name, 'pictures', number)).catch(() => picture.remove());
    return picture;
}
function remarks({ step, instead }) {
    const said = [
        instead && t('Only if the step that holds it fails.'),
        step.if && t('Only when its condition holds.'),
        step.optional && t('The run goes on if this fails.'),
        step.note,
    ].filter(Boolean).join(' ');
    return said && h('small', {}, said);
}
export function stepList(w) {
    const item = (numbered) => {
        const { number, depth, step, picture } = numbered;
        const isWeighty = step.effect !== undefined && w.effects?.includes(step.effect);
        const element = h('li', {}, h('div', {}, h('p', {}, sentence(step), ' ', isWeighty && badge('needs_human', effectName(step.effect ?? ''))), remarks(numbered), w.origin === 'own' && tools(w, numbered)), picture && pictureOf(w, number));
        element.style.setProperty('--depth', String(depth));
        return element;
    };
    return h('ol', { class: 'steps written', 'aria-label': t('Steps') }, w.steps?.map(item));
}
