export const t = (name) => chrome.i18n.getMessage(name);
export const explain = (name, detail = '') => t(name) + (detail && ` (${detail.slice(0, 300)})`);
export function part(id) {
    return document.getElementById(id);
}
export function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}
export function translate() {
    document.documentElement.lang = chrome.i18n.getUILanguage();
    for (const element of document.querySelectorAll('[data-says]'))
        element.append(t(element.dataset.says ?? ''));
    for (const element of document.querySelectorAll('[data-hint]'))
        element.title = t(element.dataset.hint ?? '');
}
