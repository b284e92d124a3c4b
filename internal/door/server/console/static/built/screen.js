import { call, loadPicture, pause } from './api.js';
import { Chrome } from './chrome.js';
import { fill, h } from './dom.js';
import { actions, button, checkbox, explain, toast } from './parts.js';
import { t } from './words.js';
export class Screen {
    run;
    signal;
    image = h('img', { alt: t('The browser’s page'), hidden: true, draggable: 'false' });
    keys = h('textarea', { hidden: true, 'aria-label': t('The page. Keys go to it; Escape leaves it.'), autocapitalize: 'off', spellcheck: 'false' });
    caption = h('figcaption');
    blank = h('p', { class: 'empty' }, t('No picture of the page.'));
    chrome = new Chrome((gesture) => this.send(gesture), () => this.keys.focus({ preventScroll: true }));
    element = h('figure', { class: 'screen' }, this.caption, this.chrome.bar, h('div', {}, this.image, this.blank, this.keys, this.chrome.overlay));
    picked;
    watching = new AbortController();
    sending = Promise.resolve();
    unsent = 0;
    constructor(run, signal) {
        this.run = run;
        this.signal = signal;
        const { keys } = this;
        keys.onpointerdown = (event) => {
            keys.setPointerCapture(event.pointerId);
            if (this.picked)
                void this.point(this.place(event));
            else
                void this.send({ kind: 'down', ...this.place(event) });
        };
        keys.onpointerup = (event) => !this.picked && this.send({ kind: 'up', ...this.place(event) });
        keys.onpointermove = (event) => this.unsent === 0 && this.send({ kind: event.buttons && !this.picked ? 'drag' : 'move', ...this.place(event) });
        keys.addEventListener('wheel', (event) => {
            event.preventDefault();
            if (this.unsent < 3)
                void this.send({ kind: 'wheel', delta: event.deltaY, ...this.place(event) });
        }, { passive: false });
        keys.onkeydown = (event) => this.press(event);
        keys.oninput = (event) => !event.isComposing && this.type();
        keys.addEventListener('compositionend', () => this.type());
    }
    watch(handedOver, picked) {
        const signal = this.turnTo(handedOver ? t('You have the page: click and type in it. Escape leaves it.') : t('Live'), handedOver);
        if (picked)
            this.offerPicking(picked);
        void (async () => {
            for (; !signal.aborted; await pause(handedOver ? 120 : 700)) {
                if (!document.hidden && !(await this.load('screen', signal)))
                    await pause(500);
            }
        })();
        if (handedOver)
            void this.followWindow(signal);
    }
    standIn(picture) {
        if (picture)
            void this.load(`pictures/${encodeURIComponent(picture)}`, AbortSignal.any([this.signal, this.watching.signal]));
    }
    async followWindow(signal) {
        for (; !signal.aborted; await pause(400)) {
            const now = !document.hidden && (await call('GET', `runs/${this.run}/window`).catch(() => undefined));
            if (now && !signal.aborted)
                this.chrome.show(now);
        }
    }
    offerPicking(picked) {
        const picks = checkbox('picks', 'on', t('My next click picks. Untick this to use the page first.'), true);
        picks.onchange = () => (this.picked = this.picked ? undefined : picked);
        this.picked = picked;
        const byKeys = button(t('Pick what has the focus'), () => this.point({ focused: true }, picked));
        fill(this.caption, actions(picks, byKeys));
    }
    async point(at, picked = this.picked) {
        await this.sending;
        await call('POST', `runs/${this.run}/input`, { kind: 'point', ...at }).then(picked).catch((error) => toast(explain(error), 'bad'));
    }
    show(picture, caption) {
        this.turnTo(caption, false);
        this.standIn(picture);
    }
    turnTo(caption, handedOver) {
        this.watching.abort();
        this.watching = new AbortController();
        this.keys.hidden = this.chrome.bar.hidden = !handedOver;
        this.picked = undefined;
        this.chrome.close();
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
            void this.send({ kind: 'text', text: this.keys.value });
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
            void this.send({ kind: 'key', text: `${command ? 'ControlOrMeta+' : ''}${event.shiftKey ? 'Shift+' : ''}${event.key}` });
        else if (!command && /^[a-z\d ]$/i.test(event.key))
            void this.send({ kind: 'key', text: event.key === ' ' ? 'Space' : event.key });
        else
            return;
        event.preventDefault();
    }
    send(gesture) {
        this.unsent++;
        return (this.sending = this.sending.then(async () => {
            try {
                const { choices } = await call('POST', `runs/${this.run}/input`, gesture);
                if (choices)
                    this.chrome.offer(choices);
            }
            catch (error) {
                if (!['move', 'drag', 'up'].includes(gesture.kind))
                    toast(explain(error), 'bad');
            }
            this.unsent--;
        }));
    }
}
