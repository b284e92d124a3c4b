// The connection to errand, which the browser starts. While it is open, the browser keeps this worker awake.

import type { FromHost, ToHost } from './shapes.js';

/** Changes whenever the two sides could misread each other. internal/relay has the same number. */
const protocol = 1;

export class Host {
  /** Why errand cannot be reached. It is empty while it can. */
  trouble = '';
  private port?: chrome.runtime.Port;

  constructor(private readonly hear: (message: FromHost) => void, private readonly lost: () => void) {}

  connect(): void {
    if (this.port) return;
    const port = (this.port = chrome.runtime.connectNative('errand'));
    let parts = '';
    this.trouble = '';
    port.onMessage.addListener((message: FromHost) => {
      if (message.kind === 'refusal') {
        this.trouble = message.text;
      } else if (message.kind !== 'part') {
        this.hear(message);
      } else if (message.text) {
        parts += message.text;
      } else {
        const whole = parts;
        parts = '';
        this.hear(JSON.parse(whole) as FromHost);
      }
    });
    port.onDisconnect.addListener(() => {
      const reason = chrome.runtime.lastError?.message ?? '';
      this.trouble ||= chrome.i18n.getMessage(/not found|forbidden/.test(reason) ? 'notInstalled' : 'hostEnded');
      this.port = undefined;
      this.lost();
    });
    this.send({ kind: 'hello', protocol });
  }

  /** Throws for a message that is too large. */
  send(message: ToHost): void {
    this.port?.postMessage(message);
  }
}
