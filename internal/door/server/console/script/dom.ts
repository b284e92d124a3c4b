// A string always becomes a text node, and the page's policy forbids every way of making markup of one.

export type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined>;

function nodes(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? nodes(child) : child ? [child] : []));
}

export function fill<T extends Element>(element: T, ...children: Child[]): T {
  element.replaceChildren(...nodes(children));
  return element;
}

function build<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value === true ? '' : String(value));
  }
  return fill(element, children);
}

export function h<K extends keyof HTMLElementTagNameMap>(tag: K, attributes: Attributes = {}, ...children: Child[]): HTMLElementTagNameMap[K] {
  return build(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

const controls = 'a[href], button, input, select, textarea, summary';

/** Returns a function that shows a list. An item that has not changed keeps its element, with the focus and what was typed. */
export function live<T>(container: Element, key: (item: T) => string | number, render: (item: T) => Element, empty?: Element): (items: T[]) => void {
  let shown = new Map<string | number, { state: string; element: Element }>();
  return (items) => {
    const next: typeof shown = new Map();
    let refocus: HTMLElement | undefined;
    for (const item of items) {
      const state = JSON.stringify(item);
      const old = shown.get(key(item));
      const element = old?.state === state ? old.element : render(item);
      if (old && old.element !== element && old.element.contains(document.activeElement)) {
        const place = [...old.element.querySelectorAll(controls)].findIndex((control) => control === document.activeElement);
        refocus = element.querySelectorAll<HTMLElement>(controls)[place];
      }
      next.set(key(item), { state, element });
    }
    shown = next;
    const wanted = items.length === 0 && empty ? [empty] : [...next.values()].map(({ element }) => element);
    for (const child of [...container.children]) if (!wanted.includes(child)) child.remove();
    wanted.forEach((element, i) => {
      if (container.children[i] !== element) container.insertBefore(element, container.children[i] ?? null);
    });
    refocus?.focus();
  };
}
