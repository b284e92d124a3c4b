function nodes(children) {
    return children.flatMap((child) => (Array.isArray(child) ? nodes(child) : child ? [child] : []));
}
export function fill(element, ...children) {
    element.replaceChildren(...nodes(children));
    return element;
}
function build(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (value !== false && value !== undefined)
            element.setAttribute(name, value === true ? '' : String(value));
    }
    return fill(element, children);
}
export function h(tag, attributes = {}, ...children) {
    return build(document.createElement(tag), attributes, children);
}
export function svg(tag, attributes, ...children) {
    return build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}
const controls = 'a[href], button, input, select, textarea, summary';
export function live(container, key, render, empty) {
    let shown = new Map();
    return (items) => {
        const next = new Map();
        let refocus;
        for (const item of items) {
            const state = JSON.stringify(item);
            const old = shown.get(key(item));
            const element = old?.state === state ? old.element : render(item);
            if (old && old.element !== element && old.element.contains(document.activeElement)) {
                const place = [...old.element.querySelectorAll(controls)].findIndex((control) => control === document.activeElement);
                refocus = element.querySelectorAll(controls)[place];
            }
            next.set(key(item), { state, element });
        }
        shown = next;
        const wanted = items.length === 0 && empty ? [empty] : [...next.values()].map(({ element }) => element);
        for (const child of [...container.children])
            if (!wanted.includes(child))
                child.remove();
        wanted.forEach((element, i) => {
            if (container.children[i] !== element)
                container.insertBefore(element, container.children[i] ?? null);
        });
        refocus?.focus();
    };
}
