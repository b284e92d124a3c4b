// The conversations, one for each tab, and the work in hand. They outlast this worker.

import type { Entry, Work } from './shapes.js';

/** How many entries a conversation shows. The journal has them all. */
const longest = 200;
/** How long a change may wait to be stored, so that a streaming answer is not stored for each word. */
const savePause = 250;
const endings: Entry['kind'][] = ['done', 'failed', 'needs_human', 'cancelled'];

interface Kept {
  talks: Record<number, Entry[]>;
  working?: Pick<Work, 'kind' | 'tab' | 'here'>;
}

export const isEnding = ({ kind }: Entry): boolean => endings.includes(kind);

export class Conversations {
  private kept: Kept = { talks: {} };
  private saving?: ReturnType<typeof setTimeout>;

  async restore(): Promise<void> {
    this.kept = (await chrome.storage.session.get<{ kept?: Kept }>('kept')).kept ?? this.kept;
  }

  get working(): Kept['working'] {
    return this.kept.working;
  }

  of(tab: number): Entry[] {
    return this.kept.talks[tab] ?? [];
  }

  begin({ kind, tab, here }: Work, said: string): void {
    this.kept.working = { kind, tab, here };
    this.add(tab, { kind: 'task', text: said });
  }

  add(tab: number, entry: Entry): void {
    const entries = this.of(tab).filter(({ kind }) => kind !== 'draft');
    const last = entries.at(-1);
    if (entry.kind === 'thinking' && last?.kind === 'thinking') last.text += entry.text;
    else entries.push(entry);
    this.kept.talks[tab] = entries.slice(-longest);
    if (isEnding(entry)) this.kept.working = undefined;
    if (entry.kind === 'draft' || entry.kind === 'thinking') this.saving ??= setTimeout(() => this.save(), savePause);
    else this.save();
  }

  clear(tab: number): void {
    delete this.kept.talks[tab];
    this.save();
  }

  private save(): void {
    clearTimeout(this.saving);
    this.saving = undefined;
    chrome.storage.session.set({ kept: this.kept }).catch(() => undefined); // past the quota, they last as long as this worker
  }
}
