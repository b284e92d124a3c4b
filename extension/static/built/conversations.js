const longest = 200;
const savePause = 250;
const endings = ['done', 'failed', 'needs_human', 'cancelled'];
export const isEnding = ({ kind }) => endings.includes(kind);
export class Conversations {
    kept = { talks: {} };
    saving;
    async restore() {
        this.kept = (await chrome.storage.session.get('kept')).kept ?? this.kept;
    }
    get working() {
        return this.kept.working;
    }
    of(tab) {
        return this.kept.talks[tab] ?? [];
    }
    begin({ kind, tab, here }, said) {
        this.kept.working = { kind, tab, here };
        this.add(tab, { kind: 'task', text: said });
    }
    add(tab, entry) {
        const entries = this.of(tab).filter(({ kind }) => kind !== 'draft');
        const last = entries.at(-1);
        if (entry.kind === 'thinking' && last?.kind === 'thinking')
            last.text += entry.text;
        else
            entries.push(entry);
        this.kept.talks[tab] = entries.slice(-longest);
        if (isEnding(entry))
            this.kept.working = undefined;
        if (entry.kind === 'draft' || entry.kind === 'thinking')
            this.saving ??= setTimeout(() => this.save(), savePause);
        else
            this.save();
    }
    clear(tab) {
        delete this.kept.talks[tab];
        this.save();
    }
    save() {
        clearTimeout(this.saving);
        this.saving = undefined;
        chrome.storage.session.set({ kept: this.kept }).catch(() => undefined);
    }
}
