import { sharedTabs } from './tabs.js';
const longest = 200;
const endings = ['done', 'failed', 'needs_human', 'cancelled'];
export class Chat {
    host;
    panels = new Map();
    talks = new Map();
    questions = [];
    working;
    constructor(host) {
        this.host = host;
    }
    seat(panel, tab) {
        if (!this.panels.has(panel))
            panel.onDisconnect.addListener(() => this.panels.delete(panel));
        this.panels.set(panel, tab);
        void this.refresh();
    }
    wish(wish) {
        if (wish.kind === 'task') {
            if (this.working)
                return;
            this.working = wish;
            this.add(wish.tab, { kind: 'task', text: wish.text });
        }
        else if (wish.kind === 'clear') {
            this.talks.delete(wish.tab);
            void this.refresh();
        }
        this.host.connect();
        this.host.send({ kind: 'chat', body: wish });
    }
    add(tab, entry) {
        const entries = this.talks.get(tab) ?? [];
        const last = entries.at(-1);
        if (entry.kind === 'thinking' && last?.kind === 'thinking')
            last.text += entry.text;
        else
            this.talks.set(tab, [...entries, entry].slice(-longest));
        if (endings.includes(entry.kind)) {
            if (!this.working?.here || this.panels.size === 0)
                notify(entry.kind, entry.text);
            this.working = undefined;
        }
        void this.refresh();
    }
    ask(questions) {
        const fresh = questions.find(({ id }) => !this.questions.some((known) => known.id === id));
        if (fresh && this.panels.size === 0)
            notify('needs_human', fresh.text);
        this.questions = questions;
        void chrome.action.setBadgeText({ text: questions.length > 0 ? String(questions.length) : '' });
        void this.refresh();
    }
    closed(tab) {
        if (this.working?.tab === tab && this.working.here)
            this.host.send({ kind: 'chat', body: { kind: 'stop' } });
        if (this.talks.delete(tab))
            this.host.send({ kind: 'chat', body: { kind: 'clear', tab } });
    }
    cutOff() {
        if (this.working)
            this.add(this.working.tab, { kind: 'failed', text: this.host.trouble });
        this.ask([]);
    }
    async refresh() {
        const shared = await sharedTabs();
        for (const [panel, tab] of this.panels) {
            const scene = { tab, trouble: this.host.trouble, shared: shared.includes(tab), working: this.working !== undefined, entries: this.talks.get(tab) ?? [], questions: this.questions };
            panel.postMessage(scene);
        }
    }
}
function notify(kind, text) {
    void chrome.notifications.create({ type: 'basic', iconUrl: '/icon.png', title: `errand: ${chrome.i18n.getMessage(kind)}`, message: text.slice(0, 240) });
}
