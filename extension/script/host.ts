// The connection to errand: the program, which the browser starts, or where that is not installed its agent as WebAssembly.

import { t } from './dom.js';
import { reachOffscreen } from './offscreenclient.js';
import type { FromHost, ToHost } from './shapes.js';

/** Changes whenever the two sides could misread each other. internal/browser/relay has the same number. */
const protocol = 1;
/** The program keeps this worker awake. For the agent, which ends with it, that takes a call now and then, until it has long been idle. */
const [beat, idleTime] = [20_000, 30 * 60_000];

export class Host {
  /** Why errand cannot be reached. It is empty while it can. */
  trouble = '';
  /** True if it is the agent. */
  alone = false;
  private port?: chrome.runtime.Port;
  private connecting = Promise.resolve();
  private used = 0;

  constructor(private readonly hear: (message: FromHost) => void, private readonly lost: () => void) {
    setInterval(() => this.alone && Date.now() - this.used < idleTime && void chrome.runtime.getPlatformInfo(), beat);
  }

  /** Connects to the program, to either, or to the program even if the agent is running. It ends when that has worked or failed. */
  connect(to: 'program' | 'either' | 'best'): Promise<void> {
    return (this.connecting = this.connecting.then(async () => {
      if (this.port && (!this.alone || to !== 'best')) return;
      const absent = /not found|forbidden/.test(await this.greet(chrome.runtime.connectNative('errand'), false));
      if (absent && !this.port && to !== 'program' && await this.greet(await reachOffscreen('agent'), true)) this.trouble = t('notInstalled');
    }).catch(console.error));
  }

  /** Returns why the other side has not answered, or nothing. */
  private greet(port: chrome.runtime.Port, alone: boolean): Promise<string> {
    const parts: string[] = [];
    let refusal = '';
    return new Promise((resolve) => {
      const hear = (message: FromHost): void => {
        switch (message.kind) {
          case 'hello':
            if (this.port) {
              this.port.disconnect();
              this.lost();
            }
            [this.port, this.alone, this.trouble, this.used] = [port, alone, '', Date.now()];
            return resolve('');
          case 'refusal':
            refusal = message.text;
            return;
          case 'part': // an empty one ends the message
            if (message.text) parts.push(message.text);
            else hear(JSON.parse(parts.splice(0).join('')) as FromHost);
            return;
          default:
            this.hear(message);
        }
      };
      port.onMessage.addListener(hear);
      port.onDisconnect.addListener(() => {
        const reason = chrome.runtime.lastError?.message ?? 'it has ended';
        const wasOpen = this.port === port;
        if (wasOpen || !/not found|forbidden/.test(reason)) this.trouble = refusal || t(alone ? 'agentEnded' : 'hostEnded');
        resolve(reason);
        if (!wasOpen) return;
        this.port = undefined;
        this.lost();
      });
      port.postMessage({ kind: 'hello', protocol } satisfies ToHost);
    });
  }

  get isOpen(): boolean {
    return this.port !== undefined;
  }

  /** Throws for a message that is too large. */
  send(message: ToHost): void {
    this.used = Date.now();
    this.port?.postMessage(message);
  }
}
