import { ModelError, messageOf } from './runtime.js';
export const nowhere = 'https://models.invalid/';
const hub = 'https://huggingface.co';
const mostForWasm = 1.8e9;
const templateFile = 'chat_template.jinja';
const optional = ['generation_config.json', templateFile];
const open = () => caches.open('models');
const seal = (name, { dtype }) => `${nowhere}${name}/whole-${dtype}`;
export async function fromCache(url) {
    return (await (await open()).match(url)) ?? new Response(null, { status: 404 });
}
export async function cachedTemplate(name) {
    return (await fromCache(`${nowhere}${name}/${templateFile}`)).text();
}
export async function cachedSize(name, variant) {
    return Number(await (await fromCache(seal(name, variant))).text());
}
export async function cachedNames() {
    return [...new Set((await (await open()).keys()).map(({ url }) => url.slice(nowhere.length).split('/', 2).join('/')))];
}
export async function remove(name) {
    const cache = await open();
    for (const key of await cache.keys())
        if (key.url.startsWith(`${nowhere}${name}/`))
            await cache.delete(key);
}
export async function survey({ env, AutoConfig, ModelRegistry }, name, variant, mirror) {
    env.remoteHost = mirror || hub;
    let parts;
    try {
        const files = await ModelRegistry.get_model_files(name, { ...variant, config: await AutoConfig.from_pretrained(name) });
        parts = await Promise.all([...files.filter((file) => !/(audio|vision)_encoder/.test(file)), 'tokenizer.json', 'tokenizer_config.json', templateFile].map(async (file) => ({ file, url: `${env.remoteHost.replace(/\/+$/, '')}/${name}/resolve/main/${file}`, size: (await ModelRegistry.get_file_metadata(name, file)).size ?? 0 })));
    }
    catch (error) {
        throw new ModelError('noSource', messageOf(error));
    }
    const missing = parts.find(({ file, size }) => !size && !optional.includes(file));
    if (missing)
        throw new ModelError('noWeights', missing.file);
    if (variant.device === 'wasm' && total(parts) > mostForWasm)
        throw new ModelError('tooLarge');
    return parts.filter(({ size }) => size);
}
export const total = (parts) => parts.reduce((sum, { size }) => sum + size, 0);
export async function download(name, variant, parts, signal, progress) {
    const cache = await open();
    let done = 0;
    try {
        for (const { file, url, size } of parts) {
            const [key, end] = [`${nowhere}${name}/${file}`, done + size];
            if (Number((await cache.match(key))?.headers.get('content-length')) !== size) {
                const { ok, status, body } = await fetch(url, { signal, cache: 'no-store' });
                if (!ok || !body)
                    throw new Error(`${file}: HTTP ${status}`);
                const counted = body.pipeThrough(new TransformStream({
                    transform(chunk, onward) {
                        progress((done += chunk.length));
                        onward.enqueue(chunk);
                    },
                    flush(onward) {
                        if (done !== end)
                            onward.error(new Error(`${file} is not of the size that was announced`));
                    },
                }));
                await cache.put(key, new Response(counted, { headers: { 'content-length': String(size) } }));
            }
            progress((done = end));
        }
        await cache.put(seal(name, variant), new Response(String(done)));
    }
    catch (error) {
        if (signal.aborted)
            throw new ModelError('downloadCancelled');
        throw new ModelError(error instanceof DOMException && /Quota|Unknown/.test(error.name) ? 'storageFull' : 'downloadBroke', messageOf(error));
    }
}
