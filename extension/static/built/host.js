import { t } from './dom.js';
import { reachOffscreen } from './offstage.js';
const protocol = 1;
const [beat, idleTime] = [20_000, 30 * 60_000];
export class Host {
    hear;
    lost;
    trouble = '';
    alone = false;
    port;
    connecting = Promise.resolve();
    used = 0;
    constructor(hear, lost) {
        this.hear = hear;
        this.lost = lost;
        setInterval(() => this.alone && Date.now() - this.used < idleTime && void chrome.runtime.getPlatformInfo(), beat);
    }
    connect(to) {
        return (this.connecting = this.connecting.then(async () => {
            if (this.port && (!this.alone || to !== 'best'))
                return;
            const absent = /not found|forbidden/.test(await this.greet(chrome.runtime.connectNative('errand'), false));
            if (absent && !this.port && to !== 'program' && await this.greet(await reachOffscreen('agent'), true))
                this.trouble = t('notInstalled');
        }).catch(console.error));
    }
    greet(port, alone) {
        let [parts, refusal] = ['', ''];
        return new Promise((resolve) => {
            const hear = (message) => {
                if (message.kind === 'hello') {
                    if (this.port) {
                        this.port.disconnect();
                        this.lost();
                    }
                    [this.port, this.alone, this.trouble, this.used] = [port, alone, '', Date.now()];
                    resolve('');
                }
                else if (message.kind === 'refusal') {
                    refusal = message.text;
                }
                else if (message.kind !== 'part') {
                    this.hear(message);
                }
                else if (message.text) {
                    parts += message.text;
                }
                else {
                    const whole = parts;
                    parts = '';
                    hear(JSON.parse(whole));
                }
            };
            port.onMessage.addListener(hear);
            port.onDisconnect.addListener(() => {
                const reason = chrome.runtime.lastError?.message ?? 'it has ended';
                const wasOpen = this.port === port;
                if (wasOpen || !/not found|forbidden/.test(reason))
                    this.trouble = refusal || t(alone ? 'agentEnded' : 'hostEnded');
                resolve(reason);
                if (!wasOpen)
                    return;
                this.port = undefined;
                this.lost();
            });
            port.postMessage({ kind: 'hello', protocol });
        });
    }
    get isOpen() {
        return this.port !== undefined;
    }
    send(message) {
        this.used = Date.now();
        this.port?.postMessage(message);
    }
}
