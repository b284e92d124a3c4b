// Changes to a page that last for one picture or one script of the caller's, and are then undone.

interface Masked { text?: string; value?: string; attributes?: Record<string, string> }

/** Each undoes one change, and returns the number of a control that a script tried to press. */
function undoers(): (() => number | undefined)[] {
  const world = window as { errandUndoers?: (() => number | undefined)[] };
  return (world.errandUndoers ??= []);
}

/** Swaps a text for another, and back again unless the page has changed it since. */
function swap(read: () => string | null, write: (text: string) => void, text: string): void {
  const old = read() ?? '';
  write(text);
  const written = read();
  undoers().push(() => {
    if (read() === written) write(old);
    return undefined;
  });
}

/** The style of a field that shows neither its text nor how long that is. */
const covering = {
  '-webkit-text-security': 'disc', '-webkit-text-fill-color': 'transparent', '-webkit-text-stroke-width': '0',
  'text-shadow': 'none', 'text-decoration': 'none', 'caret-color': 'transparent', background: '#999', transition: 'none',
};

const pressings = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'keydown'];

const protectApi = {
  mask(node: Node, masked: Masked): void {
    const field = node as HTMLInputElement;
    if (masked.text !== undefined) swap(() => node.nodeValue, (text) => { node.nodeValue = text; }, masked.text);
    if (masked.value !== undefined) swap(() => field.value, (text) => { field.value = text; }, masked.value);
    for (const [name, value] of Object.entries(masked.attributes ?? {})) {
      swap(() => field.getAttribute(name), (text) => { field.setAttribute(name, text); }, value);
    }
  },

  /** Makes a grey bar of a field that has text. Its value stays, since setting that would cancel its change event. */
  cover(node: Node): void {
    if (!(node instanceof HTMLInputElement) || node.value === '') return;
    const [hadStyle, old] = [node.hasAttribute('style'), node.style.cssText];
    for (const [name, value] of Object.entries(covering)) node.style.setProperty(name, value, 'important');
    undoers().push(() => {
      node.style.cssText = old;
      if (!hadStyle && node.getAttribute('style') === '') node.removeAttribute('style');
      return undefined;
    });
  },

  /** Keeps scripts from pressing a control. */
  blockPresses(node: Node, number: number): void {
    const over = new AbortController();
    let pressed: number | undefined;
    for (const type of pressings) {
      node.addEventListener(type, (event) => {
        if (event.isTrusted) return;
        pressed = number;
        event.preventDefault();
        event.stopImmediatePropagation();
      }, { capture: true, signal: over.signal });
    }
    undoers().push(() => {
      over.abort();
      return pressed;
    });
  },

  undo: (): number[] => undoers().splice(0).reverse().map((undoer) => undoer()).filter((number) => number !== undefined),
};
