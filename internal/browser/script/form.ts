// Prepares fields for input, and sets those that keys cannot.

/** What Go must do next with a field, or why nothing can be typed. */
type Prepared = { refusal: string } | { done: true } | { old: string; multiline: boolean };

interface Choices { type: string; label: string; value?: string; options?: { label: string; group?: string; chosen: boolean; disabled: boolean }[] }

/** Inputs whose keys depend on the locale, or that take none, with an example of their values. */
const pickers: Record<string, string> = {
  date: '2030-12-31', time: '17:45', 'datetime-local': '2030-12-31T17:45', month: '2030-12', week: '2030-W52',
  color: '#336699', range: 'a number within its range and step',
};

function announce(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

function pick(input: HTMLInputElement, text: string): Prepared {
  const old = input.value, wanted = text.trim().replace(' ', 'T');
  input.value = wanted;
  if (input.type === 'range' ? Number(input.value) !== Number(wanted) : input.value.toLowerCase() !== wanted.toLowerCase()) {
    input.value = old;
    return { refusal: `takes a value such as ${pickers[input.type]}` };
  }
  announce(input);
  return { done: true };
}

function textOf(field: Element): string {
  return field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field.value : (field as HTMLElement).innerText;
}

/** The field that takes text for an element: itself, its label's, or the only one inside it. */
function fieldOf(node: Node): HTMLElement | undefined {
  const element = node instanceof HTMLElement ? node : node.parentElement;
  if (!element || element.isContentEditable || element.matches('input, textarea')) return element ?? undefined;
  const inner = element.querySelectorAll<HTMLElement>('input:not([type=hidden]), textarea, [contenteditable]');
  return element.closest('label')?.control ?? (inner.length === 1 ? inner[0] : undefined);
}

/** Resolves once the page has had a frame in which to act on an event. */
function handled(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

/** Sends a copy or a paste with a clipboard of its own. Returns whether the page has dealt with it. */
function sendClipboard(field: Node, kind: 'copy' | 'paste', clipboardData: DataTransfer): boolean {
  return !field.dispatchEvent(new ClipboardEvent(kind, { clipboardData, bubbles: true, cancelable: true, composed: true }));
}

const formApi = {
  /** Returns whether the field has taken the focus. */
  focus(node: HTMLElement): boolean {
    const field = fieldOf(node) ?? node;
    field.focus({ preventScroll: true });
    return field.closest(':focus') !== null || field.ownerDocument.designMode === 'on';
  },

  leave(root: Document): void {
    let field = root.activeElement;
    while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
    if (field instanceof HTMLElement) field.blur();
  },

  /** What an editor has selected. One that does not fill the clipboard puts that in its field for the browser to copy. */
  async copy(editor: HTMLElement): Promise<string> {
    await handled();
    const clipboard = new DataTransfer();
    sendClipboard(editor, 'copy', clipboard);
    return clipboard.getData('text/plain') || textOf(editor);
  },

  /** Returns whether the editor has put the text in by itself. */
  async paste(node: HTMLElement, text: string): Promise<boolean> {
    await handled();
    const clipboard = new DataTransfer();
    clipboard.setData('text/plain', text);
    const taken = sendClipboard(fieldOf(node) ?? node, 'paste', clipboard);
    if (taken) await handled();
    return taken;
  },

  /** The field's text once it has drawn what was typed. */
  async drawnText(node: Node): Promise<string> {
    const field = fieldOf(node);
    if (!(field instanceof HTMLTextAreaElement)) await handled();
    return field ? textOf(field) : '';
  },

  /** Focuses the field and selects its text, so that typing replaces it. */
  prepare(node: Node, text: string): Prepared {
    const field = fieldOf(node);
    if (!field || field.matches('select, [type=checkbox], [type=radio], [type=file], [type=button], [type=submit], [type=reset], [type=image]')) {
      return { refusal: 'does not take text' };
    }
    if (document.designMode === 'on') window.focus();
    field.focus({ preventScroll: true });
    if (field.matches('[readonly]')) return { refusal: 'is read-only: click it to choose a value' };
    const focused = field.matches(':focus-within') || field.closest(':focus') || document.designMode === 'on';
    if (!focused) return { refusal: 'does not take the focus: click it first' };
    if (field instanceof HTMLInputElement && field.type in pickers) return pick(field, text);
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
    else getSelection()?.selectAllChildren(field);
    return { old: textOf(field), multiline: !(field instanceof HTMLInputElement) };
  },

  /** Focuses the field with the caret before its text. Returns whether that worked. */
  toStart(node: Node): boolean {
    const field = fieldOf(node);
    field?.focus({ preventScroll: true });
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.setSelectionRange(0, 0);
    else if (field) getSelection()?.collapse(field, 0);
    return field?.closest(':focus') != null;
  },

  /** Selects a part of the field's text if it stands there once. Returns how often it does. */
  selectPart(node: Node, part: string): number {
    const field = fieldOf(node);
    if (!field) return 0;
    field.focus({ preventScroll: true });
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
      const at = field.value.indexOf(part);
      field.setSelectionRange(at, at + part.length);
      return field.value.split(part).length - 1;
    }
    let times = 0;
    for (const walker = document.createTreeWalker(field, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
      const text = walker.currentNode as Text, at = text.data.indexOf(part);
      if (at >= 0) getSelection()?.setBaseAndExtent(text, at, text, at + part.length);
      times += text.data.split(part).length - 1;
    }
    return times;
  },

  /** Why the browser would not submit the field, or ''. */
  objection: (node: Node): string => (node as Partial<HTMLInputElement>).validationMessage ?? '',

  text: (node: Node): string => textOf(fieldOf(node) ?? document.body),

  /** Chooses exactly the wanted options: by label, and only then by value. Returns why not, or ''. */
  select(list: HTMLSelectElement, wanted: string[]): string {
    const fold = (text: string) => text.replace(/\s+/g, ' ').trim();
    const options = [...list.options], chosen: HTMLOptionElement[] = [];
    if (wanted.length !== 1 && !list.multiple) return 'takes exactly one value';
    for (const value of wanted) {
      const option = options.find(({ label }) => fold(label) === fold(value)) ?? options.find((it) => it.value === value) ??
        options.find(({ label }) => fold(label).toLowerCase() === fold(value).toLowerCase());
      if (!option) return `has no option ${JSON.stringify(value)}`;
      if (option.matches(':disabled')) return `has disabled its option ${JSON.stringify(value)}`;
      const isTwin = (other: HTMLOptionElement) => other.label === option.label && other.value !== option.value && !other.disabled;
      if (option.value !== value && options.some(isTwin)) return `has several options ${JSON.stringify(value)}: give one's value instead`;
      chosen.push(option);
    }
    list.focus({ preventScroll: true });
    if (!list.multiple) list.selectedIndex = chosen[0]?.index ?? -1;
    else for (const option of options) option.selected = chosen.includes(option);
    announce(list);
    return '';
  },

  /** What the browser would offer outside the page at a press on an element, or nothing. */
  choices(field: Element): Choices | undefined {
    if (field.matches(':disabled, [readonly]')) return undefined;
    const label = (field as Partial<HTMLInputElement>).labels?.[0]?.firstChild?.textContent?.trim() ?? field.ariaLabel ?? '';
    if (field instanceof HTMLInputElement && field.type in pickers && field.type !== 'range') return { type: field.type, label, value: field.value };
    if (!(field instanceof HTMLSelectElement) || field.multiple || field.size > 1) return undefined;
    const options = [...field.options].map((option) => ({
      label: option.label, group: option.closest('optgroup')?.label, chosen: option.selected, disabled: option.matches(':disabled, [hidden]'),
    }));
    return { type: 'select', label, options };
  },

  /** Why one of those choices cannot be made any more, or ''. */
  refusalOf(field: HTMLSelectElement | HTMLInputElement, places: number[] | null, labels: string[] | null, text: string): string {
    if (field instanceof HTMLInputElement) {
      const trial = Object.assign(document.createElement('input'), { type: field.type, value: text });
      return trial.value === text ? '' : `takes a value such as ${pickers[field.type]}`;
    }
    const option = field.options[places?.[0] ?? -1];
    return option?.label === labels?.[0] && !option?.matches(':disabled') ? '' : 'no longer offers that';
  },

  choose(field: HTMLSelectElement | HTMLInputElement, places: number[] | null, text: string): void {
    field.focus({ preventScroll: true });
    if (field instanceof HTMLSelectElement) field.selectedIndex = places?.[0] ?? -1;
    else field.value = text;
    announce(field);
  },

  /** The elements that a selector matches, in open shadow roots too. The visible ones, if there are any. */
  query(root: Document | Element, selector: string, one: boolean): Element | number | undefined {
    const within = (scope: ParentNode): Element[] => [
      ...scope.querySelectorAll(selector),
      ...[...scope.querySelectorAll('*')].flatMap(({ shadowRoot }) => (shadowRoot ? within(shadowRoot) : [])),
    ];
    try {
      const all = within(root), visible = all.filter((element) => element.checkVisibility());
      const found = visible.length > 0 ? visible : all;
      return one ? found[0] : found.length;
    } catch {
      return 0; // not a selector
    }
  },

  /** The element with the focus in a document or a shadow root. */
  focused: (root: Document | ShadowRoot): Element | null => root.activeElement,
};
