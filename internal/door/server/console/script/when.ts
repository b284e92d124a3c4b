// A schedule's times, as fields and in words.

import { call } from './api.js';
import { type Child, fill, h } from './dom.js';
import { moment } from './format.js';
import { checkbox, explain, field, select, valueOf } from './parts.js';
import { listOf } from './sentences.js';
import type { When } from './shapes.js';
import { language, t } from './words.js';

type Rhythm = 'daily' | 'every' | 'at' | 'cron';

/** From Monday on, by their numbers in a cron line. */
const week = [1, 2, 3, 4, 5, 6, 0];
const units = { m: 'minute', h: 'hour', d: 'day' } as const;

const dayName = (day: number): string => new Date(2030, 0, 6 + day).toLocaleDateString(language(), { weekday: 'short' });

/** Reads a cron line that names one time on some days of the week. */
function dailyOf(cron = ''): { clock: string; days: number[] } | undefined {
  const [, minute, hour, days] = /^(\d+) (\d+) \* \* (\*|[0-6](?:,[0-6])*)$/.exec(cron) ?? [];
  if (!minute || !hour || !days) return undefined;
  return { clock: `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`, days: days === '*' ? week : days.split(',').map(Number) };
}

function intervalOf(every = ''): { amount: number; unit: keyof typeof units } | undefined {
  const [, amount, unit] = /^(\d+)([mhd])$/.exec(every) ?? [];
  return amount ? { amount: Number(amount), unit: unit as keyof typeof units } : undefined;
}

/** Three or more days in a row are named by their ends. */
function daysInWords(days: number[]): string {
  const names = days.map(dayName);
  const isStretch = days.length > 2 && week.join().includes(days.join());
  return isStretch ? t('{0} to {1}', names[0] ?? '', names.at(-1) ?? '') : listOf(names);
}

export function inWords({ cron, every, zone }: When): string {
  const [daily, interval] = [dailyOf(cron), intervalOf(every)];
  if (interval) return t('Every {0}', interval.amount.toLocaleString(language(), { style: 'unit', unit: units[interval.unit], unitDisplay: 'long' }));
  if (every) return t('Every {0}', every);
  if (!cron) return t('Once');
  const days = daily && daily.days.length < week.length && t('{0} at {1}', daysInWords(daily.days), daily.clock);
  return [days || (daily ? t('Every day at {0}', daily.clock) : cron), zone].filter(Boolean).join(' · ');
}

function rhythmOf({ cron, every }: When): Rhythm {
  if (every) return 'every';
  if (cron) return dailyOf(cron) ? 'daily' : 'cron';
  return 'at';
}

function inputsOf(when: When): Record<Rhythm, Child> {
  const { clock, days } = dailyOf(when.cron) ?? { clock: '08:00', days: week };
  const { amount, unit } = intervalOf(when.every) ?? { amount: 1, unit: 'h' };
  const unitNames: [string, string][] = [['m', t('minutes')], ['h', t('hours')], ['d', t('days')]];
  return {
    daily: [
      field(t('Time of day'), h('input', { name: 'clock', type: 'time', value: clock, required: true })),
      h('fieldset', { class: 'whole' }, h('legend', {}, t('On these days')), week.map((day) => checkbox('day', String(day), dayName(day), days.includes(day)))),
    ],
    every: h('div', { class: 'pair' },
      field(t('Interval'), h('input', { name: 'amount', type: 'number', min: 1, value: amount, required: true })), field(t('Unit'), select('unit', unitNames, unit))),
    at: field(t('Date and time'), h('input', { name: 'at', type: 'datetime-local', value: when.at?.replace(' ', 'T'), required: true })),
    cron: field(t('Cron line'), h('input', { name: 'cron', value: when.cron, placeholder: '30 8 * * mon-fri', required: true })),
  };
}

function timesOf(values: FormData): When {
  const text = (name: string): string => valueOf(values, name).trim();
  const [hour, minute] = text('clock').split(':').map(Number);
  const days = values.getAll('day') as string[];
  const daily = days.length > 0 ? { cron: `${minute} ${hour} * * ${days.length === week.length ? '*' : days.join(',')}` } : {};
  return { daily, every: { every: text('amount') + text('unit') }, at: { at: text('at') }, cron: { cron: text('cron') } }[text('rhythm') as Rhythm];
}

/** Fields that show the times which they stand for. As long as nobody touches them, they give back what they were made of. */
export class WhenFields {
  private readonly coming = h('small', { role: 'status' });
  private readonly slot = h('div', { class: 'contents' });
  readonly element: HTMLElement;
  private isTouched = false;
  private asked = 0;

  constructor(private readonly first: When, private readonly next?: string[]) {
    const inputs = inputsOf(first);
    const names: [Rhythm, string][] = [['daily', t('At a time of day')], ['every', t('At intervals')], ['at', t('Once')], ['cron', t('By a cron line')]];
    const rhythm = select('rhythm', names, rhythmOf(first));
    this.element = h('div', { class: 'stack' }, h('div', { class: 'pair' }, field(t('When'), rhythm), fill(this.slot, inputs[rhythmOf(first)])), this.coming);
    this.element.oninput = (event) => {
      if (event.target === rhythm) fill(this.slot, inputs[rhythm.value as Rhythm]);
      this.isTouched = true;
      void this.preview();
    };
    setTimeout(() => void this.preview());
    if (next) this.slot.querySelector('[name=at]')?.removeAttribute('required');
  }

  read(values: FormData): When {
    const missed = valueOf(values, 'missed');
    return { ...(this.isTouched ? timesOf(values) : this.first), zone: valueOf(values, 'zone').trim(), missed: missed === (this.first.missed ?? 'run') ? this.first.missed : missed };
  }

  async preview(): Promise<void> {
    const form = this.element.closest('form');
    const asked = ++this.asked;
    if (!form) return;
    const wanted = this.next && !this.isTouched ? Promise.resolve({ times: this.next }) : call<{ times: string[] }>('POST', 'schedules/times', this.read(new FormData(form)));
    const told = await wanted.then(({ times }) => times.length > 0 && t('Next: {0}', times.map(moment).join(' · ')), explain);
    if (asked === this.asked) fill(this.coming, told);
  }
}
