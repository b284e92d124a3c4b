import { fill, h, live } from './dom.js';
import { actions, button, fileButton, form, submit, valueOf } from './parts.js';
import { upload } from './uploads.js';
import { t } from './words.js';
export class Chrome {
    send;
    leave;
    address = h('input', { name: 'address', 'aria-label': t('The page’s address'), autocomplete: 'off', spellcheck: 'false' });
    tabs = h('div', { class: 'tabs', role: 'group', 'aria-label': t('Tabs') });
    showTabs = live(this.tabs, (tab) => tab.place, (tab) => this.tabButton(tab));
    bar;
    overlay = h('div', { class: 'overlay', hidden: true });
    asked = '';
    constructor(send, leave) {
        this.send = send;
        this.leave = leave;
        const open = form((values) => send({ kind: 'open', text: valueOf(values, 'address') }).then(leave), this.address);
        this.bar = h('div', { class: 'toolbar', hidden: true }, h('div', { class: 'bar' }, button(t('Back'), () => send({ kind: 'back' })), open), this.tabs);
        this.overlay.onkeydown = (event) => void (event.key === 'Escape' && this.asked === '' && this.close());
        this.overlay.onclick = (event) => void (event.target === this.overlay && this.asked === '' && this.close());
    }
    show({ tabs, dialog, chooser }) {
        this.showTabs(tabs.length > 1 ? tabs.map((tab, place) => ({ ...tab, place })) : []);
        if (document.activeElement !== this.address)
            this.address.value = tabs.find((tab) => tab.in_front)?.url ?? '';
        const now = JSON.stringify(dialog ?? chooser) ?? '';
        if (now === this.asked)
            return;
        this.asked = now;
        if (dialog)
            this.ask(dialog);
        else if (chooser)
            this.askForFiles(chooser.multiple);
        else
            this.close();
    }
    offer({ type, label, value, options }) {
        const choose = async (gesture) => {
            this.close();
            await this.send({ kind: 'choose', ...gesture });
        };
        const list = options?.map((option, place) => {
            const element = button(option.label || '–', () => choose({ places: [place] }));
            element.disabled = option.disabled === true;
            element.ariaCurrent = option.chosen ? 'true' : null;
            return [option.group !== options[place - 1]?.group && h('small', {}, option.group), element];
        });
        const picker = form((values) => choose({ text: valueOf(values, 'value') }), h('input', { name: 'value', type, value, 'aria-label': label ?? t('Value') }), actions(submit(t('OK')), button(t('Cancel'), () => this.close())));
        this.open(label ?? '', list ? h('div', { class: 'choices' }, list) : picker);
    }
    close() {
        const hadFocus = this.overlay.contains(document.activeElement);
        this.overlay.hidden = true;
        fill(this.overlay);
        if (hadFocus)
            this.leave();
    }
    async answer(gesture) {
        this.close();
        await this.send(gesture);
        this.asked = '';
    }
    askForFiles(multiple) {
        const give = async (...files) => this.answer({ kind: 'upload', files: (await upload(files)).map(({ key }) => key) });
        this.open(t(multiple ? 'The page asks for files.' : 'The page asks for a file.'), actions(fileButton(t('Choose a file…'), { multiple }, give), button(t('Cancel'), () => give())));
    }
    ask({ kind, message, default: suggested }) {
        this.open(t('The page says:'), form((values) => this.answer({ kind: 'accept', text: valueOf(values, 'text') }), h('p', { class: 'text' }, kind === 'beforeunload' ? t('Leave this page? What you have entered may be lost.') : message), kind === 'prompt' && h('input', { name: 'text', value: suggested, 'aria-label': t('Your answer') }), actions(submit(t('OK')), kind !== 'alert' && button(t('Cancel'), () => this.answer({ kind: 'dismiss' })))));
    }
    open(title, content) {
        this.overlay.hidden = false;
        fill(this.overlay, h('div', { class: 'card', role: 'group', 'aria-label': title }, title && h('b', {}, title), content));
        (this.overlay.querySelector('[aria-current]:enabled') ?? this.overlay.querySelector('input:not([hidden]), button:enabled'))?.focus();
    }
    tabButton({ title, url, in_front, place }) {
        const element = button(title || url, () => this.send({ kind: 'tab', places: [place] }));
        element.ariaCurrent = in_front ? 'true' : null;
        return element;
    }
}
