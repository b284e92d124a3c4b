"use strict";
const pickers = {
    date: '2030-12-31', time: '17:45', 'datetime-local': '2030-12-31T17:45', month: '2030-12', week: '2030-W52',
    color: '#336699', range: 'a number within its range and step',
};
function announce(field) {
    field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
    field.dispatchEvent(new Event('change', { bubbles: true }));
}
function pick(input, text) {
    const old = input.value, wanted = text.trim().replace(' ', 'T');
    input.value = wanted;
    if (input.type === 'range' ? Number(input.value) !== Number(wanted) : input.value.toLowerCase() !== wanted.toLowerCase()) {
        input.value = old;
        return { refusal: `takes a value such as ${pickers[input.type]}` };
    }
    announce(input);
    return { done: true };
}
function textOf(field) {
    return field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field.value : field.innerText;
}
function fieldOf(node) {
    const element = node instanceof HTMLElement ? node : node.parentElement;
    if (!element || element.isContentEditable || element.matches('input, textarea'))
        return element ?? undefined;
    const inner = element.querySelectorAll('input:not([type=hidden]), textarea, [contenteditable]');
    return element.closest('label')?.control ?? (inner.length === 1 ? inner[0] : undefined);
}
function handled() {
    return new Promise((resolve) => {
        requestAnimationFrame(() => setTimeout(resolve));
        setTimeout(resolve, 100);
    });
}
function sendClipboard(field, kind, clipboardData) {
    return !field.dispatchEvent(new ClipboardEvent(kind, { clipboardData, bubbles: true, cancelable: true, composed: true }));
}
const formApi = {
    focus(node) {
        const field = fieldOf(node) ?? node;
        field.focus({ preventScroll: true });
        return field.closest(':focus') !== null || field.ownerDocument.designMode === 'on';
    },
    leave(root) {
        let field = root.activeElement;
        while (field?.shadowRoot?.activeElement)
            field = field.shadowRoot.activeElement;
        if (field instanceof HTMLElement)
            field.blur();
    },
    async copy(editor) {
        await handled();
        const clipboard = new DataTransfer();
        sendClipboard(editor, 'copy', clipboard);
        return clipboard.getData('text/plain') || textOf(editor);
    },
    async paste(node, text) {
        await handled();
        const clipboard = new DataTransfer();
        clipboard.setData('text/plain', text);
        const taken = sendClipboard(fieldOf(node) ?? node, 'paste', clipboard);
        if (taken)
            await handled();
        return taken;
    },
    async drawnText(node) {
        const field = fieldOf(node);
        if (!(field instanceof HTMLTextAreaElement))
            await handled();
        return field ? textOf(field) : '';
    },
    prepare(node, text) {
        const field = fieldOf(node);
        if (!field || field.matches('select, [type=checkbox], [type=radio], [type=file], [type=button], [type=submit], [type=reset], [type=image]')) {
            return { refusal: 'does not take text' };
        }
        if (document.designMode === 'on')
            window.focus();
        field.focus({ preventScroll: true });
        if (field.matches('[readonly]'))
            return { refusal: 'is read-only: click it to choose a value' };
        const focused = field.matches(':focus-within') || field.closest(':focus') || document.designMode === 'on';
        if (!focused)
            return { refusal: 'does not take the focus: click it first' };
        if (field instanceof HTMLInputElement && field.type in pickers)
            return pick(field, text);
        if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)
            field.select();
        else
            getSelection()?.selectAllChildren(field);
        return { old: textOf(field), multiline: !(field instanceof HTMLInputElement) };
    },
    toStart(node) {
        const field = fieldOf(node);
        field?.focus({ preventScroll: true });
        if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)
            field.setSelectionRange(0, 0);
        else if (field)
            getSelection()?.collapse(field, 0);
        return field?.closest(':focus') != null;
    },
    selectPart(node, part) {
        const field = fieldOf(node);
        if (!field)
            return 0;
        field.focus({ preventScroll: true });
        if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
            const at = field.value.indexOf(part);
            field.setSelectionRange(at, at + part.length);
            return field.value.split(part).length - 1;
        }
        let times = 0;
        for (const walker = document.createTreeWalker(field, NodeFilter.SHOW_TEXT); walker.nextNode();) {
            const text = walker.currentNode, at = text.data.indexOf(part);
            if (at >= 0)
                getSelection()?.setBaseAndExtent(text, at, text, at + part.length);
            times += text.data.split(part).length - 1;
        }
        return times;
    },
    objection: (node) => node.validationMessage ?? '',
    text: (node) => textOf(fieldOf(node) ?? document.body),
    select(list, wanted) {
        const fold = (text) => text.replace(/\s+/g, ' ').trim();
        const options = [...list.options], chosen = [];
        if (wanted.length !== 1 && !list.multiple)
            return 'takes exactly one value';
        for (const value of wanted) {
            const option = options.find(({ label }) => fold(label) === fold(value)) ?? options.find((it) => it.value === value) ??
                options.find(({ label }) => fold(label).toLowerCase() === fold(value).toLowerCase());
            if (!option)
                return `has no option ${JSON.stringify(value)}`;
            if (option.matches(':disabled'))
                return `has disabled its option ${JSON.stringify(value)}`;
            const isTwin = (other) => other.label === option.label && other.value !== option.value && !other.disabled;
            if (option.value !== value && options.some(isTwin))
                return `has several options ${JSON.stringify(value)}: give one's value instead`;
            chosen.push(option);
        }
        list.focus({ preventScroll: true });
        if (!list.multiple)
            list.selectedIndex = chosen[0]?.index ?? -1;
        else
            for (const option of options)
                option.selected = chosen.includes(option);
        announce(list);
        return '';
    },
    choices(field) {
        if (field.matches(':disabled, [readonly]'))
            return undefined;
        const label = field.labels?.[0]?.firstChild?.textContent?.trim() ?? field.ariaLabel ?? '';
        if (field instanceof HTMLInputElement && field.type in pickers && field.type !== 'range')
            return { type: field.type, label, value: field.value };
        if (!(field instanceof HTMLSelectElement) || field.multiple || field.size > 1)
            return undefined;
        const options = [...field.options].map((option) => ({
            label: option.label, group: option.closest('optgroup')?.label, chosen: option.selected, disabled: option.matches(':disabled, [hidden]'),
        }));
        return { type: 'select', label, options };
    },
    refusalOf(field, places, labels, text) {
        if (field instanceof HTMLInputElement) {
            const trial = Object.assign(document.createElement('input'), { type: field.type, value: text });
            return trial.value === text ? '' : `takes a value such as ${pickers[field.type]}`;
        }
        const option = field.options[places?.[0] ?? -1];
        return option?.label === labels?.[0] && !option?.matches(':disabled') ? '' : 'no longer offers that';
    },
    choose(field, places, text) {
        field.focus({ preventScroll: true });
        if (field instanceof HTMLSelectElement)
            field.selectedIndex = places?.[0] ?? -1;
        else
            field.value = text;
        announce(field);
    },
    query(root, selector, one) {
        const within = (scope) => [
            ...scope.querySelectorAll(selector),
            ...[...scope.querySelectorAll('*')].flatMap(({ shadowRoot }) => (shadowRoot ? within(shadowRoot) : [])),
        ];
        try {
            const all = within(root), visible = all.filter((element) => element.checkVisibility());
            const found = visible.length > 0 ? visible : all;
            return one ? found[0] : found.length;
        }
        catch {
            return 0;
        }
    },
    focused: (root) => root.activeElement,
};
