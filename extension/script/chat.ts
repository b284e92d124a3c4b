// Between errand and those who show its conversations: the side panels, and the boxes on pages.

import { noteForm } from './boxes.js';
import { t } from './dom.js';
import { dropFiles, keepFile } from './files.js';
import type { Host } from './host.js';
import { notify } from './reach.js';
import { prefer, preferences } from './settings.js';
import type { Entry, Question, Receipt, Request, Scene, Wish, Work, Workflow } from './shapes.js';
import { flagged } from './tabs.js';
import { Conversations, isEnding } from './conversations.js';

/** In characters, of a task and of a selection. */
const longest = 20_000;

/** A page can cover a box or move it under the pointer, so no question is answered and no tab shared from one. */
const isBox = (seat: chrome.runtime.Port): boolean => seat.sender?.tab !== undefined;

async function addressOf(tabId: number): Promise<string> {
  const { url = '' } = await chrome.tabs.get(tabId);
  return /^https?:/.test(url) ? url : '';
}

export class Chat {
  private readonly seats = new Map<chrome.runtime.Port, number>();
  private readonly workflows = new Map<number, Workflow[]>();
  private readonly conversations = new Conversations();
  private questions: Question[] = [];
  /** Keeps all that happens in its order, behind the restoring of the conversations. */
  private turn: Promise<unknown>;

  constructor(private readonly host: Host, private readonly share: (tab: number, shared: boolean) => Promise<void>) {
    this.turn = this.conversations.restore().then(() => this.fail(t('workerEnded')));
    chrome.storage.local.onChanged.addListener(() => this.inTurn(() => undefined));
  }

  private inTurn(change: () => unknown): void {
    this.turn = this.turn.then(change).then(() => this.refresh()).catch(console.error);
  }

  admit(seat: chrome.runtime.Port): void {
    seat.onMessage.addListener((request: Request) => this.inTurn(() => this.grant(seat, request)));
    seat.onDisconnect.addListener(() => this.seats.delete(seat));
    this.seats.set(seat, seat.sender?.tab?.id ?? 0);
    void this.host.connect('either').then(() => this.inTurn(() => undefined));
  }

  private async grant(seat: chrome.runtime.Port, request: Request): Promise<void> {
    const tab = this.seats.get(seat);
    if (tab === undefined || isBox(seat) && (request.kind === 'answer' || request.kind === 'share')) return;
    switch (request.kind) {
      case 'show':
        if (!isBox(seat)) this.seats.set(seat, request.tab);
        return;
      case 'shown':
        return noteForm(tab, request.form);
      case 'share':
        return this.share(tab, request.shared);
      case 'disable':
        return this.disable(tab);
      case 'answer':
        this.ask(this.questions.filter(({ id }) => id !== request.id));
        return this.wish(request);
      case 'stop':
        return this.wish({ kind: 'stop' });
      case 'clear':
        return this.clear(tab);
      case 'workflows':
        await this.host.connect(this.conversations.working ? 'either' : 'best');
        return this.wish({ kind: 'workflows', tab, url: await addressOf(tab) });
      default:
        seat.postMessage({ refusal: await this.begin({ ...request, tab, url: await addressOf(tab) }) } satisfies Receipt);
    }
  }

  private async disable(tab: number): Promise<void> {
    const [url, { disabled }] = await Promise.all([addressOf(tab), preferences()]);
    if (url) await Promise.all([prefer({ disabled: [...new Set([...disabled, new URL(url).origin])] }), noteForm(tab, 'none')]);
  }

