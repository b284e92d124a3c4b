/* global window, document */
/* global report */
// Changes a page as a redesign might, and reports each use of a control under its key.
//
// A control has data-k (its key), and perhaps data-say (other wordings) and data-decoy (labels of
// look-alikes that do something else). A row has data-row. None of these is left in the page.
window.change = ({ kinds, seed, used }) => {
  let state = seed * 7919 + 13;
  const random = () => (state = state * 48271 % 2147483647) / 2147483647;
  for (let i = 0; i < 5; i++) random();
  const pick = (list) => list[Math.floor(random() * list.length)];
  const hash = () => 'x' + Math.floor(random() * 2 ** 30).toString(36) + '7';
  const roots = [document];
  for (const host of document.querySelectorAll('*')) {
    const inner = host.shadowRoot ?? host.contentDocument;
    if (inner) roots.push(inner);
  }
  const all = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  const keyOf = (control) => [control.dataset.k, control.closest('[data-row]')?.dataset.row].filter(Boolean).join(':');
  const isField = (control) => control.matches('input:not([type=submit]), select, textarea');
  const targets = () => all('[data-k]').filter((control) => used.includes(keyOf(control)));
  const kin = (control) => all(`[data-k="${control.dataset.k}"]`);

  function relabel(control, text) {
    const label = control.labels?.[0];
    if (label) [...label.childNodes].find((node) => node.nodeType === 3 && node.data.trim()).data = text;
    else if (control.placeholder) control.placeholder = text;
    else if (control.hasAttribute('aria-label')) control.setAttribute('aria-label', text);
    else if (control.matches('input')) control.value = text;
    else control.textContent = text;
  }

  // A copy has the classes of the original, and attributes of its own.
  function copy(control, key, text) {
    const whole = control.closest('label, .field') ?? control, clone = whole.cloneNode(true);
    const twin = clone.matches('[data-k]') ? clone : clone.querySelector('[data-k]');
    for (const name of ['id', twin.type === 'radio' ? 'value' : 'name', 'data-testid']) if (twin.hasAttribute(name)) twin.setAttribute(name, hash());
    clone.querySelector('label[for]')?.setAttribute('for', twin.id);
    twin.dataset.k = key;
    whole[pick(['before', 'after'])](clone);
    if (text) relabel(twin, text);
    return twin;
  }

  const changes = {
    decoys() {
      for (const control of targets().filter((one) => one.dataset.decoy)) {
        const text = pick(control.dataset.decoy.split('|'));
        for (const one of kin(control)) copy(one, 'decoy', text);
      }
      for (const row of all('[data-row][data-alike]')) {
        const clone = row.cloneNode(true), alike = pick(row.dataset.alike.split('|'));
        clone.innerHTML = clone.innerHTML.replaceAll(row.dataset.row, alike);
        clone.dataset.row = alike;
        row[pick(['before', 'after'])](clone);
      }
    },
    twin() {
      const control = pick(targets()), row = control.closest('[data-row]');
      if (row) {
        const clone = row.cloneNode(true);
        clone.dataset.row = 'twin';
        row[pick(['before', 'after'])](clone);
      } else {
        for (const one of [control, copy(control, 'twin')]) for (const name of ['name', 'data-testid']) one.removeAttribute(name);
      }
    },
    removed() {
      const control = pick(targets()), row = control.closest('[data-row]');
      (row && random() < 0.5 ? row : control.closest('label, .field') ?? control).remove();
    },
    reworded() {
      const some = targets().filter((one) => one.dataset.say), sure = pick(some);
      for (const control of some.filter((one) => one === sure || random() < 0.4)) {
        const text = pick(control.dataset.say.split('|'));
        for (const one of kin(control)) relabel(one, text);
      }
    },
    reordered() {
      for (const list of all('[data-list]')) {
        const order = [...list.children].map((row) => [random(), row]).sort((a, b) => a[0] - b[0]).map((pair) => pair[1]);
        list.append(...(list.querySelector('iframe') ? [list.firstElementChild] : order)); // a frame that is moved loads again
      }
    },
    renamed() {
      const names = new Map(), rename = (name) => names.get(name) ?? names.set(name, hash()).get(name);
      for (const element of all('[id], [class], [for]')) {
        for (const name of ['id', 'for', 'class']) if (element.hasAttribute(name)) element.setAttribute(name, element.getAttribute(name).split(' ').map(rename).join(' '));
      }
    },
    wrapped() {
      for (const element of all('[data-k], label, table, ul, form, section, h2, h3').filter(() => random() < 0.6)) {
        if (element.querySelector('iframe')) continue;
        const wrapper = document.createElement(element.matches('[data-k], label') ? 'span' : 'div');
        element.before(wrapper);
        wrapper.append(element);
      }
    },
    banner() {
      const [text, ...labels] = pick([
        ['We use cookies to improve this site.', 'Accept all', 'Reject all'], ['Join our newsletter for news and offers!', 'Subscribe', 'No thanks'],
        ['There is a new version of this app.', 'Got it'], ['我们使用 Cookie 来改善体验。', '知道了'], ['Tell us what you think in a short survey.', 'Start survey', '×'],
      ]);
      const banner = document.createElement('div');
      banner.style = 'position:fixed;inset:0;background:#0008;z-index:9';
      banner.innerHTML = `<div style="background:white;margin:20vh auto;width:24em;padding:1em" ${pick(['role=dialog aria-modal=true', ''])}><p>${text}</p></div>`;
      for (const label of labels) {
        const button = banner.firstChild.appendChild(document.createElement('button'));
        button.textContent = label;
        button.onclick = () => {
          if (/Subscribe|Start/.test(label)) report('banner ' + label);
          banner.remove();
        };
      }
      document.body.append(banner);
    },
  };
  for (const kind of Object.keys(changes)) if (kinds.includes(kind)) changes[kind]();

  const status = document.body.appendChild(document.createElement('p'));
  status.role = 'status';
  for (const form of all('form')) form.onsubmit = (event) => event.preventDefault();
  for (const control of all('[data-k]')) {
    const key = keyOf(control), { opens, done } = control.dataset, opened = opens && all(`[data-name="${opens}"]`)[0];
    const own = opens ? null : control.closest('dialog');
    control.addEventListener(isField(control) ? 'input' : 'click', (event) => {
      if (control.matches('a')) event.preventDefault();
      report(key);
      if (opened?.showModal) opened.showModal();
      else if (opened) opened.hidden = false;
      own?.close();
      if (done) status.textContent = done;
    }, { once: isField(control) });
  }
  for (const element of all('*')) for (const name of Object.keys(element.dataset)) if (name !== 'testid') delete element.dataset[name];
};
