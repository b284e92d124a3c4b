import { make, part, t, translate } from './dom.js';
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
translate();
const known = await preferences();
for (const field of document.querySelectorAll('input[name]')) {
    const value = known[field.name];
    if (typeof value === 'boolean')
        field.checked = value;
    else
        field.value = String(value || '');
    field.onchange = () => field.reportValidity() && save({ [field.name]: typeof value === 'boolean' ? field.checked : typeof value === 'number' ? Number(field.value) : field.value.trim() });
}
part('shortcut').onclick = () => chrome.tabs.create({ url: 'chrome://extensions/shortcuts' });
part('reach').append(...await Promise.all(Object.entries(reach).map(([name, permissions]) => permissionBox(name, permissions))));
chrome.storage.local.onChanged.addListener(() => void drawDisabled());
await drawDisabled();
