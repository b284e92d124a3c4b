// transformers.js as it is bundled, and what this machine can run it on.

import type { Device } from './shapes.js';

export type Runtime = typeof import('@huggingface/transformers');

/** An error whose message is the name of one of the extension's. */
export class ModelError extends Error {
  constructor(name: string, readonly detail = '') {
    super(name);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

const inRuntime = (file: string): string => new URL(`/runtime/${file}`, location.href).href;

export async function loadRuntime(): Promise<Runtime> {
  const runtime = (await import(inRuntime('transformers.min.js')).catch(() => Promise.reject(new ModelError('noRuntime')))) as Runtime;
  Object.assign(runtime.env, { allowLocalModels: false, useBrowserCache: false, useWasmCache: false });
  Object.assign(runtime.env.backends.onnx.wasm ?? {}, {
    wasmPaths: { mjs: inRuntime('ort-wasm-simd-threaded.asyncify.mjs'), wasm: inRuntime('ort-wasm-simd-threaded.asyncify.wasm') },
    numThreads: Math.min(8, Math.max(2, navigator.hardwareConcurrency >> 1)),
  });
  return runtime;
}

/** Where a model runs, and which of its weights that takes. */
export interface Variant {
  device: Device;
  dtype: 'q4f16' | 'q4';
}

/** A GPU that is only software is slower than WebAssembly, and so is taken only on request. */
export async function variantFor(wanted: Device | ''): Promise<Variant> {
  const adapter = wanted === 'wasm' ? null : await (navigator.gpu as GPU | undefined)?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter && wanted === 'webgpu') throw new ModelError('noWebGPU');
  if (!adapter || adapter.info.isFallbackAdapter && !wanted) return { device: 'wasm', dtype: 'q4' };
  return { device: 'webgpu', dtype: adapter.features.has('shader-f16') ? 'q4f16' : 'q4' };
}
