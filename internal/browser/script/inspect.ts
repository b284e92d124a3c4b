// What a person does in the Elements and Application panels of DevTools.

interface Item { name: string; value: string }
interface StorageChange { session: boolean; clear: boolean; remove?: string[]; set?: Item[] }
interface Edit { text?: string; html?: string; attributes?: Record<string, string>; removeAttributes?: string[]; styles?: Record<string, string>; remove?: boolean }

function subject(node: Node): HTMLElement {
  return (node instanceof Document ? node.documentElement : node instanceof Element ? node : node.parentElement) as HTMLElement;
}

const inspectApi = {
  storage(_: Node, change: StorageChange): { origin: string; localStorage: Item[] } {
    const area = change.session ? sessionStorage : localStorage;
    if (change.clear) area.clear();
    for (const name of change.remove ?? []) area.removeItem(name);
    for (const { name, value } of change.set ?? []) area.setItem(name, value);
    return { origin, localStorage: Object.keys(area).sort().map((name) => ({ name, value: area.getItem(name) ?? '' })) };
  },

  /** The element's markup, without the values of password fields, and the styles asked for. */
  read(node: Node, styles: string[] | null): { html: string; styles: Item[] } {
    const element = subject(node), computed = getComputedStyle(element);
    // A copy in a document with no window loads nothing and runs nothing.
    const copy = document.implementation.createHTMLDocument().importNode(element, true);
    for (const field of [copy, ...copy.querySelectorAll('input')]) if (field.matches('input[type=password]')) field.removeAttribute('value');
    return { html: copy.outerHTML, styles: (styles ?? []).map((name) => ({ name, value: computed.getPropertyValue(name) })) };
  },

  edit(node: Node, edit: Edit): void {
    const element = subject(node);
    for (const [name, value] of Object.entries(edit.styles ?? {})) {
      if (value && !CSS.supports(name, value)) throw new Error(`${name}: ${value} is not valid CSS`);
    }
    for (const name of edit.removeAttributes ?? []) element.removeAttribute(name);
    for (const [name, value] of Object.entries(edit.attributes ?? {})) element.setAttribute(name, value);
    for (const [name, value] of Object.entries(edit.styles ?? {})) element.style.setProperty(name, value);
    if (edit.text !== undefined) element.textContent = edit.text;
    if (edit.html !== undefined) element.innerHTML = edit.html;
    if (edit.remove) element.remove();
  },

  selection: (): string => String(getSelection() ?? ''),

  /** The addresses of the pictures that are meant to show and could not be loaded. */
  brokenImages: (root: Document): string[] =>
    [...root.images].filter((image) => image.complete && image.naturalWidth === 0 && image.currentSrc && image.checkVisibility()).map((image) => image.currentSrc),

  timeZone: (): string => Intl.DateTimeFormat().resolvedOptions().timeZone,

  async clipboard(_: Node, text?: string | null): Promise<string> {
    if (!isSecureContext) throw new Error('the clipboard can be reached only from an https or a localhost page');
    if (typeof text === 'string') await navigator.clipboard.writeText(text);
    return text ?? navigator.clipboard.readText();
  },
};
