"use strict";
(() => {
    const slip = 8;
    const stirGap = 40;
    const sendingTime = 150;
    const buttons = ['', 'middle', 'right'];
    const unedited = /^(button|submit|reset|image|checkbox|radio|file)$/;
    const numbers = new WeakMap(), passwords = new WeakSet();
    let count = 0, stirring = false;
    let down;
    let dragged;
    function tell(gesture, ...objects) {
        console.debug(JSON.stringify(gesture), ...objects);
    }
    function meet(element) {
        let node = numbers.get(element);
        if (node === undefined) {
            numbers.set(element, node = ++count);
            tell({ kind: 'meet', node }, element);
        }
        if (element instanceof HTMLInputElement && element.type === 'password')
            passwords.add(element);
        return node;
    }
    function stir() {
        if (stirring)
            return;
        stirring = true;
        setTimeout(() => { stirring = false; tell({ kind: 'stir' }); }, stirGap);
    }
    function on(type, handle) {
        addEventListener(type, (event) => {
            const [target] = event.composedPath();
            if (event.isTrusted && target instanceof Element)
                handle(event, target);
            stir();
        }, true);
    }
    function textIn(field) {
        if (field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement && !unedited.test(field.type))
            return field.value;
        return field instanceof HTMLElement && field.isContentEditable ? field.innerText.trimEnd() : undefined;
    }
    function isTicked(field) {
        return field instanceof HTMLInputElement && (field.type === 'checkbox' || field.type === 'radio');
    }
    function tellsOfItself(target) {
        return isTicked(target) || target.closest('select') !== null || isTicked(target.closest('label')?.control) && !target.closest('a[href], button');
    }
    function held(event) {
        return ['Alt', 'Control', 'Meta', 'Shift'].filter((key) => event.getModifierState(key));
    }
    for (const type of ['pointerover', 'focusin'])
        on(type, (_, target) => meet(target));
    on('pointerdown', (event, target) => {
        const onScrollbar = target.clientWidth > 0 && (event.offsetX > target.clientWidth || event.offsetY > target.clientHeight) && target.scrollHeight + target.scrollWidth > target.clientHeight + target.clientWidth;
        down = onScrollbar || tellsOfItself(target) ? undefined : { target, x: event.screenX, y: event.screenY };
        tell({ kind: 'down', node: meet(target) });
    });
    on('pointerup', (event) => {
        if (down && Math.hypot(event.screenX - down.x, event.screenY - down.y) <= slip) {
            tell({ kind: 'click', node: meet(down.target), text: buttons[event.button], values: held(event) });
        }
        down = undefined;
    });
    on('dblclick', (_, target) => { tell({ kind: 'double', node: meet(target) }); });
    on('dragstart', (_, target) => { dragged = target; });
    on('drop', (_, target) => {
        if (dragged)
            tell({ kind: 'drag', node: meet(dragged), to: meet(target) });
        dragged = undefined;
    });
    on('input', (_, target) => {
        const node = meet(target), text = textIn(target), card = /cc-(number|csc)/.exec(target.getAttribute('autocomplete') ?? '');
        if (target instanceof HTMLSelectElement)
            tell({ kind: 'select', node, values: [...target.selectedOptions].map((option) => option.label) });
        else if (isTicked(target))
            tell({ kind: 'tick', node, text: String(target.checked) });
        else if (target instanceof HTMLInputElement && target.files)
            tell({ kind: 'upload' }, ...Array.from(target.files));
        else if (passwords.has(target))
            tell({ kind: 'type', node, hidden: true });
        else if (text !== undefined)
            tell({ kind: 'type', node, text: card ? `{{secret.CARD_${card[1]?.toUpperCase() ?? ''}}}` : text });
    });
    on('keydown', (event, target) => {
        const { key } = event, text = textIn(target), modifiers = held(event), node = meet(target);
        const press = () => { tell({ kind: 'key', node, text: [...modifiers, key].join('+') }); };
        if (event.isComposing || event.repeat || tellsOfItself(target) && key !== 'Enter' || target instanceof HTMLSelectElement)
            return;
        if (text === undefined) {
            if ((key === 'Enter' || key === ' ' && !target.matches('a')) && target.matches('a[href], button, summary, input, [role]') && !isTicked(target)) {
                tell({ kind: 'down', node });
                tell({ kind: 'click', node });
            }
            else if (['Enter', 'Escape', 'Delete'].includes(key))
                press();
        }
        else if (target instanceof HTMLInputElement) {
            if (['Enter', 'Escape', 'ArrowDown', 'ArrowUp'].includes(key) && (target.type !== 'number' || key === 'Enter'))
                press();
        }
        else if (key === 'Enter' && (event.ctrlKey || event.metaKey))
            press();
        else if (key === 'Enter' && text)
            setTimeout(() => { if (!textIn(target))
                press(); }, sendingTime);
    });
    for (const type of ['DOMContentLoaded', 'load', 'transitionend', 'scroll'])
        addEventListener(type, stir, true);
    new MutationObserver(stir).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
})();
