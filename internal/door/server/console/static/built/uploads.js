import { call, pathOf, Refusal } from './api.js';
import { h } from './dom.js';
import { byFileNames, moment, size } from './format.js';
import { button, dialog, fileButton, reload, row, table } from './parts.js';
import { t } from './words.js';
const largest = 100 << 20;
export async function upload(files) {
    const tooLarge = files.find((file) => file.size > largest);
    if (tooLarge)
        throw new Refusal(t('{0} is larger than 100 MB.', tooLarge.name));
    const kept = [];
    for (const file of files)
        kept.push(await call('POST', `uploads?name=${encodeURIComponent(file.name)}`, file));
    return kept;
}
export function fileControl(name, value, required) {
    const path = h('input', { type: 'hidden', name, value });
    const shown = h('input', { value: byFileNames(value ?? ''), required, autocomplete: 'off' });
    shown.oninput = () => (path.value = shown.value);
    const choose = async (file) => {
        shown.value = path.value = '';
        shown.setCustomValidity(t('The file is still on its way.'));
        const [kept] = await upload([file]).finally(() => shown.setCustomValidity(''));
        shown.value = kept?.name ?? '';
        path.value = kept?.path ?? '';
        shown.dispatchEvent(new Event('change', { bubbles: true }));
    };
    return h('div', { class: 'bar' }, shown, path, fileButton(t('Choose a file…'), {}, choose));
}
export const attachButton = (task) => fileButton(t('Attach…'), { multiple: true }, async (...files) => {
    const paths = (await upload(files)).map(({ path }) => JSON.stringify(path));
    task.setRangeText(` ${paths.join(', ')} `, task.selectionStart, task.selectionEnd, 'end');
    task.focus();
});
function uploadRow({ key, name, made, size: bytes }) {
    const remove = () => dialog(t('Remove {0}?', name), t('Remove'), () => call('DELETE', pathOf('uploads', key)).then(reload), h('p', {}, t('A workflow, schedule or row that names it stops until you choose a file again.')));
    const element = button(t('Remove'), remove, 'danger');
    element.ariaLabel = t('Remove {0}', name);
    return row(name, moment(made), size(bytes), element);
}
export async function uploadList() {
    const { uploads } = await call('GET', 'uploads');
    const columns = [t('Name'), t('Made'), t('Size'), t('Actions')];
    return uploads.length > 0 && [h('h2', {}, t('Your files for upload')), table(columns, h('tbody', {}, uploads.map(uploadRow)), 'list')];
}
