import { t } from './dom.js';
import { reachOffscreen } from './offscreenclient.js';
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
        const parts = [];
        let refusal = '';
        return new Promise((resolve) => {
            const hear = (message) => {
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
                    case 'part':
                        if (message.text)
                            parts.push(message.text);
                        else
                            hear(JSON.parse(parts.splice(0).join('')));
                        return;
                    default:
                        this.hear(message);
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
