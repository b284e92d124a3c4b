"use strict";
(() => {
    const key = '__errandPopups';
    if (key in window)
        return;
    const actionTime = 6000;
    const patience = 2000;
    const { apply } = Reflect;
    const later = setTimeout.bind(window);
    const openWindow = window.open.bind(window);
    const forms = HTMLFormElement.prototype;
    const { submit } = forms;
    function isActing() {
        const watch = window.__errandWatch;
        return watch !== undefined && watch.sinceAction() < actionTime;
    }
    function namesNewWindow(target) {
        const hasFrame = [...document.querySelectorAll('iframe, frame')].some((frame) => frame.getAttribute('name') === target);
        return !hasFrame && !['', '_self', '_parent', '_top', window.name].includes(target);
    }
    function whenTaken(popup, go, left = patience) {
        let taken = true;
        try {
            taken = key in popup || popup.location.href !== 'about:blank';
        }
        catch { }
        if (taken || left <= 0)
            go();
        else
            later(() => whenTaken(popup, go, left - 20), 20);
    }
    window.open = (address, target = '_blank', features = '') => {
        const wanted = address && URL.parse(address, document.baseURI);
        if (!wanted || !isActing() || !namesNewWindow(target || '_blank') || /noopener|noreferrer/.test(features))
            return openWindow(address, target, features);
        const popup = openWindow('', target, features);
        if (popup)
            whenTaken(popup, () => void (popup.location.href = wanted.href));
        return popup;
    };
    function sendLater(form, button) {
        const setting = (name) => button?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? '';
        if (!isActing() || setting('method').toLowerCase() !== 'post' || !namesNewWindow(setting('target')))
            return false;
        const name = setting('target') === '_blank' ? `window${Date.now()}` : setting('target');
        const popup = openWindow('', name);
        if (!popup)
            return false;
        const copy = Object.assign(document.createElement('form'), { hidden: true, method: 'post', target: name, action: setting('action'), enctype: setting('enctype') });
        copy.addEventListener('formdata', ({ formData }) => fields.forEach((value, field) => formData.append(field, value)));
        const fields = new FormData(form, button);
        whenTaken(popup, () => {
            apply(submit, document.documentElement.appendChild(copy), []);
            copy.remove();
        });
        return true;
    }
    forms.submit = function () {
        if (!sendLater(this, null))
            apply(submit, this, []);
    };
    addEventListener('submit', (event) => {
        if (!event.defaultPrevented && event.isTrusted && sendLater(event.target, event.submitter))
            event.preventDefault();
    });
    Object.defineProperty(window, key, { value: true });
})();
