// The worker's way to the offscreen document, which has what a service worker lacks.

export interface Favour {
  kind: 'clipboard';
  text?: string;
}

let opening: Promise<void> | undefined;

async function open(): Promise<void> {
  if (!await chrome.offscreen.hasDocument()) await chrome.offscreen.createDocument({ url: 'offscreen.html', reasons: ['CLIPBOARD'], justification: 'The clipboard' });
}

export async function askOffscreen(favour: Favour): Promise<string> {
  await (opening ??= open().finally(() => (opening = undefined)));
  return chrome.runtime.sendMessage<Favour, string>(favour);
}
