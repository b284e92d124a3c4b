import { call, followLists } from './api.js';
import { fill, h } from './dom.js';
import { count } from './format.js';
import { installationView, installBrowser, installModel } from './installing.js';
import { actions, button, card, field, form, heading, reload, select, submit, toast, valueOf } from './parts.js';
import { language, t } from './words.js';
function preference(name, options, chosen) {
    const element = select(name, options, chosen);
    element.toggleAttribute('data-focus', sessionStorage.getItem('changed') === name);
    element.onchange = () => {
        localStorage.setItem(name, element.value);
        sessionStorage.setItem('changed', name);
        reload();
    };
    return element;
}
function installedModels() {
    const list = h('datalist', { id: 'models' });
    call('GET', 'setup/models').then(({ models }) => fill(list, models.map((name) => h('option', { value: `ollama:${name}` }))), () => fill(list));
    return list;
}
export const settings = async (signal) => {
    const [installing, installation] = installationView();
    followLists(signal, { installation });
    const now = await call('GET', 'settings/model');
    const verdict = h('p', { class: 'note good', role: 'status' });
    const save = async (values) => {
        fill(verdict);
        await call('PUT', 'settings/model', { model: valueOf(values, 'model'), url: valueOf(values, 'url'), key: valueOf(values, 'key'), context: Number(valueOf(values, 'context')) });
        toast(t('Saved.'));
        const trial = await call('POST', 'settings/model/trial');
        fill(verdict, t('{0} is ready, with a context of {1} tokens.', trial.model, count(trial.context)));
    };
    const page = [heading(t('Settings'), button(t('Install a browser'), installBrowser)), installing, h('div', { class: 'beside even' }, card(h('h2', {}, t('Model')), form(save, field(t('Model'), h('input', { name: 'model', value: now.model, list: 'models', placeholder: 'ollama:NAME, openai:NAME' }), t('Leave it empty for the one that errand set up.')), field(t('Its server'), h('input', { name: 'url', value: now.url, placeholder: 'http://127.0.0.1:11434' }), t('A server elsewhere is sent the text of your pages.')), h('div', { class: 'pair' }, field(t('Key'), h('input', { name: 'key', type: 'password', autocomplete: 'off', placeholder: now.has_key && t('one is stored') })), field(t('Context, in tokens'), h('input', { name: 'context', type: 'number', min: 0, value: now.context || undefined }))), actions(submit(t('Save and try it')), button(t('Install a model'), async () => installModel(await call('GET', 'setup')))), verdict, installedModels())), card(h('h2', {}, t('This console')), field('Language · 语言', preference('language', [['en', 'English'], ['zh', '中文']], language())), field(t('Appearance'), preference('theme', [['', t('As the system')], ['light', t('Light')], ['dark', t('Dark')]], localStorage.getItem('theme') ?? ''))))];
    sessionStorage.removeItem('changed');
    return page;
};
