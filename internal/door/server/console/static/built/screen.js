import { call, loadPicture, pause } from './api.js';
import { fill, h } from './dom.js';
import { explain, toast } from './parts.js';
import { t } from './words.js';
export class Screen {
    run;
    signal;
    image = h('img', { alt: t('The browser’s page'), hidden: true, draggable: 'false' });
    keys = h('textarea', { hidden: true, 'aria-label': t('The page. Keys go to it; Escape leaves it.'), autocapitalize: 'off', spellcheck: 'false' });
    caption = h('figcaption');
    blank = h('p', { class: 'empty' }, t('No picture of the page.'));
    element = h('figure', { class: 'screen' }, this.caption, h('div', {}, this.image, this.blank, this.keys));
    watching = new AbortController();
    sending = Promise.resolve();
    unsent = 0;
    constructor(run, signal) {
        this.run = run;
        this.signal = signal;
        const { keys } = this;
        keys.onpointerdown = (event) => {
            keys.setPointerCapture(event.pointerId);
            this.send({ kind: 'down', ...this.place(event) });
        };
        keys.onpointerup = (event) => this.send({ kind: 'up', ...this.place(event) });
        keys.onpointermove = (event) => this.unsent === 0 && this.send({ kind: event.buttons ? 'drag' : 'move', ...this.place(event) });
        keys.addEventListener('wheel', (event) => {
            event.preventDefault();
            if (this.unsent < 3)
                this.send({ kind: 'wheel', delta: event.deltaY, ...this.place(event) });
        }, { passive: false });
        keys.onkeydown = (event) => this.press(event);
        keys.oninput = (event) => !event.isComposing && this.type();
        keys.addEventListener('compositionend', () => this.type());
    }
    watch(handedOver) {
        const signal = this.turnTo(handedOver ? t('You have the page: click and type in it. Escape leaves it.') : t('Live'), handedOver);
        void (async () => {
            for (; !signal.aborted; await pause(handedOver ? 120 : 700)) {
                if (!document.hidden && !(await this.load('screen', signal)))
                    await pause(1000);
            }
        })();
    }
    show(picture, caption) {
        const signal = this.turnTo(caption, false);
        if (picture)
            void this.load(`pictures/${encodeURIComponent(picture)}`, signal);
    }
    turnTo(caption, handedOver) {
        this.watching.abort();
        this.watching = new AbortController();
        this.keys.hidden = !handedOver;
        this.element.classList.toggle('yours', handedOver);
        fill(this.caption, caption);
        return AbortSignal.any([this.signal, this.watching.signal]);
    }
    async load(path, signal) {
        try {
            await loadPicture(this.image, `runs/${this.run}/${path}`, signal);
        }
        catch {
            return false;
        }
        this.image.hidden = false;
        this.blank.hidden = true;
        return true;
    }
    place(event) {
        const box = this.image.getBoundingClientRect();
        return { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height };
    }
    type() {
        if (this.keys.value)
            this.send({ kind: 'text', text: this.keys.value });
        this.keys.value = '';
    }
    press(event) {
        const command = (event.ctrlKey || event.metaKey) && !event.altKey;
        const named = /^(Enter|Tab|Backspace|Delete|Home|End|Arrow\w+|Page\w+)$/.test(event.key);
        if (event.isComposing)
            return;
        if (event.key === 'Escape')
            document.querySelector('.question button')?.focus();
        else if (named || (command && /^[axz]$/.test(event.key)))
            this.send({ kind: 'key', text: `${command ? 'ControlOrMeta+' : ''}${event.shiftKey ? 'Shift+' : ''}${event.key}` });
        else if (!command && /^[a-z\d ]$/i.test(event.key))
            this.send({ kind: 'key', text: event.key === ' ' ? 'Space' : event.key });
        else
            return;
        event.preventDefault();
    }
    send(gesture) {
        this.unsent++;
        this.sending = this.sending.then(async () => {
            await call('POST', `runs/${this.run}/input`, gesture).catch((error) => gesture.kind !== 'move' && toast(explain(error), 'bad'));
            this.unsent--;
        });
    }
}
