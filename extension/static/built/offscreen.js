import { serveModel } from './model/supervisor.js';
function useClipboard(text) {
    const field = document.body.appendChild(Object.assign(document.createElement('textarea'), { value: text ?? '' }));
    field.focus();
    field.select();
    document.execCommand(text === undefined ? 'paste' : 'copy');
    field.remove();
    return field.value;
}
function serveAgent(port) {
    const agent = new Worker('/built/agent.js', { type: 'module' });
    const end = () => {
        agent.terminate();
        port.disconnect();
    };
    agent.onmessage = ({ data }) => (data ? port.postMessage(JSON.parse(data)) : end());
    port.onMessage.addListener((message) => agent.postMessage(JSON.stringify(message)));
    port.onDisconnect.addListener((agent.onerror = end));
}
chrome.runtime.onMessage.addListener((name, sender) => {
    if (sender.tab)
        return;
    const port = chrome.runtime.connect({ name });
    if (name.startsWith('agent'))
        serveAgent(port);
    else if (name.startsWith('model'))
        serveModel(port);
    else
        port.onMessage.addListener(({ text }) => port.postMessage(useClipboard(text)));
});
