/* global document, HTMLOptionElement */
// Returns the middle of the first element that fits a selector, shows a text and is not covered. It scrolls there first.
(selector, text) => {
  for (const found of document.querySelectorAll(selector)) {
    const isOption = found instanceof HTMLOptionElement;
    const element = isOption ? found.closest('select') : found;
    const shown = isOption ? found.label : found.innerText || found.value || '';
    if (!element.checkVisibility() || text && shown.trim() !== text) continue;
    element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    const box = element.getBoundingClientRect();
    const x = box.x + box.width / 2, y = box.y + box.height / 2;
    if (element.contains(document.elementFromPoint(x, y))) return { x, y, steps: isOption ? found.index - element.selectedIndex : 0 };
    element.scrollIntoView({ block: 'center', behavior: 'instant' });
  }
  return null;
}
