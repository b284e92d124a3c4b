// The script on every page. It draws a button, and holds the frame in which the box and the chat are. That frame is of the
// extension's origin, so the page hears none of its keys and sees none of its text. Until it is opened, nothing is sent.

type Form = import('./shapes.js').Form;
type ToPage = import('./shapes.js').ToPage;

(() => {
  /** button.ts has run first if the person wants the button. When the settings change, this script runs again. */
  const shared = globalThis as import('./shapes.js').PageGlobals;
  const hasButton = shared.errandButton;
  shared.errandLeave?.();
  Object.assign(shared, { errandButton: false, errandLeave: leave, errandToggle: toggle });
  const floating = 'position: fixed; z-index: 2147483647; box-sizing: border-box; border: 0; ';
  const sheet = `${floating} border-radius: 14px; box-shadow: 0 0 0 1px #8884, 0 12px 40px #0005; color-scheme: light dark; background: Canvas; max-width: calc(100vw - 32px); `;
  const layouts: Record<Form, string> = {
    box: `${sheet} top: 18vh; left: 0; right: 0; margin: auto; width: 620px; max-height: 70vh;`,
    chat: `${sheet} right: 16px; bottom: 16px; width: 380px; height: min(560px, calc(100vh - 32px));`,
    none: 'display: none;',
  };
  // A page could define the outer element and so come by its shadow root, which it cannot do with a div's.
  const outer = document.createElement('errand-box');
  const host = outer.appendChild(document.createElement('div'));
  const root = host.attachShadow({ mode: 'closed' });
  const button = root.appendChild(document.createElement('button'));
  const ticket = crypto.getRandomValues(new Uint32Array(4)).join();
  let frame: HTMLIFrameElement | undefined;
  let form: Form = 'none';
  let [held, hadFocus, focus, loaded, gone, height] = [false, false, false, false, false, 118];
  let before: Element | null = null;

  function draw(): void {
    const wanted = hasButton && form === 'none' && !held;
    button.style.display = wanted ? 'block' : 'none';
    if (frame) frame.style.cssText = layouts[form] + (form === 'box' ? `height: ${height}px;` : '');
    if (!gone && !outer.isConnected && (wanted || frame) && document.body) document.documentElement.append(outer);
  }

  /** Loading the frame is most of the time that opening takes, so it begins at the first sign. */
  function prepare(): void {
    if (frame) return;
    loaded = false;
    frame = root.appendChild(Object.assign(document.createElement('iframe'), { title: 'errand', src: chrome.runtime.getURL('panel.html') }));
    frame.onload = () => {
      loaded = true;
      if (form !== 'none') tellFrame();
    };
    draw();
  }

  function tellFrame(): void {
    if (form !== 'none' && focus) frame?.focus();
    if (loaded) frame?.contentWindow?.postMessage({ form, focus, ticket } satisfies import('./shapes.js').ToFrame, chrome.runtime.getURL(''));
  }

  function show(next: Form, takeFocus: boolean): void {
    const focused = root.activeElement === frame;
    if (form === 'none') {
      before = document.activeElement;
      stepAside('no');
    }
    [form, focus] = [next, takeFocus];
    if (form !== 'none') prepare();
    draw();
    tellFrame();
    if (form === 'none' && focused) giveFocusBack();
  }

  function isInUse(): boolean {
    return document.hasFocus() && root.activeElement === frame;
  }

  /** Says whether the page can have a box. A modal dialog leaves all else inert. */
  function toggle(): boolean {
    if (gone || !(document.body instanceof HTMLBodyElement) || document.querySelector(':modal')) return false;
    show(isInUse() ? 'none' : form === 'chat' ? 'chat' : 'box', true);
    return true;
  }

  function giveFocusBack(): void {
    frame?.blur();
    if (before instanceof HTMLElement) before.focus({ preventScroll: true });
  }

  function stepAside(how: import('./shapes.js').Aside): void {
    if (how === 'faint' || how === 'no') host.inert = how === 'faint';
    host.style.setProperty('opacity', how === 'unseen' ? '0' : host.inert ? '0.4' : '1', 'important');
  }

  function hear(message: ToPage, _: unknown, reply: (answer: string | boolean) => void): void {
    let answer: string | boolean = true;
    switch (message.kind) {
      case 'show':
        show(message.form, false);
        break;
      case 'blurred': // it may have been closed and opened again since
        if (form === 'box' && !isInUse()) show('none', false);
        break;
      case 'fit':
        height = message.height;
        draw();
        break;
      case 'vouch':
        answer = message.ticket === ticket;
        break;
      case 'selection':
        answer = String(getSelection());
        break;
      case 'state':
        if (message.held && root.activeElement === frame) {
          hadFocus = true;
          giveFocusBack();
        } else if (!message.held && hadFocus) {
          hadFocus = false;
          if (form === 'chat') frame?.focus();
        }
        if (!(held = message.held)) stepAside('no');
        if (message.chat && form === 'none') show('chat', false);
        draw();
        break;
      case 'aside':
        stepAside(message.how);
        break;
      case 'leave':
        leave();
    }
    reply(answer);
  }

  function leave(): void {
    outer.remove();
    gone = true;
    chrome.runtime.onMessage.removeListener(hear);
  }

  // One that an earlier version of the extension has left can do nothing any more.
  document.querySelector('html > errand-box')?.remove();
  outer.style.cssText = 'all: initial !important; display: contents !important;';
  host.style.cssText = 'all: initial !important; position: fixed !important; z-index: 2147483647 !important;';
  button.style.cssText = `${floating} right: 14px; bottom: 14px; width: 32px; height: 32px; padding: 0 0 3px; border-radius: 50%; background: #0f766e; color: #fff;
    font: 600 19px/1 system-ui, sans-serif; opacity: 0.85; cursor: pointer; box-shadow: 0 1px 5px #0006;`;
  button.textContent = 'e';
  button.ariaLabel = button.title = chrome.i18n.getMessage('openChat');
  button.onmousedown = (event) => event.preventDefault(); // which keeps the selection
  button.onclick = (event) => event.isTrusted && show('chat', true);
  button.onpointerenter = (event) => event.isTrusted && prepare();
  addEventListener('keydown', (event) => event.isTrusted && !held && !gone && (event.metaKey || event.ctrlKey && event.shiftKey) && prepare(), true);
  chrome.runtime.onMessage.addListener(hear);
  addEventListener('DOMContentLoaded', draw);
  addEventListener('pagehide', () => {
    frame?.remove();
    [frame, form] = [undefined, 'none'];
    draw();
  });
  draw();
})();
