import { noteForm } from './boxes.js';
import { t } from './dom.js';
import { dropFiles, keepFile } from './files.js';
import { notify } from './reach.js';
import { prefer, preferences } from './settings.js';
import { flagged } from './tabs.js';
import { Conversations, isEnding } from './conversations.js';
const longest = 20_000;
const isBox = (seat) => seat.sender?.tab !== undefined;
async function addressOf(tabId) {
    const { url = '' } = await chrome.tabs.get(tabId);
    return /^https?:/.test(url) ? url : '';
}
export class Chat {
    host;
    share;
    seats = new Map();
    workflows = new Map();
    conversations = new Conversations();
    questions = [];
    turn;
    constructor(host, share) {
        this.host = host;
        this.share = share;
        this.turn = this.conversations.restore().then(() => this.fail(t('workerEnded')));
        chrome.storage.local.onChanged.addListener(() => this.inTurn(() => undefined));
    }
    inTurn(change) {
        this.turn = this.turn.then(change).then(() => this.refresh()).catch(console.error);
    }
    admit(seat) {
        seat.onMessage.addListener((request) => this.inTurn(() => this.grant(seat, request)));
        seat.onDisconnect.addListener(() => this.seats.delete(seat));
        this.seats.set(seat, seat.sender?.tab?.id ?? 0);
        void this.host.connect('either').then(() => this.inTurn(() => undefined));
    }
    async grant(seat, request) {
        const tab = this.seats.get(seat);
        if (tab === undefined || isBox(seat) && (request.kind === 'answer' || request.kind === 'share'))
            return;
        switch (request.kind) {
            case 'show':
                if (!isBox(seat))
                    this.seats.set(seat, request.tab);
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
                seat.postMessage({ refusal: await this.begin({ ...request, tab, url: await addressOf(tab) }) });
        }
    }
    async disable(tab) {
        const [url, { disabled }] = await Promise.all([addressOf(tab), preferences()]);
        if (url)
            await Promise.all([prefer({ disabled: [...new Set([...disabled, new URL(url).origin])] }), noteForm(tab, 'none')]);
    }
    async begin(work) {
        const { disabled, model, modelURL, modelKey, maxSteps, think } = await preferences();
        const { working } = this.conversations;
        if (work.text.length > longest)
            return t('tooLong');
        if (working) {
            if (working.tab !== work.tab || working.kind !== 'task' || work.kind !== 'task')
                return t('busy');
            this.conversations.add(work.tab, { kind: 'task', text: work.text });
            this.wish({ kind: 'correct', text: work.text });
            return '';
        }
        if (!work.url && (work.here || work.kind === 'record'))
            return t('notAPage');
        if (work.url && disabled.includes(new URL(work.url).origin))
            return t('disabled');
        await this.host.connect('best');
        if (!this.host.isOpen)
            return this.host.trouble;
        if (work.kind === 'record' && !this.host.alone) {
            work = { ...work, here: true, tab: (await chrome.tabs.create({ url: 'about:blank', openerTabId: work.tab })).id ?? 0 };
            await noteForm(work.tab, 'chat');
        }
        this.conversations.begin(work, work.kind === 'task' ? work.text : work.kind === 'record' ? `${t('record')} ${work.text}` : [`/${work.text}`, ...Object.values(work.params ?? {})].join(' '));
        this.wish({ ...work, selection: work.selection?.slice(0, longest), settings: { model, modelURL, modelKey, maxSteps, think } });
        return '';
    }
    wish(wish) {
        this.host.send({ kind: 'chat', body: wish });
    }
    clear(tab) {
        this.conversations.clear(tab);
        this.wish({ kind: 'clear', tab });
        return dropFiles(tab);
    }
    hear(tab, entry) {
        this.inTurn(() => this.add(tab, entry));
    }
    async add(tab, entry) {
        const { working } = this.conversations;
        if (entry.kind === 'file')
            entry = await keepFile(tab, entry.data ?? '').then((key) => ({ kind: 'file', text: entry.text, key }), () => ({ kind: 'setback', text: t('storageFull') }));
        this.conversations.add(tab, entry);
        if (!isEnding(entry))
            return;
        const page = await chrome.tabs.get(tab).catch(() => this.clear(tab));
        const shown = [...this.seats].some(([seat, its]) => its === tab && !isBox(seat)) || (await flagged('chat')).includes(tab);
        if (!working?.here || !page?.active || !shown)
            await notify(`errand: ${t(entry.kind)}`, entry.text, String(tab));
    }
    list(tab, workflows) {
        this.inTurn(() => this.workflows.set(tab, workflows));
    }
    asked(questions) {
        this.inTurn(() => this.ask(questions));
    }
    ask(questions) {
        const fresh = questions.find(({ id }) => !this.questions.some((known) => known.id === id));
        if (fresh && [...this.seats.keys()].every(isBox))
            void notify(`errand: ${t('needs_human')}`, fresh.text, 'question');
        else if (questions.length === 0)
            void chrome.notifications.clear('question');
        this.questions = questions;
        void chrome.action.setBadgeText({ text: questions.length > 0 ? String(questions.length) : '' });
    }
    interrupt(why) {
        this.host.send({ kind: 'chat', body: { kind: 'stop', text: this.conversations.working?.kind === 'record' ? undefined : t(why) } });
    }
    closed(tab) {
        this.inTurn(() => {
            this.workflows.delete(tab);
            return this.conversations.of(tab).length > 0 && this.clear(tab);
        });
    }
    cutOff() {
        const [{ trouble }, { working }] = [this.host, this.conversations];
        this.asked([]);
        if (working)
            this.inTurn(() => this.fail(trouble));
    }
    async fail(text) {
        if (this.conversations.working)
            await this.add(this.conversations.working.tab, { kind: 'failed', text });
    }
    async refresh() {
        const [shared, { model }] = await Promise.all([flagged('shared'), preferences()]);
        const [{ working }, { alone, trouble }] = [this.conversations, this.host];
        for (const [seat, tab] of this.seats) {
            seat.postMessage({
                tab, trouble: this.conversations.of(tab).at(-1)?.text === trouble ? '' : trouble, alone, needsModel: alone && !model, shared: shared.includes(tab), working: !working ? 'none' : working.tab === tab ? 'this' : 'another',
                entries: this.conversations.of(tab), questions: isBox(seat) ? [] : this.questions, asking: this.questions.length > 0, workflows: this.workflows.get(tab),
            });
        }
    }
}
