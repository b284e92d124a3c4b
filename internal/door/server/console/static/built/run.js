import { call, follow } from './api.js';
import { fill, h, live } from './dom.js';
import { count, lastPart, moment, span } from './format.js';
import { hasEnded } from './history.js';
import { teach } from './jobs.js';
import { outcome } from './outcome.js';
import { actions, badge, button, card, facts, fold, form, go, heading, link, reload, runBadges, submit, toast } from './parts.js';
import { questionCard } from './questions.js';
import { stepItem } from './runsteps.js';
import { Screen } from './screen.js';
import { runTitle } from './sentences.js';
import { undoDialog } from './undo.js';
import { t } from './words.js';
import { saveDialog } from './workflow.js';
function summary(run, { job, report }) {
    const workflow = report?.workflow ?? job?.workflow;
    const batch = /, row \d+ of batch (\d+)$/.exec(run.task)?.[1];
    return facts([t('Status'), [runBadges(run), report?.verified && badge('done', t('Verified'))]], [t('Begun'), moment(run.started)], [t('Time'), hasEnded(run) && span(run.seconds)], [t('Model'), run.model_calls > 0 && fold(run.model, h('small', {}, t('Tokens: {0} read, {1} written', count(run.prompt_tokens), count(run.output_tokens))))], [t('Workflow'), workflow && h('a', { href: link('workflows', workflow) }, workflow)], [t('From'), batch && h('a', { href: link('data', 'batches', batch) }, t('Batch {0}', batch))], [t('Schedule'), run.schedule && h('a', { href: link('schedules') }, run.schedule)]);
}
function toolsAtWork(run, job) {
    const takeOver = [t('Take over'), () => call('POST', `runs/${run.run}/takeover`).then(() => toast(t('The page is yours before the next step.')))];
    const stop = [t('Stop'), () => call('POST', `runs/${run.run}/cancel`), 'danger'];
    return run.status === 'running' && !run.waiting && !job.record && !job.sign_in ? [takeOver, stop] : [stop];
}
function toolsAfterFailure(run, job) {
    const retry = (label, happened) => [label, () => call('POST', `runs/${run.run}/retry`, { happened }).then(reload)];
    if (job.record)
        return [[t('Teach a chore'), teach]];
    if (job.undo)
        return [[t('Try again'), () => undoDialog(job.undo?.run ?? 0)]];
    return run.error.includes('--did-not-happen') ? [retry(t('It happened: go on'), true), retry(t('It did not: do it'), false)] : [retry(t('Try again'))];
}
function toolsWhenDone(run, { job = {}, report }) {
    const isLesson = (run.model_calls > 0 && !report?.workflow) || run.task.startsWith('workflow recording at ');
    if (isLesson)
        return [[t('Save as a workflow'), () => saveDialog(run.run), 'primary']];
    if (job.sign_in)
        return [[t('Teach a chore'), teach, 'primary']];
    return job.rehearse ? [[t('Back to the workflow'), () => go('workflows', job.workflow ?? ''), 'primary']] : [];
}
function tools(run, known) {
    const { job, hasWritten } = known;
    if (!hasEnded(run))
        return job ? toolsAtWork(run, job) : [];
    const undo = hasWritten && !job?.undo ? [[t('Undo…'), () => undoDialog(run.run)]] : [];
    if (run.status === 'done')
        return [...undo, ...toolsWhenDone(run, known)];
    return [...undo, ...(job ? toolsAfterFailure(run, job) : [])];
}
function correctionForm(run) {
    const text = h('input', { name: 'text', required: true, 'aria-label': t('Correction'), placeholder: t('Tell it something while it works') });
    return form(async () => {
        await call('POST', `runs/${run}/corrections`, { text: text.value });
        text.value = '';
        toast(t('It will hear that before its next step.'));
    }, h('div', { class: 'bar' }, text, submit(t('Send'))));
}
export const runPage = async (signal, number = '') => {
    const first = await call('GET', `runs/${number}`);
    const known = { job: first.job, hasWritten: false };
    const screen = new Screen(first.run, signal);
    const [toolbar, overview, result, questions] = [actions(), h('div'), h('div', { class: 'stack', 'aria-live': 'polite' }), h('div', { class: 'stack', 'aria-live': 'polite' })];
    const steps = h('ol', { class: 'steps', 'aria-label': t('Steps'), tabindex: 0 });
    const correction = correctionForm(first.run);
    correction.hidden = true;
    const showTools = live(toolbar, ([label]) => label, (tool) => button(...tool));
    const isPicking = (q) => q.kind === 'hand-over' && first.job?.pick !== undefined;
    const showQuestions = live(questions, (q) => q.id, (q) => questionCard(q, false, isPicking(q)));
    const working = h('div', { hidden: true }, badge('running', t('Working on the next step')));
    const showRun = (run) => {
        fill(overview, summary(run, known));
        showTools(tools(run, known));
    };
    const showEnd = async (report) => {
        const run = await call('GET', `runs/${first.run}`);
        known.report = report;
        showRun(run);
        fill(result, await outcome(run, report));
        if (first.job?.record && !hasEnded(first) && run.status === 'done' && !signal.aborted)
            saveDialog(run.run);
    };
    let lastPicture;
    void follow(`runs/${first.run}/events`, signal, {
        open: () => fill(steps),
        step: (step) => {
            const atEnd = steps.scrollTop + steps.clientHeight > steps.scrollHeight - 40;
            lastPicture = step.pictures?.at(-1) ?? lastPicture;
            known.hasWritten ||= step.writes?.some(({ outcome: came }) => came !== 'withheld' && came !== 'rejected') === true;
            steps.append(stepItem(first.run, step));
            if (atEnd)
                steps.scrollTop = steps.scrollHeight;
        },
        state: ({ run, questions: open }) => {
            showQuestions(open);
            showRun({ ...run, waiting: open.length > 0 });
            correction.hidden = run.status !== 'running' || (first.job !== undefined && !first.job.task);
            working.hidden = run.status !== 'running' || open.length > 0;
            const handOver = open.find((q) => q.kind === 'hand-over' || q.kind === 'query');
            const picked = handOver && isPicking(handOver) ? () => call('POST', `approvals/${handOver.id}`, { choice: 'once' }) : undefined;
            if (run.status === 'running' && first.job !== undefined)
                screen.watch(handOver !== undefined, picked);
            else
                screen.show(lastPart(run.screenshot) || lastPicture, t(run.status === 'queued' ? 'Queued' : 'The last picture'));
            if (open.some((q) => q.kind === 'consent'))
                screen.standIn(lastPicture);
        },
        end: (report) => void showEnd(report),
    });
    return [heading(runTitle(first), toolbar), overview, questions, result, h('div', { class: 'beside run' }, card(h('h2', {}, t('Steps')), steps, working, correction), screen.element)];
};
