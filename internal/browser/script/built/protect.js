"use strict";
function undoers() {
    const world = window;
    return (world.errandUndoers ??= []);
}
function swap(read, write, text) {
    const old = read() ?? '';
    write(text);
    const veiled = read();
    undoers().push(() => {
        if (read() === veiled)
            write(old);
        return undefined;
    });
}
const pressings = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'keydown'];
const wardApi = {
    veil(node, veil) {
        const field = node;
        if (veil.text !== undefined)
            swap(() => node.nodeValue, (text) => { node.nodeValue = text; }, veil.text);
        if (veil.value !== undefined)
            swap(() => field.value, (text) => { field.value = text; }, veil.value);
        for (const [name, value] of Object.entries(veil.attributes ?? {})) {
            swap(() => field.getAttribute(name), (text) => { field.setAttribute(name, text); }, value);
        }
    },
    ward(node, number) {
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
    lift: () => undoers().splice(0).reverse().map((undo) => undo()).filter((number) => number !== undefined),
};
