// The worker in which errand's agent runs as WebAssembly. Each message is a text of JSON, as the program would send it.

declare const Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };

const early: string[] = [];
onmessage = ({ data }: MessageEvent<string>) => early.push(data);

/** internal/browser/relay calls this once it can hear. */
function listen(hear: (text: string) => void): void {
  onmessage = ({ data }: MessageEvent<string>) => hear(data);
  for (const text of early) hear(text);
}

async function run(): Promise<void> {
  Object.assign(globalThis, { listen });
  await import(new URL('/agent/wasm_exec.js', location.href).href);
  const go = new Go();
  await go.run((await WebAssembly.instantiateStreaming(fetch('/agent/errand.wasm'), go.importObject)).instance);
}

void run().catch(console.error).then(() => postMessage(''));

export {};
