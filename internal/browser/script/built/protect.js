"use strict";
function undoers() {
    const world = window;
    return (world.errandUndoers ??= []);
}
function swap(read, write, text) {
    const old = read() ?? '';
    write(text);
    const written = read();
    undoers().push(() => {
        if (read() === written)
            write(old);
        return undefined;
    });
}
const covering = {
    '-webkit-text-security': 'disc', '-webkit-text-fill-color': 'transparent', '-webkit-text-stroke-width': '0',
    'text-shadow': 'none', 'text-decoration': 'none', 'caret-color': 'transparent', background: '#999', transition: 'none',
};
const pressings = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'keydown'];
const protectApi = {
    mask(node, masked) {
        const field = node;
        if (masked.text !== undefined)
            swap(() => node.nodeValue, (text) => { node.nodeValue = text; }, masked.text);
        if (masked.value !== undefined)
            swap(() => field.value, (text) => { field.value = text; }, masked.value);
        for (const [name, value] of Object.entries(masked.attributes ?? {})) {
            swap(() => field.getAttribute(name), (text) => { field.setAttribute(name, text); }, value);
        }
    },
    cover(node) {
        if (!(node instanceof HTMLInputElement) || node.value === '')
            return;
        const [hadStyle, old] = [node.hasAttribute('style'), node.style.cssText];
        for (const [name, value] of Object.entries(covering))
            node.style.setProperty(name, value, 'important');
        undoers().push(() => {
            node.style.cssText = old;
            if (!hadStyle && node.getAttribute('style') === '')
                node.removeAttribute('style');
            return undefined;
        });
    },
    blockPresses(node, number) {
        const over = new AbortController();
        let pressed;
        for (const type of pressings) {
            node.addEventListener(type, (event) => {
                if (event.isTrusted)
                    return;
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
    undo: () => undoers().splice(0).reverse().map((undoer) => undoer()).filter((number) => number !== undefined),
};
