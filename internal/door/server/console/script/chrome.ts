// What a browser draws around a page and over it, and a picture of the page therefore lacks.

import { type Child, fill, h, live } from './dom.js';
import { actions, button, fileButton, form, submit, valueOf } from './parts.js';
import type { BrowserWindow, Choices, Gesture } from './shapes.js';
import { upload } from './uploads.js';
import { t } from './words.js';

type Tab = BrowserWindow['tabs'][number] & { place: number };

export class Chrome {
  private readonly address = h('input', { name: 'address', 'aria-label': t('The page’s address'), autocomplete: 'off', spellcheck: 'false' });
  private readonly tabs = h('div', { class: 'tabs', role: 'group', 'aria-label': t('Tabs') });
  private readonly showTabs = live<Tab>(this.tabs, (tab) => tab.place, (tab) => this.tabButton(tab));
  readonly bar: HTMLElement;
  readonly overlay = h('div', { class: 'overlay', hidden: true });
  /** What the overlay asks in the page's name. It stays until it is answered. */
  private asked = '';

  /** After the overlay, the focus goes back to the page by way of `leave`. */
  constructor(private readonly send: (gesture: Gesture) => Promise<void>, private readonly leave: () => void) {
    const open = form((values) => send({ kind: 'open', text: valueOf(values, 'address') }).then(leave), this.address);
    this.bar = h('div', { class: 'toolbar', hidden: true }, h('div', { class: 'bar' }, button(t('Back'), () => send({ kind: 'back' })), open), this.tabs);
    this.overlay.onkeydown = (event) => void (event.key === 'Escape' && this.asked === '' && this.close());
    this.overlay.onclick = (event) => void (event.target === this.overlay && this.asked === '' && this.close());
  }

  show({ tabs, dialog, chooser }: BrowserWindow): void {
    this.showTabs(tabs.length > 1 ? tabs.map((tab, place) => ({ ...tab, place })) : []);
    if (document.activeElement !== this.address) this.address.value = tabs.find((tab) => tab.in_front)?.url ?? '';
    const now = JSON.stringify(dialog ?? chooser) ?? '';
    if (now === this.asked) return;
    this.asked = now;
    if (dialog) this.ask(dialog);
    else if (chooser) this.askForFiles(chooser.multiple);
    else this.close();
  }

  offer({ type, label, value, options }: Choices): void {
    const choose = async (gesture: Omit<Gesture, 'kind'>): Promise<void> => {
      this.close();
      await this.send({ kind: 'choose', ...gesture });
    };
    const list = options?.map((option, place) => {
      const element = button(option.label || '–', () => choose({ places: [place] }));
      element.disabled = option.disabled === true;
      element.ariaCurrent = option.chosen ? 'true' : null;
      return [option.group !== options[place - 1]?.group && h('small', {}, option.group), element];
    });
    const picker = form((values) => choose({ text: valueOf(values, 'value') }),
      h('input', { name: 'value', type, value, 'aria-label': label ?? t('Value') }), actions(submit(t('OK')), button(t('Cancel'), () => this.close())));
    this.open(label ?? '', list ? h('div', { class: 'choices' }, list) : picker);
  }

  close(): void {
    const hadFocus = this.overlay.contains(document.activeElement);
    this.overlay.hidden = true;
    fill(this.overlay);
    if (hadFocus) this.leave();
  }

  private async answer(gesture: Gesture): Promise<void> {
    this.close();
    await this.send(gesture);
    this.asked = '';
  }

  private askForFiles(multiple: boolean): void {
    const give = async (...files: File[]): Promise<void> => this.answer({ kind: 'upload', files: (await upload(files)).map(({ key }) => key) });
    this.open(t(multiple ? 'The page asks for files.' : 'The page asks for a file.'),
      actions(fileButton(t('Choose a file…'), { multiple }, give), button(t('Cancel'), () => give())));
  }

  private ask({ kind, message, default: suggested }: NonNullable<BrowserWindow['dialog']>): void {
    this.open(t('The page says:'), form((values) => this.answer({ kind: 'accept', text: valueOf(values, 'text') }),
      h('p', { class: 'text' }, kind === 'beforeunload' ? t('Leave this page? What you have entered may be lost.') : message),
      kind === 'prompt' && h('input', { name: 'text', value: suggested, 'aria-label': t('Your answer') }),
      actions(submit(t('OK')), kind !== 'alert' && button(t('Cancel'), () => this.answer({ kind: 'dismiss' })))));
  }

  private open(title: string, content: Child): void {
    this.overlay.hidden = false;
    fill(this.overlay, h('div', { class: 'card', role: 'group', 'aria-label': title }, title && h('b', {}, title), content));
    (this.overlay.querySelector<HTMLElement>('[aria-current]:enabled') ?? this.overlay.querySelector<HTMLElement>('input:not([hidden]), button:enabled'))?.focus();
  }

  private tabButton({ title, url, in_front, place }: Tab): HTMLElement {
    const element = button(title || url, () => this.send({ kind: 'tab', places: [place] }));
    element.ariaCurrent = in_front ? 'true' : null;
    return element;
  }
}
