// The settings page. Each change is saved as it is made.

import { make, part, t, translate } from './dom.js';
import { drawModels } from './model/chooser.js';
import { type Preferences, prefer, preferences } from './settings.js';

const reach: Record<string, chrome.runtime.ManifestPermission[]> = { bookmarks: ['bookmarks'], history: ['history'], downloads: ['downloads'], clipboard: ['clipboardRead', 'clipboardWrite'] };

async function save(change: Partial<Preferences>): Promise<void> {
  await prefer(change);
  part('saved').textContent = t('saved');
}

async function drawDisabled(): Promise<void> {
  const { disabled } = await preferences();
  part('sites').hidden = disabled.length === 0;
  part('disabled').replaceChildren(...disabled.map((origin) =>
    make('li', { className: 'row' }, origin, make('button', { onclick: () => save({ disabled: disabled.filter((other) => other !== origin) }) }, t('enable')))));
}

async function permissionBox(name: string, permissions: chrome.runtime.ManifestPermission[]): Promise<HTMLElement> {
  const box = make('input', { type: 'checkbox', checked: await chrome.permissions.contains({ permissions }) });
  box.onchange = async () => {
    box.checked = box.checked ? await chrome.permissions.request({ permissions }) : !await chrome.permissions.remove({ permissions });
  };
  return make('label', { className: 'row' }, box, t(name));
}

type Field = HTMLInputElement & { name: Exclude<keyof Preferences, 'disabled'> };
const fields = document.querySelectorAll<Field>('[name]');

async function drawFields(): Promise<void> {
  const known = await preferences();
  for (const field of fields) {
    if (field.type === 'checkbox') field.checked = known[field.name] === true;
    else if (field !== document.activeElement) field.value = String(known[field.name] || '');
  }
  await drawDisabled();
}

async function change(field: Field): Promise<void> {
  if (!field.reportValidity()) return;
  await save({ [field.name]: field.type === 'checkbox' ? field.checked : field.type === 'number' ? Number(field.value) : field.value.trim() });
  // The runtime remembers what a mirror has said for as long as the page lasts.
  if (field.name === 'mirror') location.reload();
  else if ((field.name === 'model' || field.name === 'device') && !document.querySelector('progress')) await drawModels();
}

translate();
for (const field of fields) field.onchange = () => change(field);
part('origin').textContent = `OLLAMA_ORIGINS=${location.origin}`;
part('shortcut').onclick = () => chrome.tabs.create({ url: 'chrome://extensions/shortcuts' });
chrome.storage.local.onChanged.addListener(() => void drawFields());
await Promise.all([drawFields(), drawModels()]);
part('reach').append(...await Promise.all(Object.entries(reach).map(([name, permissions]) => permissionBox(name, permissions))));
