// The models that have been downloaded. They are kept under an address that leads nowhere, whichever mirror they came from.

import { type Runtime, ModelError, type Variant, messageOf } from './runtime.js';

export const nowhere = 'https://models.invalid/';
const hub = 'https://huggingface.co';
/** WebAssembly has 4 GB of addresses, and holds the weights twice while it loads them. */
const mostForWasm = 1.8e9;
const templateFile = 'chat_template.jinja';
const optional = ['generation_config.json', templateFile];

const open = (): Promise<Cache> => caches.open('models');
const seal = (name: string, { dtype }: Variant): string => `${nowhere}${name}/whole-${dtype}`;

export interface Part {
  file: string;
  url: string;
  size: number;
}

export async function fromCache(url: string | URL): Promise<Response> {
  return (await (await open()).match(url)) ?? new Response(null, { status: 404 });
}

/** The chat template of a model that keeps it in a file of its own, which the runtime's tokenizers do not read. Else it is empty. */
export async function cachedTemplate(name: string): Promise<string> {
  return (await fromCache(`${nowhere}${name}/${templateFile}`)).text();
}

/** The size of a model that is there whole, or else zero. */
export async function cachedSize(name: string, variant: Variant): Promise<number> {
  return Number(await (await fromCache(seal(name, variant))).text());
}

/** The models of which any part is there. */
export async function cachedNames(): Promise<string[]> {
  return [...new Set((await (await open()).keys()).map(({ url }) => url.slice(nowhere.length).split('/', 2).join('/')))];
}

export async function remove(name: string): Promise<void> {
  const cache = await open();
  for (const key of await cache.keys()) if (key.url.startsWith(`${nowhere}${name}/`)) await cache.delete(key);
}

/** Asks the hub or a mirror which files a model needs for text, and how large each is. */
export async function survey({ env, AutoConfig, ModelRegistry }: Runtime, name: string, variant: Variant, mirror: string): Promise<Part[]> {
  env.remoteHost = mirror || hub;
  let parts: Part[];
  try {
    const files = await ModelRegistry.get_model_files(name, { ...variant, config: await AutoConfig.from_pretrained(name) });
    parts = await Promise.all([...files.filter((file) => !/(audio|vision)_encoder/.test(file)), 'tokenizer.json', 'tokenizer_config.json', templateFile].map(async (file) =>
      ({ file, url: `${env.remoteHost.replace(/\/+$/, '')}/${name}/resolve/main/${file}`, size: (await ModelRegistry.get_file_metadata(name, file)).size ?? 0 })));
  } catch (error) {
    throw new ModelError('noSource', messageOf(error));
  }
  const missing = parts.find(({ file, size }) => !size && !optional.includes(file));
  if (missing) throw new ModelError('noWeights', missing.file);
  if (variant.device === 'wasm' && total(parts) > mostForWasm) throw new ModelError('tooLarge');
  return parts.filter(({ size }) => size);
}

export const total = (parts: Part[]): number => parts.reduce((sum, { size }) => sum + size, 0);

/** Each file is kept whole or not at all, so a second try goes on with the first that is missing. */
export async function download(name: string, variant: Variant, parts: Part[], signal: AbortSignal, progress: (bytes: number) => void): Promise<void> {
  const cache = await open();
  let done = 0;
  try {
    for (const { file, url, size } of parts) {
      const [key, end] = [`${nowhere}${name}/${file}`, done + size];
      if (Number((await cache.match(key))?.headers.get('content-length')) !== size) {
        const { ok, status, body } = await fetch(url, { signal, cache: 'no-store' });
        if (!ok || !body) throw new Error(`${file}: HTTP ${status}`);
        const counted = body.pipeThrough(new TransformStream<Uint8Array, Uint8Array>({
          transform(chunk, onward) {
            progress((done += chunk.length));
            onward.enqueue(chunk);
          },
          flush(onward) {
            if (done !== end) onward.error(new Error(`${file} is not of the size that was announced`));
          },
        }));
        await cache.put(key, new Response(counted, { headers: { 'content-length': String(size) } }));
      }
      progress((done = end));
    }
    await cache.put(seal(name, variant), new Response(String(done)));
  } catch (error) {
    if (signal.aborted) throw new ModelError('downloadCancelled');
    throw new ModelError(error instanceof DOMException && /Quota|Unknown/.test(error.name) ? 'storageFull' : 'downloadBroke', messageOf(error));
  }
}
