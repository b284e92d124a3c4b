// What the extension's pages are made with.

export const t = (name: string): string => chrome.i18n.getMessage(name);

/** One of the extension's messages, with what a library has said of it. */
export const explain = (name: string, detail = ''): string => t(name) + (detail && ` (${detail.slice(0, 300)})`);

export function part<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function make<K extends keyof HTMLElementTagNameMap>(tag: K, properties: Partial<HTMLElementTagNameMap[K]>, ...children: (Node | string)[]): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Gives the page its words in the browser's language. */
export function translate(): void {
  document.documentElement.lang = chrome.i18n.getUILanguage();
  for (const element of document.querySelectorAll<HTMLElement>('[data-says]')) element.append(t(element.dataset.says ?? ''));
  for (const element of document.querySelectorAll<HTMLElement>('[data-hint]')) element.title = t(element.dataset.hint ?? '');
}
