// The forms for a schedule and a watch, whether new or not.

import { call, pathOf } from './api.js';
import { type Child, fill, h } from './dom.js';
import { boundsFields, boundsOf, paramFields, paramsOf } from './jobs.js';
import { dialog, field, fold, go, select, valueOf } from './parts.js';
import { jobTitle } from './sentences.js';
import type { Job, Schedule, When, Workflow } from './shapes.js';
import { WhenFields } from './when.js';
import { t } from './words.js';

/** The fields that say what a schedule does, and the job that they stand for. */
interface JobPart {
  fields: Child;
  read: (values: FormData) => Job;
}

function scheduleDialog(title: string, job: JobPart, first: When, old?: Schedule): void {
  const when = new WhenFields(first, old?.next);
  const zone = h('input', { name: 'zone', value: old ? first.zone : Intl.DateTimeFormat().resolvedOptions().timeZone });
  zone.onchange = () => when.preview();
  const save = async (values: FormData): Promise<void> => {
    const notify = { ...old?.notify, on: valueOf(values, 'on'), webhooks: valueOf(values, 'webhooks').split(/\s+/).filter(Boolean) };
    const schedule = { name: valueOf(values, 'name').trim(), job: job.read(values), when: when.read(values), notify };
    await (old ? call('PUT', pathOf('schedules', old.name), schedule) : call('POST', 'schedules', schedule));
    go('schedules');
  };
  const occasions: [string, string][] = [['changes', t('of changes and failures')], ['failures', t('only of failures')], ['always', t('always')], ['never', t('never')]];
  dialog(title, t(old ? 'Save' : 'Add'), save, job.fields, when.element,
    field(t('Tell me'), select('on', occasions, old?.notify?.on)),
    fold(t('More'), h('div', { class: 'pair' },
      !old && field(t('Name'), h('input', { name: 'name' })),
      field(t('Time zone'), zone),
      field(t('A missed time'), select('missed', [['run', t('runs once')], ['skip', t('is skipped')]], first.missed)),
      field(t('Webhook'), h('input', { name: 'webhooks', value: old?.notify?.webhooks?.join(' '), placeholder: 'https://' })))));
}

const everyMorning: When = { cron: '0 8 * * *' };

function taskPart(job: Job): JobPart {
  return {
    fields: [
      field(t('Task'), h('textarea', { name: 'task', rows: 2, required: true }, job.task)),
      field(t('Start at'), h('input', { name: 'url', value: job.url, placeholder: 'https://' })), boundsFields(job),
    ],
    read: (values) => ({ ...job, task: valueOf(values, 'task'), url: valueOf(values, 'url'), ...boundsOf(values) }),
  };
}

function workflowPart(workflow: Workflow, job: Job): JobPart {
  return {
    fields: [paramFields(workflow, job.params), boundsFields(job)],
    read: (values) => ({ ...job, workflow: workflow.name, params: paramsOf(workflow, values, job.params), ...boundsOf(values) }),
  };
}

function watchPart(job: Job): JobPart {
  const { url, kind, target, when } = job.watch ?? {};
  const read = (values: FormData): Job => {
    const chosen = valueOf(values, 'kind');
    const watch = { url: valueOf(values, 'url'), kind: chosen === 'text' && kind !== 'text' ? undefined : chosen, target: valueOf(values, 'target'), when: valueOf(values, 'rule') };
    return { ...job, watch: { ...job.watch, ...watch } };
  };
  return { read, fields: [
    field(t('Address'), h('input', { name: 'url', value: url, required: true, placeholder: 'https://' })),
    h('div', { class: 'pair' },
      field(t('What'), select('kind', [['text', t('Its text')], ['table', t('Its table')], ['screenshot', t('How it looks')]], kind)),
      field(t('Only this part (CSS)'), h('input', { name: 'target', value: target, placeholder: '.price' }))),
    field(t('Only if'), h('input', { name: 'rule', value: when, placeholder: 'value < 80' })),
  ] };
}

const fixedPart = (job: Job, title?: string): JobPart => ({ fields: h('p', { class: 'lead text' }, title), read: () => job });
const soundWorkflows = async (): Promise<Workflow[]> => (await call<{ workflows: Workflow[] }>('GET', 'workflows')).workflows.filter((w) => !w.error);

export function planDialog(job: Job): void {
  scheduleDialog(t('New schedule'), fixedPart(job, job.task ?? job.workflow), everyMorning);
}

export async function newSchedule(): Promise<void> {
  const known = await soundWorkflows();
  const what = select('workflow', [['', t('A task in plain words')], ...known.map((w): [string, string] => [w.name, w.name])]);
  let part = taskPart({});
  const slot = h('div', { class: 'stack' }, part.fields);
  what.onchange = () => {
    const workflow = known.find((w) => w.name === what.value);
    part = workflow ? workflowPart(workflow, {}) : taskPart({});
    fill(slot, part.fields);
  };
  scheduleDialog(t('New schedule'), { fields: [field(t('What'), what), slot], read: (values) => part.read(values) }, everyMorning);
}

export function newWatch(): void {
  scheduleDialog(t('Watch a page'), watchPart({}), { every: '1h' });
}

async function partOf({ job, title }: Schedule): Promise<JobPart> {
  if (job.watch) return watchPart(job);
  if (job.task) return taskPart(job);
  const workflow = (await soundWorkflows()).find((w) => w.name === job.workflow);
  return workflow && !job.for_each ? workflowPart(workflow, job) : fixedPart(job, jobTitle(title));
}

export async function editSchedule(schedule: Schedule): Promise<void> {
  scheduleDialog(schedule.name, await partOf(schedule), schedule.when, schedule);
}
