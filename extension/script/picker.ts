// The list of a site's workflows that a slash opens, with the fields of the one that is picked.

import { make, part, t } from './dom.js';
import type { Workflow } from './shapes.js';

export class Picker {
  private all?: Workflow[];
  private words?: string;
  private matches: Workflow[] = [];
  private index = 0;
  private alone = false;
  private readonly list = part('workflows');
  private readonly fields = part<HTMLFormElement>('fields');

  get isOpen(): boolean {
    return this.words !== undefined;
  }

  know(all: Workflow[] | undefined, alone: boolean): void {
    this.alone = alone;
    if (JSON.stringify(all) === JSON.stringify(this.all)) return;
    this.all = all;
    this.pick(0);
  }

  /** Lists those that fit a typed text, if that begins with a slash. */
  follow(typed: string): void {
    const words = typed.startsWith('/') ? typed.slice(1).trim().toLowerCase() : undefined;
    if (words === this.words) return;
    this.words = words;
    this.pick(0);
  }

  move(by: number): void {
    this.pick((this.index + by + this.matches.length) % (this.matches.length || 1));
  }

  private pick(index: number): void {
    const { words } = this;
    this.index = index;
    this.matches = words === undefined ? [] : (this.all ?? []).filter(({ name, description = '' }) => `${name} ${description}`.toLowerCase().includes(words));
    this.list.replaceChildren(...this.matches.map(({ name, description = '' }, i) =>
      make('li', { role: 'option', ariaSelected: String(i === index), onclick: () => this.pick(i) }, make('b', {}, name), ' ', description)));
    if (this.isOpen && this.all && this.matches.length === 0) this.list.append(make('li', {}, t(this.alone ? 'workflowsNeedProgram' : 'noWorkflows')));
    this.list.children[index]?.scrollIntoView({ block: 'nearest' });
    this.fields.replaceChildren(...Object.entries(this.matches[index]?.params ?? {}).map(([name, { description = '', choices, default: usual }]) => {
      const field = choices ? make('select', { name }, ...choices.map((choice) => make('option', {}, choice))) : make('input', { name, placeholder: description, required: usual === undefined });
      if (usual !== undefined) field.value = typeof usual === 'string' ? usual : JSON.stringify(usual);
      return make('label', {}, name, field);
    }));
  }

  /** The picked workflow, once its fields have been seen to. The first call only moves to them. */
  take(): { text: string; params: Record<string, string> } | undefined {
    const [picked, first] = [this.matches[this.index], this.fields.querySelector<HTMLElement>('input, select')];
    if (first && document.activeElement?.id === 'task') first.focus();
    else if (picked && this.fields.reportValidity()) return { text: picked.name, params: Object.fromEntries(new FormData(this.fields)) as Record<string, string> };
    return undefined;
  }
}
