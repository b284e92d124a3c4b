"use strict";
(() => {
    const key = '__errandWatch';
    const page = window;
    const tell = page.__errandTell;
    delete page.__errandTell;
    if (key in window)
        return;
    const shortTimer = 500;
    const workerTime = 200;
    const closingTime = 2000;
    const frameTimer = 50;
    const longestAnimation = 700;
    const slowAnimation = 2000;
    const firstSight = 0.1;
    const lateTimer = 6000;
    const longestChain = 4;
    const revealing = /opacity|transform|translate|scale|height|width|visibility|^(top|left|right|bottom)$|margin|clip|grid/i;
    const { apply } = Reflect;
    const { keys } = Object;
    const { stringify } = JSON;
    const soon = queueMicrotask.bind(window);
    const NativePromise = Promise, NativeProxy = Proxy, Observer = MutationObserver, Channel = MessageChannel;
    const now = performance.now.bind(performance);
    const later = setTimeout.bind(window), nextFrame = requestAnimationFrame.bind(window);
    const animations = document.getAnimations.bind(document);
    const listen = addEventListener.bind(window);
    let action = 0;
    let began = now();
    let running;
    let awaited = {};
    let holds = 0;
    let patience = 0;
    let slow = {};
    const late = {};
    let own = false;
    function endOwnAfter(hops) {
        if (hops > 0)
            soon(() => endOwnAfter(hops - 1));
        else
            own = false;
    }
    function wrap(owner, name, call) {
        const methods = owner;
        const original = methods[name];
        if (original)
            methods[name] = new NativeProxy(original, { apply: call });
    }
    function watchScheduler(set, clear, kind, repeats) {
        wrap(window, set, (original, self, args) => {
            const callback = args[0];
            if (typeof callback !== 'function')
                return apply(original, self, args);
            const delay = kind === 'frame' ? 0 : +args[1] || 0;
            const cause = { action: running?.action ?? action, chain: (running?.chain ?? 0) + 1, callback, delay };
            const setsItself = running?.callback === callback;
            const loops = repeats || cause.chain > longestChain || setsItself;
            const putsOff = setsItself && delay < (running?.delay ?? 0);
            if (own)
                cause.action = 0;
            let id = '';
            args[0] = function (...given) {
                if (!repeats)
                    forget(id);
                running = cause;
                own = cause.action === 0 && action > 0 && kind === 'timer';
                try {
                    return apply(callback, this, given);
                }
                finally {
                    running = undefined;
                    if (own)
                        endOwnAfter(8);
                }
            };
            const handle = apply(original, self, args);
            id = kind + handle;
            if (cause.action === action && !loops && delay <= shortTimer)
                awaited[id] = now() + delay + shortTimer;
            if (cause.action === action && loops && delay <= frameTimer && action > 0)
                awaited[id] = began + longestAnimation;
            if (cause.action === action && (!loops || putsOff) && delay <= patience)
                slow[id] = now() + delay + shortTimer;
            if (!loops && kind === 'timer' && delay > shortTimer && delay <= lateTimer)
                late[id] = cause.action;
            return handle;
        });
        wrap(window, clear, (original, self, args) => {
            if (typeof args[0] === 'number')
                forget(kind + args[0]);
            return apply(original, self, args);
        });
    }
    function forget(id) {
        delete awaited[id];
        delete slow[id];
        delete late[id];
    }
    function hold(time = shortTimer) {
        const id = `hold${++holds}`;
        if ((running?.action ?? action) === action)
            awaited[id] = now() + time;
        return () => void delete awaited[id];
    }
    watchScheduler('setTimeout', 'clearTimeout', 'timer', false);
    watchScheduler('setInterval', 'clearInterval', 'timer', true);
    watchScheduler('requestAnimationFrame', 'cancelAnimationFrame', 'frame', false);
    for (const body of [Blob.prototype, Response.prototype]) {
        for (const name of ['text', 'json', 'blob', 'arrayBuffer']) {
            wrap(body, name, (original, self, args) => apply(original, self, args).finally(hold()));
        }
    }
    for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer']) {
        wrap(FileReader.prototype, name, (original, self, args) => {
            self.addEventListener('loadend', hold(), { once: true });
            return apply(original, self, args);
        });
    }
    for (const name of ['back', 'forward', 'go']) {
        wrap(History.prototype, name, (original, self, args) => {
            listen('popstate', hold(), { once: true });
            return apply(original, self, args);
        });
    }
    const awaitClosing = (dialog) => {
        if (dialog instanceof HTMLDialogElement && dialog.open)
            dialog.addEventListener('close', hold(closingTime), { once: true });
    };
    listen('beforetoggle', ({ target }) => awaitClosing(target), true);
    wrap(HTMLDialogElement.prototype, 'close', (original, self, args) => {
        awaitClosing(self);
        return apply(original, self, args);
    });
    const workers = window;
    const started = new WeakSet();
    const sharedPorts = new WeakSet();
    if (typeof SharedWorker !== 'undefined') {
        window.SharedWorker = new NativeProxy(SharedWorker, {
            construct(original, args, kind) {
                const worker = Reflect.construct(original, args, kind);
                sharedPorts.add(worker.port);
                return worker;
            },
        });
    }
    for (const name of ['Worker', 'ServiceWorker', 'MessagePort']) {
        wrap(workers[name]?.prototype ?? {}, 'postMessage', (original, self, args) => {
            const worker = self;
            if (name === 'MessagePort' && !sharedPorts.has(worker))
                return apply(original, self, args);
            if (action > 0)
                worker.addEventListener('message', hold(started.has(worker) ? workerTime : shortTimer), { once: true });
            started.add(worker);
            return apply(original, self, args);
        });
    }
    function tellIfOwn(method, address, body) {
        if (!own || typeof method !== 'string' || method.toUpperCase() === 'GET' || !URL.canParse(address, document.baseURI))
            return;
        tell?.(stringify({ url: new URL(address, document.baseURI).href, body: typeof body === 'string' ? body.slice(0, 200) : '' }));
    }
    wrap(window, 'fetch', (original, self, args) => {
        const [resource, options] = args;
        if (own)
            tellIfOwn(options?.method ?? resource?.method, resource?.url ?? resource, options?.body);
        return apply(original, self, args);
    });
    const opened = new WeakMap();
    wrap(XMLHttpRequest.prototype, 'open', (original, self, args) => {
        opened.set(self, args);
        return apply(original, self, args);
    });
    wrap(XMLHttpRequest.prototype, 'send', (original, self, args) => {
        const [method, address] = opened.get(self) ?? [];
        tellIfOwn(method, address, args[0]);
        return apply(original, self, args);
    });
    let toldOfInput = -Infinity;
    for (const name of ['pointerdown', 'keydown']) {
        listen(name, ({ isTrusted }) => {
            if (!isTrusted || now() < toldOfInput + 200)
                return;
            toldOfInput = now();
            tell?.('{}');
        }, true);
    }
    listen('keydown', ({ key }) => void (/^(Home|End|Page)/.test(key) && (awaited.key = now() + 3 * frameTimer)), true);
    listen('scroll', () => void (awaited.scroll = began + longestAnimation), { capture: true, passive: true });
    listen('scrollend', () => void delete awaited.scroll, true);
    let downloads = false;
    window.navigation?.addEventListener('navigate', (event) => {
        downloads ||= typeof event.downloadRequest === 'string';
    });
    function isRevealing() {
        const all = now() < began + longestAnimation ? animations() : [];
        for (let i = 0; i < all.length; i++) {
            const effect = all[i]?.effect;
            if (all[i]?.playState !== 'running' || !effect || effect.pseudoElement)
                continue;
            const { endTime, progress } = effect.getComputedTiming();
            const length = +endTime;
            if (length > slowAnimation || length > longestAnimation && (progress ?? 0) > firstSight)
                continue;
            const changed = keys(effect.getKeyframes()[0] ?? {});
            for (let j = 0; j < changed.length; j++)
                if (revealing.test(changed[j] ?? ''))
                    return true;
        }
        return false;
    }
    function isSpinning() {
        return animations().some(({ effect, playState }) => {
            if (!(effect instanceof KeyframeEffect) || playState !== 'running' || effect.getComputedTiming().endTime !== Infinity)
                return false;
            const turns = effect.getKeyframes().some((frame) => 'rotate' in frame || String(frame.transform).includes('rotate'));
            return turns && effect.target?.checkVisibility({ opacityProperty: true, visibilityProperty: true }) === true;
        });
    }
    const expectsMore = () => keys(late).some((id) => late[id] === 0 || late[id] === action) || isSpinning();
    function isAwaiting(work) {
        const ids = keys(work);
        for (let i = 0; i < ids.length; i++)
            if ((work[ids[i] ?? ''] ?? 0) > now())
                return true;
        return false;
    }
    const isBusy = () => isAwaiting(awaited) || isAwaiting(slow) || isRevealing();
    function begin(longestTimer) {
        action++;
        began = now();
        awaited = {};
        slow = {};
        patience = longestTimer;
        downloads = false;
        page.__errandFlashes?.begin();
        page.__errandSockets?.resume();
    }
    function hurry() {
        patience = 0;
        slow = {};
    }
    async function quiet(limit, afterFrame) {
        const deadline = now() + limit;
        const channel = new Channel();
        let calm = 0, turns = 0;
        const observer = new Observer(() => (calm = 0));
        observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
        if (afterFrame)
            await new NativePromise((resolve) => void (nextFrame(resolve), later(resolve, 2 * frameTimer)));
        while (calm < 2 && turns < 50 && now() < deadline) {
            if (isBusy()) {
                calm = 0;
                await new NativePromise((resolve) => later(resolve, 4));
            }
            else {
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
