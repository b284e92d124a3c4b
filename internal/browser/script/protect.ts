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
