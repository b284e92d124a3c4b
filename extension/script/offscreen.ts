// The offscreen document. It has the clipboard, and starts the workers for the agent and the model, which a service worker cannot.

import { serveModel } from './model/supervisor.js';

/** navigator.clipboard serves only a document that has the focus, which this one cannot have. */
function useClipboard(text?: string): string {
  const field = document.body.appendChild(Object.assign(document.createElement('textarea'), { value: text ?? '' }));
  field.focus();
  field.select();
  document.execCommand(text === undefined ? 'paste' : 'copy');
  field.remove();
  return field.value;
}

/** The agent lasts as long as its port. An empty message means that it has ended. */
function serveAgent(port: chrome.runtime.Port): void {
  const agent = new Worker('/built/agent.js', { type: 'module' });
  const end = (): void => {
    agent.terminate();
    port.disconnect();
  };
  agent.onmessage = ({ data }: MessageEvent<string>) => (data ? port.postMessage(JSON.parse(data)) : end());
  port.onMessage.addListener((message) => agent.postMessage(JSON.stringify(message)));
  port.onDisconnect.addListener((agent.onerror = end));
}

// It calls back, since listening for ports would hold those of the panels open when the service worker has gone.
chrome.runtime.onMessage.addListener((name: string, sender) => {
  if (sender.tab) return;
  const port = chrome.runtime.connect({ name });
  if (name.startsWith('agent')) serveAgent(port);
  else if (name.startsWith('model')) serveModel(port);
  else port.onMessage.addListener(({ text }: { text?: string }) => port.postMessage(useClipboard(text)));
});
