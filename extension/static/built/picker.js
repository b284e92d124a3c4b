import { make, part, t } from './dom.js';
export class Picker {
    all;
    words;
    matches = [];
    index = 0;
    alone = false;
    list = part('workflows');
    fields = part('fields');
    get isOpen() {
        return this.words !== undefined;
    }
    know(all, alone) {
        this.alone = alone;
        if (JSON.stringify(all) === JSON.stringify(this.all))
            return;
        this.all = all;
        this.pick(0);
    }
    follow(typed) {
        const words = typed.startsWith('/') ? typed.slice(1).trim().toLowerCase() : undefined;
        if (words === this.words)
            return;
        this.words = words;
        this.pick(0);
    }
    move(by) {
        this.pick((this.index + by + this.matches.length) % (this.matches.length || 1));
    }
    pick(index) {
        const { words } = this;
        this.index = index;
        this.matches = words === undefined ? [] : (this.all ?? []).filter(({ name, description = '' }) => `${name} ${description}`.toLowerCase().includes(words));
        this.list.replaceChildren(...this.matches.map(({ name, description = '' }, i) => make('li', { role: 'option', ariaSelected: String(i === index), onclick: () => this.pick(i) }, make('b', {}, name), ' ', description)));
        if (this.isOpen && this.all && this.matches.length === 0)
            this.list.append(make('li', {}, t(this.alone ? 'workflowsNeedProgram' : 'noWorkflows')));
        this.list.children[index]?.scrollIntoView({ block: 'nearest' });
        this.fields.replaceChildren(...Object.entries(this.matches[index]?.params ?? {}).map(([name, { description = '', choices, default: usual }]) => {
            const field = choices ? make('select', { name }, ...choices.map((choice) => make('option', {}, choice))) : make('input', { name, placeholder: description, required: usual === undefined });
            if (usual !== undefined)
                field.value = typeof usual === 'string' ? usual : JSON.stringify(usual);
            return make('label', {}, name, field);
        }));
    }
    take() {
        const [picked, first] = [this.matches[this.index], this.fields.querySelector('input, select')];
        if (first && document.activeElement?.id === 'task')
            first.focus();
        else if (picked && this.fields.reportValidity())
            return { text: picked.name, params: Object.fromEntries(new FormData(this.fields)) };
        return undefined;
    }
}
