// Notes the short messages that come up during an action, so that one which has gone again is still known.
(() => {
  const key = '__errandFlashes';
  if (key in window) return;

  /** So many changed elements are looked at for one action. */
  const maxLooks = 200;
  /** A change of more than so many plain texts at once is the page being drawn, and no message. */
  const maxAtOnce = 3;
  const longestText = 300;
  const announcing = '[role=status], [role=alert], [aria-live], output';
  const errorClass = /error|invalid|danger/i;

  interface Flash { text: string; announced: boolean; marked: boolean }

  let shown = new Map<string, Flash & { element: Element }>();
  let looks = 0;

  const isShown = (element: Element): boolean => element.isConnected && element.checkVisibility({ visibilityProperty: true });
  const textOf = (element: Element): string => ((element as HTMLElement).innerText ?? '').replace(/\s+/g, ' ').trim();
  const isShort = ({ textContent }: Element): boolean => !!textContent && textContent.length <= 3 * longestText;

  function isAnnounced(element: Element): boolean {
    return !!(element.closest(announcing) ?? element.querySelector(announcing)) || getComputedStyle(element).position === 'fixed';
  }

  function changedBy({ type, target, addedNodes }: MutationRecord): (Element | null)[] {
    const nodes = type === 'childList' ? [...addedNodes] : [target];
    return nodes.map((node) => (node instanceof Element ? node : node.parentElement));
  }

  const observer = new MutationObserver((records) => {
    const restyled = new Set(records.filter(({ type }) => type === 'attributes').map(({ target }) => target));
    const changed = [...new Set(records.slice(0, maxLooks).flatMap(changedBy))].slice(0, maxLooks);
    for (const element of changed) {
      if (++looks > maxLooks) return observer.disconnect();
      if (!element || !isShort(element) || element.closest('errand-box, tr, [contenteditable]') || !isShown(element)) continue;
      const announced = isAnnounced(element);
      const text = announced || (changed.length <= maxAtOnce && !restyled.has(element)) ? textOf(element) : '';
      const marked = [element, element.firstElementChild].some((part) => errorClass.test(part?.getAttribute('class') ?? ''));
      if (text && text.length <= longestText) shown.set(text, { text, announced, marked, element });
    }
  });

  function begin(): void {
    shown = new Map();
    looks = 0;
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ['class', 'style', 'hidden', 'open'] });
  }

  /** Returns, once, those that are no longer to be seen. */
  function gone(): Flash[] {
    const past = [...shown.values()].filter(({ element, text }) => !isShown(element) || !textOf(element).includes(text));
    for (const { text } of past) shown.delete(text);
    return past.map(({ text, announced, marked }) => ({ text, announced, marked }));
  }

  Object.defineProperty(window, key, { value: { begin, gone } });
})();
