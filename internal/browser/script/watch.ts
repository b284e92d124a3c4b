// Tells the work that an action set off from the work that a page does anyway, so that errand
// waits for the first alone. It has to run among the page's own globals, since timers cannot be
// seen from outside. It runs before the page does and keeps its own copies of the builtins. A page
// that tampers with it can only change how long errand waits, and Go bounds that.
(() => {
  const key = '__errandWatch';
  if (key in window) return;

  /** Milliseconds. A longer timer is a schedule, not a response. */
  const shortTimer = 500;
  /** Milliseconds. A timer this quick that sets itself again draws an animation. */
  const frameTimer = 50;
  /** Milliseconds for which an animation is awaited. */
  const longestAnimation = 700;
  /** A chain of timers longer than this is a clock. */
  const longestChain = 4;
  const revealing = /opacity|transform|translate|scale|height|width|visibility|^(top|left|right|bottom)$|margin|clip|grid/i;

  type Callback = (...args: unknown[]) => unknown;
  interface Cause { action: number; chain: number; callback: unknown }

  const { apply } = Reflect;
  const { keys } = Object;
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
      const cause: Cause = { action: running?.action ?? action, chain: (running?.chain ?? 0) + 1, callback };
      const loops = repeats || cause.chain > longestChain || running?.callback === callback;
      let id = '';
      args[0] = function (this: unknown, ...given: unknown[]): unknown {
        if (!repeats) delete awaited[id];
        running = cause;
        try {
          return apply(callback as Callback, this, given);
        } finally {
          running = undefined;
        }
      };
      const handle = apply(original, self, args) as number;
      id = kind + handle;
      if (cause.action === action && !loops && delay <= shortTimer) awaited[id] = now() + delay + shortTimer;
      if (cause.action === action && loops && delay <= frameTimer && action > 0) awaited[id] = began + longestAnimation;
      return handle;
    });
    wrap(window, clear, (original, self, args) => {
      if (typeof args[0] === 'number') delete awaited[kind + args[0]];
      return apply(original, self, args);
    });
  }

  /** Awaits something with no timer of its own, until the returned function is called. */
  function hold(): () => void {
    const id = `hold${++holds}`;
    if ((running?.action ?? action) === action) awaited[id] = now() + shortTimer;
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

  // A person's browser scrolls smoothly, and for a key begins only after some frames.
  listen('keydown', ({ key }) => void (/^(Home|End|Page)/.test(key) && (awaited.key = now() + 3 * frameTimer)), true);
  listen('scroll', () => void (awaited.scroll = began + longestAnimation), { capture: true, passive: true });
  listen('scrollend', () => void delete awaited.scroll, true);

  // The browser tells of a download only once the site has answered.
  let downloads = false;
  (window as { navigation?: EventTarget }).navigation?.addEventListener('navigate', (event) => {
    downloads ||= typeof (event as { downloadRequest?: unknown }).downloadRequest === 'string';
  });

  /** Whether a CSS animation that is about to end may still bring something into view. */
  function isRevealing(): boolean {
    const all = now() < began + longestAnimation ? animations() : [];
    for (let i = 0; i < all.length; i++) {
      const effect = all[i]?.effect as KeyframeEffect | null;
      if (all[i]?.playState !== 'running' || !effect || effect.pseudoElement) continue;
      if (+(effect.getComputedTiming().endTime as number) > longestAnimation) continue;
      const changed = keys(effect.getKeyframes()[0] ?? {});
      for (let j = 0; j < changed.length; j++) if (revealing.test(changed[j] ?? '')) return true;
    }
    return false;
  }

  function isBusy(): boolean {
    const ids = keys(awaited);
    for (let i = 0; i < ids.length; i++) if ((awaited[ids[i] ?? ''] ?? 0) > now()) return true;
    return isRevealing();
  }

  function begin(): void {
    action++;
    began = now();
    awaited = {};
    downloads = false;
  }

  /** Resolves when nothing is awaited and two turns of the event loop left the DOM alone, with whether a download was asked for. */
  async function quiet(limit: number, afterFrame: boolean): Promise<boolean> {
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
    return downloads;
  }

  Object.defineProperty(window, key, { value: { begin, quiet } });
})();
