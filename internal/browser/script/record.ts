// Tells errand what a person does on a page. It runs in a world of its own, which the page cannot
// reach, and hears only the events that the browser vouches for. A password never leaves the page.
(() => {
  /** Pixels. A pointer that moves further while it is down does not click, unless it stays on a button or a link. */
  const slip = 8;
  /** Milliseconds between two reports that the page has changed. */
  const stirGap = 40;
  /** Milliseconds in which a message box empties, if Enter has sent its text. */
  const sendingTime = 150;
  const buttons = ['', 'middle', 'right'];
  const unedited = /^(button|submit|reset|image|checkbox|radio|file)$/;
  /** With Control or Meta, these move about in a text or change it. What they do is recorded as the text. */
  const editingKey = /^([acvxzybiu]|Arrow.*|Home|End|Backspace|Delete)$/i;

  /** `ago` is how many milliseconds have passed since it was done. */
  interface Gesture { kind: string; node?: number; to?: number; text?: string; values?: string[]; hidden?: boolean; ago?: number }

  const numbers = new WeakMap<Element, number>(), passwords = new WeakSet<Element>();
  /** The text that each editor was last known to have. */
  const known = new WeakMap<Element, string | undefined>();
  const listeners: [string, (event: Event) => void][] = [];
  let count = 0, stirring = false;
  let root: Element | null | undefined;
  let down: { target: Element; x: number; y: number } | undefined;
  let dragged: Element | undefined;

  function tell(gesture: Gesture, ...objects: object[]): void {
    console.debug(JSON.stringify(gesture), ...objects);
  }

  /** Introduces an element ahead of its use, since a click may take its page away. */
  function meet(element: Element): number {
    let node = numbers.get(element);
    if (node === undefined) {
      numbers.set(element, node = ++count);
      tell({ kind: 'meet', node }, element);
    }
    if (element instanceof HTMLInputElement && element.type === 'password') passwords.add(element);
    return node;
  }

  function stir(): void {
    if (stirring) return;
    stirring = true;
    setTimeout(() => { stirring = false; tell({ kind: 'stir' }); }, stirGap);
  }

  function on<K extends keyof WindowEventMap>(type: K, handle: (event: WindowEventMap[K], target: Element) => void): void {
    listeners.push([type, (event) => {
      const [target] = event.composedPath();
      if (event.isTrusted && target instanceof Element) handle(event as WindowEventMap[K], target);
      stir();
    }]);
  }

  /** A page that writes a document anew, as editors do with their frames, thereby removes all listeners. */
  function listen(): void {
    if (root === document.documentElement) return;
    root = document.documentElement;
    for (const [type, listener] of listeners) addEventListener(type, listener, true);
  }

  /** One line for each paragraph, where innerText would put an empty one between them. */
  function linesOf(element: HTMLElement): string {
    const parts = [...element.childNodes].filter((part) => part instanceof Element || part.textContent?.trim());
    const blocks = parts.filter((part): part is HTMLElement => part instanceof HTMLElement && getComputedStyle(part).display === 'block');
    return blocks.length > 0 && blocks.length === parts.length ? blocks.map(linesOf).join('\n') : element.innerText.replace(/\n$/, '');
  }

  function isEditor(field: Element): field is HTMLElement {
    return field instanceof HTMLElement && field.isContentEditable && !field.matches('input, textarea, select, button');
  }

  function textIn(field: Element): string | undefined {
    if (field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement && !unedited.test(field.type)) return field.value;
    return isEditor(field) ? linesOf(field).replaceAll('\u00a0', ' ').trimEnd() : undefined;
  }

  /** Changes with anything that is done to a field's content, even an empty line at its end. */
  function contentOf(field: Element): string {
    return field instanceof HTMLTextAreaElement ? field.value : field.innerHTML;
  }

  function isTicked(field: Element | null | undefined): field is HTMLInputElement {
    return field instanceof HTMLInputElement && (field.type === 'checkbox' || field.type === 'radio');
  }

  /** Such a control is recorded by the value that it comes to have. */
  function tellsOfItself(target: Element): boolean {
    return isTicked(target) || target.closest('select') !== null || isTicked(target.closest('label')?.control) && !target.closest('a[href], button');
  }

  function held(event: KeyboardEvent | MouseEvent): string[] {
    return ['Alt', 'Control', 'Meta', 'Shift'].filter((key) => event.getModifierState(key));
  }

  for (const type of ['pointerover', 'focusin'] as const) on(type, (_, target) => meet(target));
  on('pointerdown', (event, target) => {
    const onScrollbar = target.clientWidth > 0 && (event.offsetX > target.clientWidth || event.offsetY > target.clientHeight) && target.scrollHeight + target.scrollWidth > target.clientHeight + target.clientWidth;
    down = onScrollbar || tellsOfItself(target) ? undefined : { target, x: event.screenX, y: event.screenY };
    tell({ kind: 'down', node: meet(target) });
  });
  on('pointerup', (event, target) => {
    const button = target.closest('a[href], button');
    if (down && (Math.hypot(event.screenX - down.x, event.screenY - down.y) <= slip || button?.contains(down.target))) {
      tell({ kind: 'click', node: meet(down.target), text: buttons[event.button], values: held(event) });
    }
    down = undefined;
  });
  on('dblclick', (_, target) => { tell({ kind: 'double', node: meet(target) }); });
  on('dragstart', (_, target) => { dragged = target; });
  on('drop', (_, target) => {
    if (dragged) tell({ kind: 'drag', node: meet(dragged), to: meet(target) });
    dragged = undefined;
  });

  on('input', (_, target) => {
    const node = meet(target), text = textIn(target), card = /cc-(number|csc)/.exec(target.getAttribute('autocomplete') ?? '');
    known.set(target, passwords.has(target) ? undefined : text);
    if (target instanceof HTMLSelectElement) tell({ kind: 'select', node, values: [...target.selectedOptions].map((option) => option.label) });
    else if (isTicked(target)) tell({ kind: 'tick', node, text: String(target.checked) });
    else if (target instanceof HTMLInputElement && target.files) tell({ kind: 'upload' }, ...Array.from(target.files));
    else if (passwords.has(target)) tell({ kind: 'type', node, hidden: true });
    else if (text !== undefined) tell({ kind: 'type', node, text: card ? `{{secret.CARD_${card[1]?.toUpperCase() ?? ''}}}` : text });
  });

  // Many editors change their text themselves, and so the browser tells of no input.
  for (const type of ['keydown', 'beforeinput', 'paste', 'cut'] as const) {
    on(type, (_, target) => {
      if (!isEditor(target)) return;
      known.set(target, textIn(target));
      setTimeout(() => {
        const text = textIn(target);
        if (text && text !== known.get(target)) tell({ kind: 'type', node: meet(target), text });
        known.set(target, text);
      });
    });
  }

  on('keydown', (event, target) => {
    const { key } = event, text = textIn(target), modifiers = held(event), node = meet(target);
    const command = event.ctrlKey || event.metaKey;
    const press = (): void => {
      tell({ kind: 'key', node, text: [...modifiers, key].join('+'), ago: Math.round(performance.now() - event.timeStamp) });
    };
    /** A key that the page has taken for itself is one of its shortcuts. */
    const pressIfTaken = (): void => void setTimeout(() => { if (event.defaultPrevented) press(); });
    if (event.isComposing || event.repeat || modifiers.includes(key) || target instanceof HTMLSelectElement) return;
    if (command && key !== 'Enter') {
      if (text === undefined || !editingKey.test(key)) pressIfTaken();
    } else if (tellsOfItself(target)) {
      if (key === 'Enter') press();
    } else if (text === undefined) {
      if ((key === 'Enter' || key === ' ' && !target.matches('a')) && target.matches('a[href], button, summary, input, [role]')) {
        tell({ kind: 'down', node });
        tell({ kind: 'click', node });
      } else if (['Enter', 'Escape', 'Delete'].includes(key)) press();
      else if (/^\S$/.test(key) && !target.closest('[role=listbox], [role=combobox], [role=menu]')) pressIfTaken();
    } else if (target instanceof HTMLInputElement) {
      const steps = /^(number|range|date|time|month|week)/.test(target.type); // the arrows change its value
      if (key === 'Enter' || !steps && ['Escape', 'ArrowDown', 'ArrowUp'].includes(key)) press();
      else if (key === 'Tab' && text && !passwords.has(target)) pressIfTaken();
    } else if (key === 'Enter' && command) press();
    else if (key === 'Enter' && text) { // it is a command if it has sent the text, or has made no new line
      const before = contentOf(target);
      setTimeout(() => { if (!textIn(target) || contentOf(target) === before) press(); }, sendingTime);
    }
  });

  for (const type of ['DOMContentLoaded', 'load', 'transitionend', 'scroll']) listeners.push([type, stir]);
  listen();
  new MutationObserver(() => { listen(); stir(); }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
})();
