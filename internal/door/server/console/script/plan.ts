// The forms for a new schedule and a new watch.

import { call } from './api.js';
import { type Child, fill, h } from './dom.js';
import { boundsFields, boundsOf, paramFields, paramsOf } from './jobs.js';
import { dialog, field, go, select, valueOf } from './parts.js';
import type { Job, Workflow } from './shapes.js';
import { t } from './words.js';

type Rhythm = 'daily' | 'every' | 'at' | 'cron';

function whenFields(first: Rhythm): Child {
  const inputs: Record<Rhythm, HTMLElement> = {
    daily: field(t('Time of day'), h('input', { name: 'when', type: 'time', value: '08:00', required: true })),
    every: field(t('Interval'), h('input', { name: 'when', value: '1h', placeholder: '30m, 12h, 7d', required: true })),
    at: field(t('Date and time'), h('input', { name: 'when', type: 'datetime-local', required: true })),
    cron: field(t('Cron line'), h('input', { name: 'when', placeholder: '30 8 * * mon-fri', required: true })),
  };
  const rhythm = select('rhythm', [['daily', t('Every day')], ['every', t('At intervals')], ['at', t('Once')], ['cron', t('By a cron line')]], first);
  const slot = h('div', {}, inputs[first]);
  rhythm.onchange = () => fill(slot, inputs[rhythm.value as Rhythm]);
  return [
    h('div', { class: 'pair' }, field(t('When'), rhythm), slot),
    field(t('Tell me'), select('on', [['changes', t('of changes and failures')], ['failures', t('only of failures')], ['always', t('always')], ['never', t('never')]])),
    h('details', {}, h('summary', {}, t('More')),
      h('div', { class: 'pair' },
        field(t('Name'), h('input', { name: 'name' })),
        field(t('Time zone'), h('input', { name: 'zone', value: Intl.DateTimeFormat().resolvedOptions().timeZone })),
        field(t('A missed time'), select('missed', [['run', t('runs once')], ['skip', t('is skipped')]])),
        field(t('Webhook'), h('input', { name: 'webhook', type: 'url', placeholder: 'https://' })))),
  ];
}

async function add(job: Job, values: FormData): Promise<void> {
  const text = (name: string): string => valueOf(values, name).trim();
  const [hour, minute] = text('when').split(':').map(Number);
  const times = text('rhythm') === 'daily' ? { cron: `${minute} ${hour} * * *` } : { [text('rhythm')]: text('when') };
  await call('POST', 'schedules', {
    name: text('name'), job, when: { ...times, zone: text('zone'), missed: text('missed') }, notify: { on: text('on'), webhooks: [text('webhook')].filter(Boolean) },
  });
  go('schedules');
}

export function planDialog(job: Job): void {
  dialog(t('New schedule'), t('Add'), (values) => add(job, values), h('p', { class: 'lead text' }, job.task ?? job.workflow), whenFields('daily'));
}

export async function newSchedule(): Promise<void> {
  const known = (await call<{ workflows: Workflow[] }>('GET', 'workflows')).workflows.filter((w) => !w.error);
  const what = select('workflow', [['', t('A task in plain words')], ...known.map((w): [string, string] => [w.name, w.name])]);
  const chosen = (): Workflow | undefined => known.find((w) => w.name === what.value);
  const taskFields = [field(t('Task'), h('textarea', { name: 'task', rows: 2, required: true })), field(t('Start at'), h('input', { name: 'url', placeholder: 'https://' }))];
  const slot = h('div', { class: 'stack' }, taskFields);
  what.onchange = () => {
    const workflow = chosen();
    fill(slot, workflow ? paramFields(workflow) : taskFields);
  };
  dialog(t('New schedule'), t('Add'), (values) => {
    const workflow = chosen();
    const job = workflow ? { workflow: workflow.name, params: paramsOf(workflow, values) } : { task: valueOf(values, 'task'), url: valueOf(values, 'url') };
    return add({ ...job, ...boundsOf(values) }, values);
  }, field(t('What'), what), slot, whenFields('daily'), boundsFields());
}

export function newWatch(): void {
  dialog(t('Watch a page'), t('Add'),
    (values) => add({ watch: { url: valueOf(values, 'url'), kind: valueOf(values, 'kind'), target: valueOf(values, 'target'), when: valueOf(values, 'rule') } }, values),
    field(t('Address'), h('input', { name: 'url', required: true, placeholder: 'https://' })),
    h('div', { class: 'pair' },
      field(t('What'), select('kind', [['text', t('Its text')], ['table', t('Its table')], ['screenshot', t('How it looks')]])),
      field(t('Only this part (CSS)'), h('input', { name: 'target', placeholder: '.price' }))),
    field(t('Only if'), h('input', { name: 'rule', placeholder: 'value < 80' })), whenFields('every'));
}
