"use strict";
(() => {
    const key = '__errandFlashes';
    if (key in window)
        return;
    const maxLooks = 200;
    const maxAtOnce = 3;
    const longestText = 300;
    const announcing = '[role=status], [role=alert], [aria-live], output';
    const errorClass = /error|invalid|danger/i;
    let shown = new Map();
    let looks = 0;
    const isShown = (element) => element.isConnected && element.checkVisibility({ visibilityProperty: true });
    const textOf = (element) => (element.innerText ?? '').replace(/\s+/g, ' ').trim();
    const isShort = ({ textContent }) => !!textContent && textContent.length <= 3 * longestText;
    function isAnnounced(element) {
        return !!(element.closest(announcing) ?? element.querySelector(announcing)) || getComputedStyle(element).position === 'fixed';
    }
    function changedBy({ type, target, addedNodes }) {
        const nodes = type === 'childList' ? [...addedNodes] : [target];
        return nodes.map((node) => (node instanceof Element ? node : node.parentElement));
    }
    const observer = new MutationObserver((records) => {
        const restyled = new Set(records.filter(({ type }) => type === 'attributes').map(({ target }) => target));
        const changed = [...new Set(records.slice(0, maxLooks).flatMap(changedBy))].slice(0, maxLooks);
        for (const element of changed) {
            if (++looks > maxLooks)
                return observer.disconnect();
            if (!element || !isShort(element) || element.closest('errand-box, tr, [contenteditable]') || !isShown(element))
                continue;
            const announced = isAnnounced(element);
            const text = announced || (changed.length <= maxAtOnce && !restyled.has(element)) ? textOf(element) : '';
            const marked = [element, element.firstElementChild].some((part) => errorClass.test(part?.getAttribute('class') ?? ''));
            if (text && text.length <= longestText)
                shown.set(text, { text, announced, marked, element });
        }
    });
    function begin() {
        shown = new Map();
        looks = 0;
        observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ['class', 'style', 'hidden', 'open'] });
    }
    function gone() {
        const past = [...shown.values()].filter(({ element, text }) => !isShown(element) || !textOf(element).includes(text));
        for (const { text } of past)
            shown.delete(text);
        return past.map(({ text, announced, marked }) => ({ text, announced, marked }));
    }
    Object.defineProperty(window, key, { value: { begin, gone } });
})();
