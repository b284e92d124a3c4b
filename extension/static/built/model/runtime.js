export class ModelError extends Error {
    detail;
    constructor(name, detail = '') {
        super(name);
        this.detail = detail;
    }
}
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
const inRuntime = (file) => new URL(`/runtime/${file}`, location.href).href;
export async function loadRuntime() {
    const runtime = (await import(inRuntime('transformers.min.js')).catch(() => Promise.reject(new ModelError('noRuntime'))));
    Object.assign(runtime.env, { allowLocalModels: false, useBrowserCache: false, useWasmCache: false });
    Object.assign(runtime.env.backends.onnx.wasm ?? {}, {
        wasmPaths: { mjs: inRuntime('ort-wasm-simd-threaded.asyncify.mjs'), wasm: inRuntime('ort-wasm-simd-threaded.asyncify.wasm') },
        numThreads: Math.min(8, Math.max(2, navigator.hardwareConcurrency >> 1)),
    });
    return runtime;
}
export async function variantFor(wanted) {
    const adapter = wanted === 'wasm' ? null : await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
    if (!adapter && wanted === 'webgpu')
        throw new ModelError('noWebGPU');
    if (!adapter || adapter.info.isFallbackAdapter && !wanted)
        return { device: 'wasm', dtype: 'q4' };
    return { device: 'webgpu', dtype: adapter.features.has('shader-f16') ? 'q4f16' : 'q4' };
}
