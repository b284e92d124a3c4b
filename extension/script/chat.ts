// The conversations, one for each tab, and the panels that show them.

import type { Host } from './host.js';
import type { Entry, Question, Scene, Wish } from './shapes.js';
import { sharedTabs } from './tabs.js';

/** How many entries a conversation shows. The journal has them all. */
const longest = 200;
const endings: Entry['kind'][] = ['done', 'failed', 'needs_human', 'cancelled'];

export class Chat {
  private readonly panels = new Map<chrome.runtime.Port, number>();
  private readonly talks = new Map<number, Entry[]>();
  private questions: Question[] = [];
  private working?: Wish & { kind: 'task' };

  constructor(private readonly host: Host) {}

  seat(panel: chrome.runtime.Port, tab: number): void {
    if (!this.panels.has(panel)) panel.onDisconnect.addListener(() => this.panels.delete(panel));
    this.panels.set(panel, tab);
    void this.refresh();
  }

  wish(wish: Wish): void {
    if (wish.kind === 'task') {
      if (this.working) return;
      this.working = wish;
      this.add(wish.tab, { kind: 'task', text: wish.text });
    } else if (wish.kind === 'clear') {
      this.talks.delete(wish.tab);
      void this.refresh();
    }
    this.host.connect();
    this.host.send({ kind: 'chat', body: wish });
  }

  add(tab: number, entry: Entry): void {
    const entries = this.talks.get(tab) ?? [];
    const last = entries.at(-1);
    if (entry.kind === 'thinking' && last?.kind === 'thinking') last.text += entry.text;
    else this.talks.set(tab, [...entries, entry].slice(-longest));
    if (endings.includes(entry.kind)) {
      if (!this.working?.here || this.panels.size === 0) notify(entry.kind, entry.text);
      this.working = undefined;
    }
    void this.refresh();
  }

  ask(questions: Question[]): void {
    const fresh = questions.find(({ id }) => !this.questions.some((known) => known.id === id));
    if (fresh && this.panels.size === 0) notify('needs_human', fresh.text);
    this.questions = questions;
    void chrome.action.setBadgeText({ text: questions.length > 0 ? String(questions.length) : '' });
    void this.refresh();
  }

  closed(tab: number): void {
    if (this.working?.tab === tab && this.working.here) this.host.send({ kind: 'chat', body: { kind: 'stop' } });
    if (this.talks.delete(tab)) this.host.send({ kind: 'chat', body: { kind: 'clear', tab } });
  }

  /** errand has gone, and any task with it. */
  cutOff(): void {
    if (this.working) this.add(this.working.tab, { kind: 'failed', text: this.host.trouble });
    this.ask([]);
  }

  async refresh(): Promise<void> {
    const shared = await sharedTabs();
    for (const [panel, tab] of this.panels) {
      const scene: Scene = { tab, trouble: this.host.trouble, shared: shared.includes(tab), working: this.working !== undefined, entries: this.talks.get(tab) ?? [], questions: this.questions };
      panel.postMessage(scene);
    }
  }
}

function notify(kind: string, text: string): void {
  void chrome.notifications.create({ type: 'basic', iconUrl: '/icon.png', title: `errand: ${chrome.i18n.getMessage(kind)}`, message: text.slice(0, 240) });
}
