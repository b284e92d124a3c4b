// Holds each message of a WebSocket until errand has judged it, since the browser can pause requests but not these.
// It runs in pages and in workers, before they do. If errand has gone, messages are let through again.
(() => {
  const key = '__errandSockets';
  const scope = globalThis as { __errandAsk?: (message: string) => void; __errandWatch?: { isOwn(): boolean } };
  const ask = scope.__errandAsk;
  delete scope.__errandAsk;
  if (!ask || key in scope || typeof WebSocket === 'undefined') return;

  /** So many seconds pass before errand counts as gone. They are counted one by one, since a page may be blocked. */
  const patience = 3;
  /** errand reads at most so many characters or bytes of a message. */
  const longest = 65536;

  type Data = string | Blob | ArrayBuffer;
  interface Waiting { socket: WebSocket; data: Data; heard: boolean }

  const { apply } = Reflect;
  const { stringify } = JSON;
  const later = setTimeout.bind(globalThis);
  const prototype = WebSocket.prototype as unknown as Record<'send' | 'close', (...args: unknown[]) => void>;
  const { send, close } = prototype;
  const waiting = new Map<number, Waiting>();
  const closing = new Map<WebSocket, unknown[]>();
  let count = 0;
  let holding = true;

  /** The page may reuse its buffer as soon as send returns. */
  function copy(data: unknown): Data {
    if (ArrayBuffer.isView(data)) return data.buffer.slice(data.byteOffset, data.byteOffset + data.byteLength) as ArrayBuffer;
    if (data instanceof ArrayBuffer) return data.slice(0);
    return data instanceof Blob ? data : String(data);
  }

  function textOf(data: Data): string {
    if (typeof data === 'string') return data.slice(0, longest);
    return data instanceof Blob ? '(binary data)' : new TextDecoder().decode(data.slice(0, longest));
  }

  const hasWaiting = (socket: WebSocket): boolean => [...waiting.values()].some((other) => other.socket === socket);

  /** Sends or drops a message, and returns whether it went. */
  function release(id: number, goes: boolean): boolean {
    const message = waiting.get(id);
    if (!message) return false;
    const { socket, data } = message;
    waiting.delete(id);
    goes &&= socket.readyState === socket.OPEN;
    if (goes) apply(send, socket, [data]);
    const closeArgs = closing.get(socket);
    if (closeArgs && !hasWaiting(socket) && closing.delete(socket)) apply(close, socket, closeArgs);
    return goes;
  }

  function awaitAnswer(id: number, seconds: number): void {
    if (waiting.get(id)?.heard !== false) return;
    if (seconds > 0) return void later(() => awaitAnswer(id, seconds - 1), 1000);
    holding = false;
    for (const [other, { heard }] of waiting) release(other, !heard);
  }

  prototype.send = new Proxy(send, {
    apply(original, socket: WebSocket, args: unknown[]): void {
      if (!holding || socket.readyState !== socket.OPEN || args.length === 0) return apply(original, socket, args);
      const data = copy(args[0]);
      const replies = (globalThis as { event?: Event }).event;
      const own = (replies?.type === 'message' && replies.target === socket) || scope.__errandWatch?.isOwn() === true;
      waiting.set(++count, { socket, data, heard: false });
      ask(stringify({ id: count, url: socket.url, text: textOf(data), own }));
      awaitAnswer(count, patience);
    },
  });
  prototype.close = new Proxy(close, {
    apply(original, socket: WebSocket, args: unknown[]): void {
      if (hasWaiting(socket)) closing.set(socket, args);
      else apply(original, socket, args);
    },
  });

  /** errand has the message, and will take its time. */
  function keep(id: number): void {
    const message = waiting.get(id);
    if (message) message.heard = true;
  }

  Object.defineProperty(scope, key, { value: { release, keep, resume: () => void (holding = true) } });
})();
