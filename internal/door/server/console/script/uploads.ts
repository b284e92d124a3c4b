// The files that the person brings for runs to upload. The service keeps a copy of each, since a browser tells no page where a file is.

import { call, pathOf, Refusal } from './api.js';
import { type Child, h } from './dom.js';
import { byFileNames, moment, size } from './format.js';
import { button, dialog, fileButton, reload, row, table } from './parts.js';
import type { Upload } from './shapes.js';
import { t } from './words.js';

/** The service's limit. It would cut a larger file off before the browser reads why. */
const largest = 100 << 20;

export async function upload(files: File[]): Promise<Upload[]> {
  const tooLarge = files.find((file) => file.size > largest);
  if (tooLarge) throw new Refusal(t('{0} is larger than 100 MB.', tooLarge.name));
  const kept: Upload[] = [];
  for (const file of files) kept.push(await call<Upload>('POST', `uploads?name=${encodeURIComponent(file.name)}`, file));
  return kept;
}

/** A field for a file, which is chosen, or typed as a path on the service's machine. */
export function fileControl(name: string, value: string | undefined, required: boolean): HTMLElement {
  const path = h('input', { type: 'hidden', name, value });
  const shown = h('input', { value: byFileNames(value ?? ''), required, autocomplete: 'off' });
  shown.oninput = () => (path.value = shown.value);
  const choose = async (file: File): Promise<void> => {
    shown.value = path.value = ''; // if this one fails, the earlier file must not go in its place
    shown.setCustomValidity(t('The file is still on its way.'));
    const [kept] = await upload([file]).finally(() => shown.setCustomValidity(''));
    shown.value = kept?.name ?? '';
    path.value = kept?.path ?? '';
    shown.dispatchEvent(new Event('change', { bubbles: true }));
  };
  return h('div', { class: 'bar' }, shown, path, fileButton(t('Choose a file…'), {}, choose));
}

/** Adds files to the words of a task. */
export const attachButton = (task: HTMLTextAreaElement): HTMLElement =>
  fileButton(t('Attach…'), { multiple: true }, async (...files) => {
    const paths = (await upload(files)).map(({ path }) => JSON.stringify(path));
    task.setRangeText(` ${paths.join(', ')} `, task.selectionStart, task.selectionEnd, 'end');
    task.focus();
  });

function uploadRow({ key, name, made, size: bytes }: Upload): HTMLElement {
  const remove = (): unknown => dialog(t('Remove {0}?', name), t('Remove'), () => call('DELETE', pathOf('uploads', key)).then(reload),
    h('p', {}, t('A workflow, schedule or row that names it stops until you choose a file again.')));
  const element = button(t('Remove'), remove, 'danger');
  element.ariaLabel = t('Remove {0}', name);
  return row(name, moment(made), size(bytes), element);
}

export async function uploadList(): Promise<Child> {
  const { uploads } = await call<{ uploads: Upload[] }>('GET', 'uploads');
  const columns = [t('Name'), t('Made'), t('Size'), t('Actions')];
  return uploads.length > 0 && [h('h2', {}, t('Your files for upload')), table(columns, h('tbody', {}, uploads.map(uploadRow)), 'list')];
}
