// The page of one workflow.

import { call, offerFile, pathOf } from './api.js';
import { callAskingFirst } from './confirm.js';
import { type Child, h } from './dom.js';
import { begin, boundsFields, boundsOf, paramFields, paramsOf } from './jobs.js';
import { actions, button, card, dialog, facts, form, go, heading, note, type Page, plain, reload, submit, valueOf } from './parts.js';
import { planDialog } from './plan.js';
import { listSecrets, secretDialog } from './secrets.js';
import { effectNames, readable } from './sentences.js';
import type { Job, Workflow, WorkflowDetail } from './shapes.js';
import { revisions, sourceFold } from './source.js';
import { dropZone } from './spreadsheet.js';
import { stepList } from './steps.js';
import { t } from './words.js';
import { nameField, standing } from './workflows.js';

/** What errand said when it saved a run, until the workflow's page has shown that. */
let learned: string[] = [];

export function saveDialog(run: number): void {
  const save = async (values: FormData): Promise<void> => {
    const name = valueOf(values, 'name').trim();
    learned = (await callAskingFirst<{ notes: string[] }>('POST', pathOf('runs', run, 'save'), { name })).notes;
    go('workflows', name);
  };
  dialog(t('Save as a workflow'), t('Save'), save, nameField(),
    h('p', { class: 'lead' }, t('errand first rehearses it, with nothing sent. That can take half a minute.')));
}

/** The page itself shows the steps, the parameters and whether it asks. */
function learnedNotes(): Child {
  const told = learned.filter((line) => !/^(Saved |Its parameters|Each run must|It asks before|It replaces)/.test(line));
  learned = [];
  const toneOf = (line: string): 'good' | 'needs_human' => (/^(Note|Warning|It is not)/.test(line) ? 'needs_human' : 'good');
  return told.map((line) => note(toneOf(line), plain(line)));
}

function runForm(workflow: Workflow): HTMLElement {
  const jobOf = (values: FormData): Job => ({ workflow: workflow.name, params: paramsOf(workflow, values), ...boundsOf(values) });
  const withJob = (use: (job: Job) => unknown) => (): unknown => element.reportValidity() && use(jobOf(new FormData(element)));
  const element: HTMLFormElement = form((values) => begin(jobOf(values)), paramFields(workflow), boundsFields(),
    actions(submit(t('Run')), button(t('Rehearse'), withJob((job) => begin({ ...job, rehearse: true }))), button(t('Schedule…'), withJob(planDialog))));
  return card(h('h2', {}, t('Run it')), element, workflow.params && dropZone(workflow));
}

function management(w: WorkflowDetail): Child {
  const named = (title: string, what: string, suggested: string) => (): unknown => dialog(title, t('Save'), async (values) => {
    const name = valueOf(values, 'name').trim();
    await callAskingFirst('POST', pathOf('workflows', w.name, what), { name });
    go('workflows', name);
  }, nameField(suggested));
  const remove = (): unknown => dialog(t('Remove {0}?', w.name), t('Remove'), () => callAskingFirst('DELETE', pathOf('workflows', w.name)).then(() => go('workflows')),
    h('p', {}, t('Its runs stay in the history.')));
  const name = w.name.split('/').pop() ?? '';
  return [
    w.origin === 'own' && w.steps && button(t('Rename'), named(t('Rename'), 'rename', name)),
    w.steps && button(t('Copy'), named(t('Copy'), 'copy', `${name}-2`)),
    button(t('Export'), () => offerFile(new Blob([w.source]), `${name}.yaml`)),
    w.origin === 'own' && button(t('Remove'), remove, 'danger'),
  ];
}

function approval(w: Workflow): Child {
  const change = (): Promise<unknown> => call('POST', pathOf('workflows', w.name, 'approval'), { approved: !w.approved }).then(reload);
  const element = button(t(w.approved ? 'Withdraw approval' : 'Approve its effects'), change);
  element.dataset.keep = 'approval';
  return !w.error && (w.effects ?? w.origin === 'shared') && element;
}

async function missingSecrets(w: WorkflowDetail): Promise<Child> {
  const known = w.secrets ? await listSecrets() : [];
  return w.secrets?.filter((name) => !known.some((secret) => secret.name === name)).map((name) => h('div', { class: 'spread note needs_human' },
    t('It needs the secret {0} whenever the site asks you to sign in.', name), button(t('Add a secret'), () => secretDialog(name, w.sites?.join(', ')))));
}

export const workflowPage: Page = async (_, name = '') => {
  const w = await call<WorkflowDetail>('GET', pathOf('workflows', name));
  return [
    heading(w.name, management(w)), w.description && h('p', { class: 'lead' }, readable(w.description)),
    h('div', { class: 'spread' },
      facts([t('Status'), standing(w)], [t('Sites'), w.sites?.join(', ')], [t('Effects'), effectNames(w.effects)], [t('Secrets'), w.secrets?.join(', ')]), approval(w)),
    w.error && note('bad', plain(w.error)), learnedNotes(), await missingSecrets(w),
    h('div', { class: 'beside' }, !w.error && runForm(w), card(h('h2', {}, t('Steps')), stepList(w), sourceFold(w))),
    revisions(w),
  ];
};
