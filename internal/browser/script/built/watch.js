"use strict";
(() => {
    const key = '__errandWatch';
    if (key in window)
        return;
    const shortTimer = 500;
    const frameTimer = 50;
    const longestAnimation = 700;
    const longestChain = 4;
    const revealing = /opacity|transform|translate|scale|height|width|visibility|^(top|left|right|bottom)$|margin|clip|grid/i;
    const { apply } = Reflect;
    const { keys } = Object;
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
            const cause = { action: running?.action ?? action, chain: (running?.chain ?? 0) + 1, callback };
            const loops = repeats || cause.chain > longestChain || running?.callback === callback;
            let id = '';
            args[0] = function (...given) {
                if (!repeats)
                    delete awaited[id];
                running = cause;
                try {
                    return apply(callback, this, given);
                }
                finally {
                    running = undefined;
                }
            };
            const handle = apply(original, self, args);
            id = kind + handle;
            if (cause.action === action && !loops && delay <= shortTimer)
                awaited[id] = now() + delay + shortTimer;
            if (cause.action === action && loops && delay <= frameTimer && action > 0)
                awaited[id] = began + longestAnimation;
            return handle;
        });
        wrap(window, clear, (original, self, args) => {
            if (typeof args[0] === 'number')
                delete awaited[kind + args[0]];
            return apply(original, self, args);
        });
    }
    function hold() {
        const id = `hold${++holds}`;
        if ((running?.action ?? action) === action)
            awaited[id] = now() + shortTimer;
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
            if (+effect.getComputedTiming().endTime > longestAnimation)
                continue;
            const changed = keys(effect.getKeyframes()[0] ?? {});
            for (let j = 0; j < changed.length; j++)
                if (revealing.test(changed[j] ?? ''))
                    return true;
        }
        return false;
    }
    function isBusy() {
        const ids = keys(awaited);
        for (let i = 0; i < ids.length; i++)
            if ((awaited[ids[i] ?? ''] ?? 0) > now())
                return true;
        return isRevealing();
    }
    function begin() {
        action++;
        began = now();
        awaited = {};
        downloads = false;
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
        return downloads;
    }
    Object.defineProperty(window, key, { value: { begin, quiet } });
})();
