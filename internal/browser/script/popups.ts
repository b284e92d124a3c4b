// Runs only in tabs that errand reaches by way of the extension, which cannot pause a new tab before it loads.
// So during an action a page's new window opens empty, and gets its page or its form once errand has taken it.
(() => {
  const key = '__errandPopups';
  if (key in window) return;

  /** Milliseconds after the start of an action in which a new window counts as its doing. */
  const actionTime = 6000;
  /** Milliseconds for which errand is waited for. */
  const patience = 2000;

  const { apply } = Reflect;
  const later = setTimeout.bind(window);
  const openWindow = window.open.bind(window);
  const forms = HTMLFormElement.prototype as unknown as { submit: () => void };
  const { submit } = forms;

  function isActing(): boolean {
    const watch = (window as { __errandWatch?: { sinceAction(): number } }).__errandWatch;
    return watch !== undefined && watch.sinceAction() < actionTime;
  }

  function namesNewWindow(target: string): boolean {
    const hasFrame = [...document.querySelectorAll('iframe, frame')].some((frame) => frame.getAttribute('name') === target);
    return !hasFrame && !['', '_self', '_parent', '_top', window.name].includes(target);
  }

  /** errand's scripts come into a tab once its requests are paused. A window that has a page already cannot be looked into. */
  function whenTaken(popup: Window, go: () => void, left = patience): void {
    let taken = true;
    try {
      taken = key in popup || popup.location.href !== 'about:blank';
    } catch { /* it is of another site */ }
    if (taken || left <= 0) go();
    else later(() => whenTaken(popup, go, left - 20), 20);
  }

  window.open = (address, target = '_blank', features = '') => {
    const wanted = address && URL.parse(address, document.baseURI);
    if (!wanted || !isActing() || !namesNewWindow(target || '_blank') || /noopener|noreferrer/.test(features)) return openWindow(address, target, features);
    const popup = openWindow('', target, features);
    if (popup) whenTaken(popup, () => void (popup.location.href = wanted.href));
    return popup;
  };

  /** Returns whether it has taken over the sending of a form. What is sent is a copy, as the form is now. */
  function sendLater(form: HTMLFormElement, button: HTMLElement | null): boolean {
    const setting = (name: string): string => button?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? '';
    if (!isActing() || setting('method').toLowerCase() !== 'post' || !namesNewWindow(setting('target'))) return false;
    const name = setting('target') === '_blank' ? `window${Date.now()}` : setting('target');
    const popup = openWindow('', name);
    if (!popup) return false;
    const copy = Object.assign(document.createElement('form'), { hidden: true, method: 'post', target: name, action: setting('action'), enctype: setting('enctype') });
    copy.addEventListener('formdata', ({ formData }) => fields.forEach((value, field) => formData.append(field, value)));
    const fields = new FormData(form, button);
    whenTaken(popup, () => {
      apply(submit, document.documentElement.appendChild(copy), []);
      copy.remove();
    });
    return true;
  }

  forms.submit = function (this: HTMLFormElement): void {
    if (!sendLater(this, null)) apply(submit, this, []);
  };
  addEventListener('submit', (event) => {
    if (!event.defaultPrevented && event.isTrusted && sendLater(event.target as HTMLFormElement, event.submitter)) event.preventDefault();
  });

  Object.defineProperty(window, key, { value: true });
})();
