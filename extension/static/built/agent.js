const early = [];
onmessage = ({ data }) => early.push(data);
function listen(hear) {
    onmessage = ({ data }) => hear(data);
    for (const text of early)
        hear(text);
}
async function run() {
    Object.assign(globalThis, { listen });
    await import(new URL('/agent/wasm_exec.js', location.href).href);
    const go = new Go();
    await go.run((await WebAssembly.instantiateStreaming(fetch('/agent/errand.wasm'), go.importObject)).instance);
}
void run().catch(console.error).then(() => postMessage(''));
export {};
