import { call, pathOf } from './api.js';
import { h } from './dom.js';
import { actions, button, dialog, emptyRow, field, plain, reload, row, table, valueOf } from './parts.js';
import { t } from './words.js';
export const listSecrets = async () => (await call('GET', 'secrets')).secrets;
export function secretDialog(name = '', sites = '') {
    const keep = async (values) => {
        const given = { value: valueOf(values, 'value'), sites: valueOf(values, 'sites').split(/[\s,，]+/).filter(Boolean) };
        const chosen = valueOf(values, 'name');
        const isTaken = name === '' && (await listSecrets()).some((secret) => secret.name === chosen);
        const put = () => call('PUT', pathOf('secrets', chosen), given).then(reload);
        if (isTaken)
            dialog(t('Replace {0}?', chosen), t('Replace'), put, h('p', {}, t('A secret has that name already, and its value would be lost.')));
        else
            await put();
    };
    dialog(name || t('Add a secret'), t('Save'), keep, field(t('Name'), h('input', { name: 'name', value: name, required: true, pattern: '\\w{1,64}', readonly: name !== '', placeholder: 'SHOP_PASSWORD' }), t('Use letters, digits and _.')), field(t('Value'), h('input', { name: 'value', type: 'password', required: true, autocomplete: 'new-password', autofocus: name !== '' }), t('It goes into this computer’s keyring, and is never shown again.')), field(t('Sites'), h('input', { name: 'sites', value: sites, required: true, placeholder: 'shop.example.com' }), t('errand types it on these sites only.')));
}
function secretRow({ name, sites, source, in_keyring, error }) {
    const remove = () => dialog(t('Remove {0}?', name), t('Remove'), () => call('DELETE', pathOf('secrets', name)).then(reload), h('p', {}, t('Workflows that type it will stop at that step.')));
    const where = sites ?? t('the first site of each run');
    return row([name, h('small', {}, error ? plain(error) : where)], in_keyring ? actions(button(t('Replace'), () => secretDialog(name, sites)), button(t('Remove'), remove, 'danger')) : h('small', {}, t('From {0}', plain(source))));
}
export async function secretsPart() {
    const secrets = await listSecrets();
    const none = emptyRow(t('No secrets yet. A secret is a password that errand types without a model seeing it.'));
    return [
        h('div', { class: 'spread' }, h('h2', {}, t('Secrets')), button(t('Add a secret'), () => secretDialog())),
        table([t('Name'), t('Actions')], h('tbody', {}, secrets.length > 0 ? secrets.map(secretRow) : none), 'list'),
    ];
}
