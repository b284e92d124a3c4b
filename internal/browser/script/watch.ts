// Tells the work that an action set off from the work that a page does anyway, so that errand
// waits for the first alone. It has to run among the page's own globals, since timers cannot be
// seen from outside. It runs before the page does and keeps its own copies of the builtins. A page
// that tampers with it can only change how long errand waits, and Go bounds that.
(() => {
  const key = '__errandWatch';
  const page = window as {
    __errandTell?: (news: string) => void;
    __errandFlashes?: { begin(): void; gone(): unknown[] };
    __errandSockets?: { resume(): void };
  };
  const tell = page.__errandTell;
  delete page.__errandTell;
  if (key in window) return;

  /** Milliseconds. A longer timer is a schedule, not a response. */
  const shortTimer = 500;
  /** Milliseconds for which a worker's answer is awaited. */
  const workerTime = 200;
  /** Milliseconds for which a dialog's word that it has closed is awaited. */
  const closingTime = 2000;
  /** Milliseconds. A timer this quick that sets itself again draws an animation. */
  const frameTimer = 50;
  /** Milliseconds for which an animation is awaited. */
  const longestAnimation = 700;
  /** Milliseconds. An animation up to this long is awaited until firstSight. */
  const slowAnimation = 2000;
  /** The share of an animation after which what it brings in can be seen. */
  const firstSight = 0.1;
  /** Milliseconds. A timer up to this long may still bring a page's content. */
  const lateTimer = 6000;
  /** A chain of timers longer than this is a clock. */
  const longestChain = 4;
  const revealing = /opacity|transform|translate|scale|height|width|visibility|^(top|left|right|bottom)$|margin|clip|grid/i;

  type Callback = (...args: unknown[]) => unknown;
  interface Cause { action: number; chain: number; callback: unknown; delay: number }

  const { apply } = Reflect;
  const { keys } = Object;
  const { stringify } = JSON;
  const soon = queueMicrotask.bind(window);
  const NativePromise = Promise, NativeProxy = Proxy, Observer = MutationObserver, Channel = MessageChannel;
  const now = performance.now.bind(performance);
  const later = setTimeout.bind(window), nextFrame = requestAnimationFrame.bind(window);
  const animations = document.getAnimations.bind(document);
  const listen = addEventListener.bind(window);

  let action = 0; // loading the document is the first
  let began = now();
  let running: Cause | undefined;
  let awaited: Record<string, number> = {}; // until when each piece of work is waited for
  let holds = 0;
  /** Milliseconds. While an action's write is still to come, timers up to this long are awaited too. They are in slow. */
  let patience = 0;
  let slow: Record<string, number> = {};
  /** The timers that may bring content, with the action that has set each. */
  const late: Record<string, number> = {};
  /** True in a timer that was set before any action, and in the promises that it has just resolved. */
  let own = false;

  function endOwnAfter(hops: number): void {
    if (hops > 0) soon(() => endOwnAfter(hops - 1));
    else own = false;
  }

  function wrap(owner: object, name: string, call: (original: Callback, self: unknown, args: unknown[]) => unknown): void {
    const methods = owner as Record<string, Callback>;
    const original = methods[name];
    if (original) methods[name] = new NativeProxy(original, { apply: call });
  }

  function watchScheduler(set: string, clear: string, kind: string, repeats: boolean): void {
    wrap(window, set, (original, self, args) => {
      const callback = args[0];
      if (typeof callback !== 'function') return apply(original, self, args);
      const delay = kind === 'frame' ? 0 : +(args[1] as number) || 0;
      const cause: Cause = { action: running?.action ?? action, chain: (running?.chain ?? 0) + 1, callback, delay };
      const setsItself = running?.callback === callback;
      const loops = repeats || cause.chain > longestChain || setsItself;
      const putsOff = setsItself && delay < (running?.delay ?? 0); // a debounce sets its timer again for the time that is left
      if (own) cause.action = 0;
      let id = '';
      args[0] = function (this: unknown, ...given: unknown[]): unknown {
        if (!repeats) forget(id);
        running = cause;
        own = cause.action === 0 && action > 0 && kind === 'timer';
        try {
          return apply(callback as Callback, this, given);
        } finally {
          running = undefined;
          if (own) endOwnAfter(8);
        }
      };
      const handle = apply(original, self, args) as number;
      id = kind + handle;
      if (cause.action === action && !loops && delay <= shortTimer) awaited[id] = now() + delay + shortTimer;
      if (cause.action === action && loops && delay <= frameTimer && action > 0) awaited[id] = began + longestAnimation;
      if (cause.action === action && (!loops || putsOff) && delay <= patience) slow[id] = now() + delay + shortTimer;
      if (!loops && kind === 'timer' && delay > shortTimer && delay <= lateTimer) late[id] = cause.action;
      return handle;
    });
    wrap(window, clear, (original, self, args) => {
      if (typeof args[0] === 'number') forget(kind + args[0]);
      return apply(original, self, args);
    });
  }

  function forget(id: string): void {
    delete awaited[id];
    delete slow[id];
    delete late[id];
  }

  /** Awaits something with no timer of its own, until the returned function is called. */
  function hold(time = shortTimer): () => void {
    const id = `hold${++holds}`;
    if ((running?.action ?? action) === action) awaited[id] = now() + time;
    return () => void delete awaited[id];
  }

  watchScheduler('setTimeout', 'clearTimeout', 'timer', false);
  watchScheduler('setInterval', 'clearInterval', 'timer', true);
  watchScheduler('requestAnimationFrame', 'cancelAnimationFrame', 'frame', false);
  for (const body of [Blob.prototype, Response.prototype]) {
    for (const name of ['text', 'json', 'blob', 'arrayBuffer']) {
      wrap(body, name, (original, self, args) => (apply(original, self, args) as Promise<unknown>).finally(hold()));
    }
  }
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer']) {
    wrap(FileReader.prototype, name, (original, self, args) => {
      (self as FileReader).addEventListener('loadend', hold(), { once: true });
      return apply(original, self, args);
    });
  }
  for (const name of ['back', 'forward', 'go']) {
    wrap(History.prototype, name, (original, self, args) => {
      listen('popstate', hold(), { once: true });
      return apply(original, self, args);
    });
  }

  // A dialog says that it has closed only when the next frame is drawn, and a page may act on the answer then.
  const awaitClosing = (dialog: unknown): void => {
    if (dialog instanceof HTMLDialogElement && dialog.open) dialog.addEventListener('close', hold(closingTime), { once: true });
  };
  listen('beforetoggle', ({ target }) => awaitClosing(target), true);
  wrap(HTMLDialogElement.prototype, 'close', (original, self, args) => {
    awaitClosing(self);
    return apply(original, self, args);
  });

  // What a worker is told to do, it does a moment later. So does one that is still starting.
  const workers = window as unknown as Record<string, { prototype: object } | undefined>;
  const started = new WeakSet<object>();
  const sharedPorts = new WeakSet<object>();
  if (typeof SharedWorker !== 'undefined') {
    window.SharedWorker = new NativeProxy(SharedWorker, {
      construct(original, args: ConstructorParameters<typeof SharedWorker>, kind): SharedWorker {
        const worker = Reflect.construct(original, args, kind) as SharedWorker;
        sharedPorts.add(worker.port);
        return worker;
      },
    });
  }
  for (const name of ['Worker', 'ServiceWorker', 'MessagePort']) {
    wrap(workers[name]?.prototype ?? {}, 'postMessage', (original, self, args) => {
      const worker = self as EventTarget;
      if (name === 'MessagePort' && !sharedPorts.has(worker)) return apply(original, self, args);
      if (action > 0) worker.addEventListener('message', hold(started.has(worker) ? workerTime : shortTimer), { once: true });
      started.add(worker);
      return apply(original, self, args);
    });
  }

  // errand hears which requests the page makes by itself, so that it does not take a poll for an action's write.
  function tellIfOwn(method: unknown, address: unknown, body: unknown): void {
    if (!own || typeof method !== 'string' || method.toUpperCase() === 'GET' || !URL.canParse(address as string, document.baseURI)) return;
    tell?.(stringify({ url: new URL(address as string, document.baseURI).href, body: typeof body === 'string' ? body.slice(0, 200) : '' }));
  }
  wrap(window, 'fetch', (original, self, args) => {
    const [resource, options] = args as [Request | undefined, RequestInit | undefined];
    if (own) tellIfOwn(options?.method ?? resource?.method, resource?.url ?? resource, options?.body);
    return apply(original, self, args);
  });
  const opened = new WeakMap<object, unknown[]>();
  wrap(XMLHttpRequest.prototype, 'open', (original, self, args) => {
    opened.set(self as object, args);
    return apply(original, self, args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (original, self, args) => {
    const [method, address] = opened.get(self as object) ?? [];
    tellIfOwn(method, address, args[0]);
    return apply(original, self, args);
  });

  // And it hears of input. If it is not acting at that moment, the person is.
  let toldOfInput = -Infinity;
  for (const name of ['pointerdown', 'keydown']) {
    listen(name, ({ isTrusted }) => {
      if (!isTrusted || now() < toldOfInput + 200) return;
      toldOfInput = now();
      tell?.('{}');
    }, true);
  }

  // A person's browser scrolls smoothly, and for a key begins only after some frames.
  listen('keydown', ({ key }) => void (/^(Home|End|Page)/.test(key) && (awaited.key = now() + 3 * frameTimer)), true);
  listen('scroll', () => void (awaited.scroll = began + longestAnimation), { capture: true, passive: true });
  listen('scrollend', () => void delete awaited.scroll, true);

  // The browser tells of a download only once the site has answered.
  let downloads = false;
  (window as { navigation?: EventTarget }).navigation?.addEventListener('navigate', (event) => {
    downloads ||= typeof (event as { downloadRequest?: unknown }).downloadRequest === 'string';
  });

  /** Whether a CSS animation that is about to end, or has hardly begun, may still bring something into view. */
  function isRevealing(): boolean {
    const all = now() < began + longestAnimation ? animations() : [];
    for (let i = 0; i < all.length; i++) {
      const effect = all[i]?.effect as KeyframeEffect | null;
      if (all[i]?.playState !== 'running' || !effect || effect.pseudoElement) continue;
      const { endTime, progress } = effect.getComputedTiming();
      const length = +(endTime as number);
      if (length > slowAnimation || length > longestAnimation && (progress ?? 0) > firstSight) continue;
      const changed = keys(effect.getKeyframes()[0] ?? {});
      for (let j = 0; j < changed.length; j++) if (revealing.test(changed[j] ?? '')) return true;
    }
    return false;
  }

  /** Whether something on the screen turns round and round, as a sign to wait does. */
  function isSpinning(): boolean {
    return animations().some(({ effect, playState }) => {
      if (!(effect instanceof KeyframeEffect) || playState !== 'running' || effect.getComputedTiming().endTime !== Infinity) return false;
      const turns = effect.getKeyframes().some((frame) => 'rotate' in frame || String(frame.transform).includes('rotate'));
      return turns && effect.target?.checkVisibility({ opacityProperty: true, visibilityProperty: true }) === true;
    });
  }

  /** Whether a timer that the page has set as it loaded, or for the latest action, has yet to run, or the page shows a spinner. */
  const expectsMore = (): boolean => keys(late).some((id) => late[id] === 0 || late[id] === action) || isSpinning();

  function isAwaiting(work: Record<string, number>): boolean {
    const ids = keys(work);
    for (let i = 0; i < ids.length; i++) if ((work[ids[i] ?? ''] ?? 0) > now()) return true;
    return false;
  }

  const isBusy = (): boolean => isAwaiting(awaited) || isAwaiting(slow) || isRevealing();

  function begin(longestTimer: number): void {
    action++;
    began = now();
    awaited = {};
    slow = {};
    patience = longestTimer;
    downloads = false;
    page.__errandFlashes?.begin();
    page.__errandSockets?.resume();
  }

  /** The write has come. */
  function hurry(): void {
    patience = 0;
    slow = {};
  }

  /** Resolves when nothing is awaited and two turns of the event loop left the DOM alone. It says whether a download was asked for. */
  async function quiet(limit: number, afterFrame: boolean): Promise<{ downloads: boolean; flashes?: unknown[] }> {
    const deadline = now() + limit;
    const channel = new Channel();
    let calm = 0, turns = 0;
    const observer = new Observer(() => (calm = 0));
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    // A frame that is not on screen never draws.
    if (afterFrame) await new NativePromise((resolve) => void (nextFrame(resolve), later(resolve, 2 * frameTimer)));
    while (calm < 2 && turns < 50 && now() < deadline) {
      if (isBusy()) {
        calm = 0;
        await new NativePromise((resolve) => later(resolve, 4));
      } else {
        calm++;
        turns++;
        await new NativePromise((resolve) => void ((channel.port1.onmessage = resolve), channel.port2.postMessage(0)));
      }
    }
    observer.disconnect();
    channel.port1.close();
    return { downloads, flashes: page.__errandFlashes?.gone() };
  }

  Object.defineProperty(window, key, { value: { begin, hurry, quiet, expectsMore, isOwn: () => own, sinceAction: () => (action > 0 ? now() - began : Infinity) } });
})();
