import { call, connection, followLists } from './api.js';
import { batchPage } from './batch.js';
import { data, tablePage } from './data.js';
import { fill, h } from './dom.js';
import { history as runs } from './history.js';
import { home } from './home.js';
import { actions, card, explain, field, form, heading, icon, link, submit, valueOf } from './parts.js';
import { permissions } from './permissions.js';
import { runPage } from './run.js';
import { schedules } from './schedules.js';
import { settings } from './settings.js';
import { spreadsheetPage } from './spreadsheet.js';
import { language, t } from './words.js';
import { workflowPage } from './workflow.js';
import { workflows } from './workflows.js';
const sections = [
    { path: '', title: 'Tasks', outline: 'M4 4h12v9H9l-4 3.5V13H4z', page: () => home },
    { path: 'runs', title: 'History', outline: 'M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM10 6v4l3 2', page: (rest = '') => (/^\d+$/.test(rest) ? runPage : runs) },
    { path: 'workflows', title: 'Workflows', outline: 'M3 3h6v5H3zM11 12h6v5h-6zM6 8v6.5h5', page: (name, part) => (part ? spreadsheetPage : name ? workflowPage : workflows) },
    { path: 'schedules', title: 'Schedules', outline: 'M3 5h14v12H3zM3 9h14M7 3v3M13 3v3', page: () => schedules },
    { path: 'data', title: 'Data', outline: 'M3 4h14v12H3zM3 8h14M3 12h14M8 4v12', page: (kind) => (kind === 'batches' ? batchPage : kind ? tablePage : data) },
    { path: 'permissions', title: 'Permissions', outline: 'M10 2.5l6 2.5v5c0 3.5-2.5 6-6 7.5C6.5 16 4 13.5 4 10V5z', page: () => permissions },
    { path: 'settings', title: 'Settings', outline: 'M3 6h14M3 14h14M7 3.5v5M13 11.5v5', page: () => settings },
];
const main = h('main', { tabindex: -1 });
const nav = h('nav');
const lost = h('p', { class: 'note bad lost', role: 'alert' });
const asking = h('span', { class: 'count' });
let leaving = new AbortController();
let locked = false;
let presented = '';
function frame(path) {
    document.documentElement.lang = language() === 'zh' ? 'zh-CN' : 'en';
    document.documentElement.dataset.theme = localStorage.getItem('theme') ?? '';
    fill(nav, h('div', { class: 'brand' }, h('img', { src: 'icon.svg', alt: '' }), 'errand'), !locked && sections.map((s) => h('a', { href: link(s.path), 'aria-current': s.path === path && 'page' }, icon(s.outline), h('span', {}, t(s.title)), s.path === '' && asking)));
}
function present(content) {
    const focused = location.hash === presented && document.activeElement?.getAttribute('data-keep');
    presented = location.hash;
    fill(main, content);
    document.title = `${main.querySelector('h1')?.textContent ?? ''} · errand`;
    const again = focused ? main.querySelector(`[data-keep="${CSS.escape(focused)}"]`) : null;
    (again ?? main.querySelector('[data-focus]') ?? main).focus({ preventScroll: true });
}
function askForToken() {
    if (locked)
        return;
    locked = true;
    leaving.abort();
    frame('');
    const unlock = async (values) => {
        localStorage.setItem('token', valueOf(values, 'token').replace(/[^ -~]/g, '').trim());
        await call('GET', 'approvals');
        await show();
    };
    present(h('div', { class: 'narrow stack' }, heading(t('Unlock the console')), card(form(unlock, field(t('Token'), h('input', { name: 'token', type: 'password', required: true, 'data-focus': true }), t('The command “errand service token” prints it.')), actions(submit(t('Unlock')))))));
}
async function show() {
    const token = new URLSearchParams(location.hash.slice(1)).get('token');
    if (token !== null) {
        localStorage.setItem('token', token);
        history.replaceState(null, '', link());
    }
    leaving.abort();
    const { signal } = (leaving = new AbortController());
    const [, path = '', ...parts] = location.hash.split('/');
    locked = false;
    frame(path);
    for (const open of document.querySelectorAll('dialog'))
        open.close();
    followLists(signal, { approvals: ({ questions }) => fill(asking, questions.length > 0 && String(questions.length)) });
    let content;
    try {
        const rest = parts.map(decodeURIComponent);
        content = await (sections.find((s) => s.path === path)?.page(...rest) ?? home)(signal, ...rest);
    }
    catch (error) {
        content = [heading(t('That cannot be shown')), h('p', { class: 'note bad' }, explain(error))];
    }
    if (!signal.aborted)
        present(content);
}
connection.addEventListener('refused', askForToken);
connection.addEventListener('lost', () => fill(lost, t('The service does not answer.')));
connection.addEventListener('found', () => fill(lost));
addEventListener('hashchange', () => void show());
fill(document.body, nav, main, h('div', { id: 'toasts', 'aria-live': 'polite' }, lost));
void show();
