// The browser's picture beside a run, through which the person can use the page.

import { call, loadPicture, pause } from './api.js';
import { Chrome } from './chrome.js';
import { fill, h } from './dom.js';
import { actions, button, checkbox, explain, toast } from './parts.js';
import type { BrowserWindow, Choices, Gesture } from './shapes.js';
import { t } from './words.js';

export class Screen {
  private readonly image = h('img', { alt: t('The browser’s page'), hidden: true, draggable: 'false' });
  // A text area takes the keys, since only a field gets what an input method composes.
  private readonly keys = h('textarea', { hidden: true, 'aria-label': t('The page. Keys go to it; Escape leaves it.'), autocapitalize: 'off', spellcheck: 'false' });
  private readonly caption = h('figcaption');
  private readonly blank = h('p', { class: 'empty' }, t('No picture of the page.'));
  private readonly chrome = new Chrome((gesture) => this.send(gesture), () => this.keys.focus({ preventScroll: true }));
  readonly element = h('figure', { class: 'screen' }, this.caption, this.chrome.bar, h('div', {}, this.image, this.blank, this.keys, this.chrome.overlay));
  /** While this is set, a click points at something and does not reach the page. It is called once it has. */
  private picked?: () => Promise<unknown>;
  private watching = new AbortController();
  private sending = Promise.resolve();
  private unsent = 0;

  constructor(private readonly run: number, private readonly signal: AbortSignal) {
    const { keys } = this;
    keys.onpointerdown = (event) => {
      keys.setPointerCapture(event.pointerId);
      if (this.picked) void this.point(this.place(event));
      else void this.send({ kind: 'down', ...this.place(event) });
    };
    keys.onpointerup = (event) => !this.picked && this.send({ kind: 'up', ...this.place(event) });
    keys.onpointermove = (event) => this.unsent === 0 && this.send({ kind: event.buttons && !this.picked ? 'drag' : 'move', ...this.place(event) });
    keys.addEventListener('wheel', (event) => {
      event.preventDefault();
      if (this.unsent < 3) void this.send({ kind: 'wheel', delta: event.deltaY, ...this.place(event) });
    }, { passive: false });
    keys.onkeydown = (event) => this.press(event);
    keys.oninput = (event) => !event.isComposing && this.type();
    keys.addEventListener('compositionend', () => this.type());
  }

  /** Shows the page as it is now, until the run has ended. With `picked`, the person is to point at something. */
  watch(handedOver: boolean, picked?: () => Promise<unknown>): void {
    const signal = this.turnTo(handedOver ? t('You have the page: click and type in it. Escape leaves it.') : t('Live'), handedOver);
    if (picked) this.offerPicking(picked);
    void (async () => {
      for (; !signal.aborted; await pause(handedOver ? 120 : 700)) {
        if (!document.hidden && !(await this.load('screen', signal))) await pause(500);
      }
    })();
    if (handedOver) void this.followWindow(signal);
  }

  /** A page cannot be drawn while its write is held. Until it can, this shows how it last looked. */
  standIn(picture?: string): void {
    if (picture) void this.load(`pictures/${encodeURIComponent(picture)}`, AbortSignal.any([this.signal, this.watching.signal]));
  }

  private async followWindow(signal: AbortSignal): Promise<void> {
    for (; !signal.aborted; await pause(400)) {
      const now = !document.hidden && (await call<BrowserWindow>('GET', `runs/${this.run}/window`).catch(() => undefined)); // it may have just ended
      if (now && !signal.aborted) this.chrome.show(now);
    }
  }

  private offerPicking(picked: () => Promise<unknown>): void {
    const picks = checkbox('picks', 'on', t('My next click picks. Untick this to use the page first.'), true);
    picks.onchange = () => (this.picked = this.picked ? undefined : picked);
    this.picked = picked;
    const byKeys = button(t('Pick what has the focus'), () => this.point({ focused: true }, picked));
    fill(this.caption, actions(picks, byKeys));
  }

  private async point(at: Omit<Gesture, 'kind'>, picked = this.picked): Promise<void> {
    await this.sending;
    await call('POST', `runs/${this.run}/input`, { kind: 'point', ...at }).then(picked).catch((error: unknown) => toast(explain(error), 'bad'));
  }

  show(picture: string | undefined, caption: string): void {
    this.turnTo(caption, false);
    this.standIn(picture);
  }

  private turnTo(caption: string, handedOver: boolean): AbortSignal {
    this.watching.abort();
    this.watching = new AbortController();
    this.keys.hidden = this.chrome.bar.hidden = !handedOver;
    this.picked = undefined;
    this.chrome.close();
    this.element.classList.toggle('yours', handedOver);
    fill(this.caption, caption);
    return AbortSignal.any([this.signal, this.watching.signal]);
  }

  private async load(path: string, signal: AbortSignal): Promise<boolean> {
    try {
      await loadPicture(this.image, `runs/${this.run}/${path}`, signal);
    } catch {
      return false; // a page that is loading, or is in another machine's browser, has none
    }
    this.image.hidden = false;
    this.blank.hidden = true;
    return true;
  }

  private place(event: MouseEvent): { x: number; y: number } {
    const box = this.image.getBoundingClientRect();
    return { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height };
  }

  private type(): void {
    if (this.keys.value) void this.send({ kind: 'text', text: this.keys.value });
    this.keys.value = '';
  }

  private press(event: KeyboardEvent): void {
    const command = (event.ctrlKey || event.metaKey) && !event.altKey; // with Alt it is AltGr
    const named = /^(Enter|Tab|Backspace|Delete|Home|End|Arrow\w+|Page\w+)$/.test(event.key);
    if (event.isComposing) return;
    if (event.key === 'Escape') document.querySelector<HTMLElement>('.question button')?.focus();
    else if (named || (command && /^[axz]$/.test(event.key))) void this.send({ kind: 'key', text: `${command ? 'ControlOrMeta+' : ''}${event.shiftKey ? 'Shift+' : ''}${event.key}` });
    else if (!command && /^[a-z\d ]$/i.test(event.key)) void this.send({ kind: 'key', text: event.key === ' ' ? 'Space' : event.key });
    else return;
    event.preventDefault();
  }

  /** Gestures go one after another. A failure is shown here, so the promise only says that it is over. */
  private send(gesture: Gesture): Promise<void> {
    this.unsent++;
    return (this.sending = this.sending.then(async () => {
      try {
        const { choices } = await call<{ choices?: Choices }>('POST', `runs/${this.run}/input`, gesture);
        if (choices) this.chrome.offer(choices);
      } catch (error) {
        if (!['move', 'drag', 'up'].includes(gesture.kind)) toast(explain(error), 'bad');
      }
      this.unsent--;
    }));
  }
}
