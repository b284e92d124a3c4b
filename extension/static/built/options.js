import { make, part, t, translate } from './dom.js';
import { drawModels } from './model/chooser.js';
import { prefer, preferences } from './settings.js';
const reach = { bookmarks: ['bookmarks'], history: ['history'], downloads: ['downloads'], clipboard: ['clipboardRead', 'clipboardWrite'] };
async function save(change) {
    await prefer(change);
    part('saved').textContent = t('saved');
}
async function drawDisabled() {
    const { disabled } = await preferences();
    part('sites').hidden = disabled.length === 0;
    part('disabled').replaceChildren(...disabled.map((origin) => make('li', { className: 'row' }, origin, make('button', { onclick: () => save({ disabled: disabled.filter((other) => other !== origin) }) }, t('enable')))));
}
async function permissionBox(name, permissions) {
    const box = make('input', { type: 'checkbox', checked: await chrome.permissions.contains({ permissions }) });
    box.onchange = async () => {
        box.checked = box.checked ? await chrome.permissions.request({ permissions }) : !await chrome.permissions.remove({ permissions });
    };
    return make('label', { className: 'row' }, box, t(name));
}
const fields = document.querySelectorAll('[name]');
async function drawFields() {
    const known = await preferences();
    for (const field of fields) {
        if (field.type === 'checkbox')
            field.checked = known[field.name] === true;
        else if (field !== document.activeElement)
            field.value = String(known[field.name] || '');
    }
    await drawDisabled();
}
async function change(field) {
    if (!field.reportValidity())
        return;
    await save({ [field.name]: field.type === 'checkbox' ? field.checked : field.type === 'number' ? Number(field.value) : field.value.trim() });
    if (field.name === 'mirror')
        location.reload();
    else if ((field.name === 'model' || field.name === 'device') && !document.querySelector('progress'))
        await drawModels();
}
translate();
for (const field of fields)
    field.onchange = () => change(field);
part('origin').textContent = `OLLAMA_ORIGINS=${location.origin}`;
part('shortcut').onclick = () => chrome.tabs.create({ url: 'chrome://extensions/shortcuts' });
chrome.storage.local.onChanged.addListener(() => void drawFields());
await Promise.all([drawFields(), drawModels()]);
part('reach').append(...await Promise.all(Object.entries(reach).map(([name, permissions]) => permissionBox(name, permissions))));
