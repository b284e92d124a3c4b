import { byFileNames } from './format.js';
import { language, t } from './words.js';
const effects = {
    send: 'send and post', delete: 'delete', file: 'upload files', leave: 'go to other sites',
    pay: 'pay', credentials: 'change passwords', script: 'run scripts', network: 'change requests',
};
export const effectName = (effect) => (effects[effect] ? t(effects[effect]) : effect);
export const listOf = (items) => new Intl.ListFormat(language()).format(items);
export const effectNames = (names = []) => listOf(names.map(effectName));
export const readable = (template) => template.replace(/\{\{\s*(?:\$env\['([^']*)'\]|([^{}]*?))\s*\}\}/g, (_, quoted, name) => {
    const secret = /^secret\.(\w+)$/.exec(name ?? '')?.[1];
    return `‹${secret === undefined ? (quoted ?? name) : t('the secret {0}', secret)}›`;
});
function textOf(value) {
    if (Array.isArray(value))
        return value.map(textOf).join(', ');
    return typeof value === 'string' ? readable(byFileNames(value)) : (JSON.stringify(value) ?? '');
}
const quoted = (value) => (/^‹[^‹›]*›$/.test(textOf(value)) ? textOf(value) : `“${textOf(value)}”`);
const roles = {
    button: 'the button', link: 'the link', checkbox: 'the box', radio: 'the option', tab: 'the tab',
    textbox: 'the field', searchbox: 'the search box', spinbutton: 'the field', combobox: 'the dropdown', list: 'the list',
};
function targetName(target) {
    if (!target)
        return t('the page');
    const label = target.name ?? target.name_contains;
    const kind = t(roles[target.role ?? ''] ?? 'the item');
    const near = target.after ?? target.column ?? target.within ?? target.near;
    const unnamed = near ? t('{0} beside {1}', kind, quoted(near)) : kind;
    const name = label ? quoted(label) : unnamed;
    const row = [...(target.row ?? []), ...(target.row_contains ?? [])];
    return row.length > 0 ? t('{0} in the row of {1}', name, listOf(row.map(quoted))) : name;
}
const tools = {
    navigate: ['Open {1}', 'url'],
    navigate_back: ['Go back'],
    click: ['Click {0}'],
    hover: ['Point at {0}'],
    drag: ['Drag {0}'],
    type: ['Type {1} into {0}', 'text'],
    set: ['Set {0} to {1}', 'value'],
    select_option: ['Choose {1} in {0}', 'values'],
    press_key: ['Press {1}', 'key'],
    fill_form: ['Fill in the form'],
    submit_form: ['Send the form'],
    file_upload: ['Upload {1}', 'paths'],
    handle_dialog: ['Answer the page’s dialog'],
    tabs: ['Go to another tab'],
    close: ['Close the page'],
    scroll: ['Scroll'],
    wait_for: ['Wait for the page'],
    snapshot: ['Look at the page'],
    read: ['Read the page'],
    find: ['Look for {1}', 'text', 'query'],
    extract: ['Collect the rows of a list'],
    each: ['Go through the rows of a list'],
    data: ['Work on the collected rows'],
    login: ['Sign in'],
    seek: ['Look for a row, page by page'],
    pick_day: ['Pick a day in {0}'],
    map: ['Look around the site'],
    capture: ['Save the page'],
    pdf_save: ['Save the page as a PDF'],
    take_screenshot: ['Take a picture of the page'],
    evaluate: ['Run a script in the page'],
    page_tools: ['List the page’s own tools'],
    page_call: ['Use the page’s own tool {1}', 'name'],
    done: ['Finish'],
};
function toolSentence(tool, { target, args = {} }) {
    const name = tool.replace(/^browser_/, '');
    const [words, ...names] = tools[name] ?? [];
    const value = names.map((one) => args[one]).find((given) => given !== undefined);
    if (!words || (names.length > 0 && value === undefined))
        return t('Use the tool “{0}”', name.replaceAll('_', ' '));
    const isTick = name === 'set' && /^(true|false)$/.test(textOf(value));
    if (isTick)
        return t(textOf(value) === 'true' ? 'Tick {0}' : 'Untick {0}', targetName(target));
    const said = t(words, targetName(target), quoted(value));
    return textOf(args.submit) === 'true' ? t('{0}, and press Enter', said) : said;
}
export function sentence(action) {
    if (action.tool)
        return toolSentence(action.tool, action);
    if (action.workflow)
        return t('Run the workflow {0}', action.workflow);
    if (action.each)
        return t('For each of {0}:', textOf(action.each));
    if (action.assert)
        return t('Check that the page is as expected');
    if (action.classify)
        return t('Ask the model {0}', quoted(action.classify));
    if (action.extract)
        return t('Copy {0} from the page', listOf(Object.keys(action.extract).map(quoted)));
    if (action.write)
        return t('Have the model write {0}', quoted(action.write));
    return t(action.sign_in ? 'Sign in, if the site asks:' : 'Do these together:');
}
const titles = [
    [/^workflow recording at (\S+)$/, 'Teaching a chore at {0}'],
    [/^workflow (\S+), rehearsed$/, 'A rehearsal of {0}'],
    [/^workflow (\S+), picking for step (\d+)$/, 'Picking for step {1} of {0}'],
    [/^workflow (\S+), row (\d+) of batch (\d+)$/, '{0}, row {1} of batch {2}'],
    [/^workflow (\S+)$/, 'The workflow {0}'],
    [/^sign in at (https?:\S+)$/, 'Signing in at {0}'],
    [/^watch (https?:\S+)$/, 'Watching {0}'],
    [/^undo run (\d+)$/, 'Undoing run {0}'],
];
export function jobTitle(task) {
    for (const [pattern, words] of titles) {
        const found = pattern.exec(task);
        if (found)
            return t(words, ...found.slice(1));
    }
    return byFileNames(task);
}
export const runTitle = (run) => jobTitle(run.task) || t('Run {0}', run.run);
