const protocol = 1;
export class Host {
    hear;
    lost;
    trouble = '';
    port;
    constructor(hear, lost) {
        this.hear = hear;
        this.lost = lost;
    }
    connect() {
        if (this.port)
            return;
        const port = (this.port = chrome.runtime.connectNative('errand'));
        let parts = '';
        this.trouble = '';
        port.onMessage.addListener((message) => {
            if (message.kind === 'refusal') {
                this.trouble = message.text;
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
                this.hear(JSON.parse(whole));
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
    send(message) {
        this.port?.postMessage(message);
    }
}
