"use strict";
(() => {
    const key = '__errandSockets';
    const scope = globalThis;
    const ask = scope.__errandAsk;
    delete scope.__errandAsk;
    if (!ask || key in scope || typeof WebSocket === 'undefined')
        return;
    const patience = 3;
    const longest = 65536;
    const { apply } = Reflect;
    const { stringify } = JSON;
    const later = setTimeout.bind(globalThis);
    const prototype = WebSocket.prototype;
    const { send, close } = prototype;
    const waiting = new Map();
    const closing = new Map();
    let count = 0;
    let holding = true;
    function copy(data) {
        if (ArrayBuffer.isView(data))
            return data.buffer.slice(data.byteOffset, data.byteOffset + data.byteLength);
        if (data instanceof ArrayBuffer)
            return data.slice(0);
        return data instanceof Blob ? data : String(data);
    }
    function textOf(data) {
        if (typeof data === 'string')
            return data.slice(0, longest);
        return data instanceof Blob ? '(binary data)' : new TextDecoder().decode(data.slice(0, longest));
    }
    const hasWaiting = (socket) => [...waiting.values()].some((other) => other.socket === socket);
    function release(id, goes) {
        const message = waiting.get(id);
        if (!message)
            return false;
        const { socket, data } = message;
        waiting.delete(id);
        goes &&= socket.readyState === socket.OPEN;
        if (goes)
            apply(send, socket, [data]);
        const closeArgs = closing.get(socket);
        if (closeArgs && !hasWaiting(socket) && closing.delete(socket))
            apply(close, socket, closeArgs);
        return goes;
    }
    function awaitAnswer(id, seconds) {
        if (waiting.get(id)?.heard !== false)
            return;
        if (seconds > 0)
            return void later(() => awaitAnswer(id, seconds - 1), 1000);
        holding = false;
        for (const [other, { heard }] of waiting)
            release(other, !heard);
    }
    prototype.send = new Proxy(send, {
        apply(original, socket, args) {
            if (!holding || socket.readyState !== socket.OPEN || args.length === 0)
                return apply(original, socket, args);
            const data = copy(args[0]);
            const replies = globalThis.event;
            const own = (replies?.type === 'message' && replies.target === socket) || scope.__errandWatch?.isOwn() === true;
            waiting.set(++count, { socket, data, heard: false });
            ask(stringify({ id: count, url: socket.url, text: textOf(data), own }));
            awaitAnswer(count, patience);
        },
    });
    prototype.close = new Proxy(close, {
        apply(original, socket, args) {
            if (hasWaiting(socket))
                closing.set(socket, args);
            else
                apply(original, socket, args);
        },
    });
    function keep(id) {
        const message = waiting.get(id);
        if (message)
            message.heard = true;
    }
    Object.defineProperty(scope, key, { value: { release, keep, resume: () => void (holding = true) } });
})();
