import { followLists } from './api.js';
import { h, live } from './dom.js';
import { runTable } from './history.js';
import { begin, boundsFields, boundsOf } from './jobs.js';
import { actions, button, card, dialog, field, form, heading, link, submit, valueOf } from './parts.js';
import { planDialog } from './plan.js';
import { questionCard } from './questions.js';
import { t } from './words.js';
const jobOf = (values) => ({ task: valueOf(values, 'task'), url: valueOf(values, 'url'), ...boundsOf(values) });
function signIn() {
    dialog(t('Sign in to a site'), t('Open'), (values) => begin({ sign_in: true, url: valueOf(values, 'url') }), field(t('Address'), h('input', { name: 'url', required: true, placeholder: 'mail.example.com' }), t('You get the page here, and errand keeps the login for its tasks.')));
}
export const home = (signal) => {
    const task = h('textarea', { name: 'task', rows: 3, required: true, 'aria-label': t('Task'), placeholder: t('Archive the newsletters, and tell me what is left'), 'data-focus': true });
    const composer = form((values) => begin(jobOf(values)), task, h('div', { class: 'bar' }, h('input', { name: 'url', 'aria-label': t('Start at'), placeholder: t('Start at an address (optional)') }), actions(button(t('Schedule…'), () => composer.reportValidity() && planDialog(jobOf(new FormData(composer)))), submit(t('Run')))), boundsFields());
    task.onkeydown = (event) => {
        if (event.key !== 'Enter' || event.shiftKey || event.isComposing)
            return;
        event.preventDefault();
        composer.requestSubmit();
    };
    const questions = h('div', { class: 'stack', 'aria-live': 'polite' });
    const showQuestions = live(questions, (q) => q.id, (q) => questionCard(q, true));
    const [recent, showRuns] = runTable();
    followLists(signal, { approvals: (list) => showQuestions(list.questions), runs: (list) => showRuns(list.runs.slice(0, 8)) });
    return [
        heading(t('What shall errand do?'), button(t('Sign in to a site'), signIn)), card(composer), questions,
        h('h2', {}, t('Lately'), h('a', { href: link('runs') }, t('All runs'))), recent,
    ];
};