  /** Returns why the work is not taken, or nothing. */
  private async begin(work: Work): Promise<string> {
    const { disabled, model, modelURL, modelKey, maxSteps, think } = await preferences();
    const { working } = this.conversations;
    if (work.text.length > longest) return t('tooLong');
    if (working) {
      if (working.tab !== work.tab || working.kind !== 'task' || work.kind !== 'task') return t('busy');
      this.conversations.add(work.tab, { kind: 'task', text: work.text });
      this.wish({ kind: 'correct', text: work.text });
      return '';
    }
    if (!work.url && (work.here || work.kind === 'record')) return t('notAPage');
    if (work.url && disabled.includes(new URL(work.url).origin)) return t('disabled');
    await this.host.connect('best');
    if (!this.host.isOpen) return this.host.trouble;
    if (work.kind === 'record' && !this.host.alone) {
      // A recording begins by loading the page, as its workflow will. In a new tab that loses nothing.
      work = { ...work, here: true, tab: (await chrome.tabs.create({ url: 'about:blank', openerTabId: work.tab })).id ?? 0 };
      await noteForm(work.tab, 'chat');
    }
    this.conversations.begin(work, work.kind === 'task' ? work.text : work.kind === 'record' ? `${t('record')} ${work.text}` : [`/${work.text}`, ...Object.values(work.params ?? {})].join(' '));
    this.wish({ ...work, selection: work.selection?.slice(0, longest), settings: { model, modelURL, modelKey, maxSteps, think } });
    return '';
  }

  private wish(wish: Wish): void {
    this.host.send({ kind: 'chat', body: wish });
  }

  private clear(tab: number): Promise<void> {
    this.conversations.clear(tab);
    this.wish({ kind: 'clear', tab });
    return dropFiles(tab);
  }

  hear(tab: number, entry: Entry): void {
    this.inTurn(() => this.add(tab, entry));
  }

  private async add(tab: number, entry: Entry): Promise<void> {
    const { working } = this.conversations;
    if (entry.kind === 'file') entry = await keepFile(tab, entry.data ?? '').then((key) => ({ kind: 'file', text: entry.text, key }), () => ({ kind: 'setback', text: t('storageFull') }));
    this.conversations.add(tab, entry);
    if (!isEnding(entry)) return;
    const page = await chrome.tabs.get(tab).catch(() => this.clear(tab));
    const shown = [...this.seats].some(([seat, its]) => its === tab && !isBox(seat)) || (await flagged('chat')).includes(tab);
    if (!working?.here || !page?.active || !shown) await notify(`errand: ${t(entry.kind)}`, entry.text, String(tab));
  }

  list(tab: number, workflows: Workflow[]): void {
    this.inTurn(() => this.workflows.set(tab, workflows));
  }

  asked(questions: Question[]): void {
    this.inTurn(() => this.ask(questions));
  }

  private ask(questions: Question[]): void {
    const fresh = questions.find(({ id }) => !this.questions.some((known) => known.id === id));
    if (fresh && [...this.seats.keys()].every(isBox)) void notify(`errand: ${t('needs_human')}`, fresh.text, 'question');
    else if (questions.length === 0) void chrome.notifications.clear('question');
    this.questions = questions;
    void chrome.action.setBadgeText({ text: questions.length > 0 ? String(questions.length) : '' });
  }

  /** Ends the work in hand, which has lost its tab. That is one way to finish a recording. */
  interrupt(why: 'tabClosed' | 'shutOut' | 'detached'): void {
    this.host.send({ kind: 'chat', body: { kind: 'stop', text: this.conversations.working?.kind === 'record' ? undefined : t(why) } });
  }

  closed(tab: number): void {
    this.inTurn(() => {
      this.workflows.delete(tab);
      return this.conversations.of(tab).length > 0 && this.clear(tab);
    });
  }

  /** errand has gone, and any work with it. */
  cutOff(): void {
    const [{ trouble }, { working }] = [this.host, this.conversations];
    this.asked([]);
    if (working) this.inTurn(() => this.fail(trouble));
  }

  private async fail(text: string): Promise<void> {
    if (this.conversations.working) await this.add(this.conversations.working.tab, { kind: 'failed', text });
  }

  private async refresh(): Promise<void> {
    const [shared, { model }] = await Promise.all([flagged('shared'), preferences()]);
    const [{ working }, { alone, trouble }] = [this.conversations, this.host];
    for (const [seat, tab] of this.seats) {
      seat.postMessage({
        tab, trouble: this.conversations.of(tab).at(-1)?.text === trouble ? '' : trouble, alone, needsModel: alone && !model, shared: shared.includes(tab), working: !working ? 'none' : working.tab === tab ? 'this' : 'another',
        entries: this.conversations.of(tab), questions: isBox(seat) ? [] : this.questions, asking: this.questions.length > 0, workflows: this.workflows.get(tab),
      } satisfies Scene);
    }
  }
}
