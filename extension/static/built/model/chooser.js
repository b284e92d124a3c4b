import { explain, make, part, t } from '../dom.js';
import { prefer, preferences } from '../settings.js';
import { ModelError, loadRuntime, messageOf, variantFor } from './runtime.js';
import { download, cachedNames, remove, cachedSize, survey, total } from './cache.js';
const offered = {
    'onnx-community/gemma-4-E2B-it-ONNX': 'Gemma 4 E2B',
    'onnx-community/gemma-4-E4B-it-ONNX': 'Gemma 4 E4B',
    'HuggingFaceTB/SmolLM2-360M-Instruct': 'SmolLM2 360M',
};
const inWords = (bytes) => (bytes < 1e9 ? `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB` : `${(bytes / 1e9).toFixed(2)} GB`);
const why = (error) => (error instanceof ModelError ? explain(error.message, error.detail) : messageOf(error));
function rowOf(name, variant) {
    const [state, trouble] = [make('span', { className: 'row' }), make('p', { className: 'failed', role: 'alert' })];
    const button = (label, act, className = '') => make('button', {
        className,
        onclick() {
            trouble.textContent = '';
            act().catch(async (error) => {
                await rest();
                trouble.textContent = why(error);
            });
        },
    }, label);
    async function rest() {
        const [size, { model }, names] = await Promise.all([cachedSize(name, variant), preferences(), cachedNames()]);
        const removal = names.includes(name) ? [button(t('remove'), () => remove(name).then(rest))] : [];
        if (!size)
            state.replaceChildren(button(t('checkSize'), ask), ...removal);
        else
            state.replaceChildren(inWords(size), model === `browser:${name}` ? make('b', {}, t('inUse')) : button(t('use'), use, 'primary'), ...removal);
    }
    async function ask() {
        state.replaceChildren('…');
        const parts = await survey(await loadRuntime(), name, variant, (await preferences()).mirror);
        state.replaceChildren(button(`${t('download')} ${inWords(total(parts))}`, () => fetchAll(parts), 'primary'));
    }
    async function fetchAll(parts) {
        const [stop, bar, count] = [new AbortController(), make('progress', { max: total(parts), value: 0 }), make('small', {})];
        state.replaceChildren(bar, count, make('button', { onclick: () => stop.abort() }, t('stop')));
        await download(name, variant, parts, stop.signal, (bytes) => (count.textContent = `${inWords((bar.value = bytes))} / ${inWords(bar.max)}`));
        await use();
    }
    const use = () => prefer({ model: `browser:${name}` }).then(rest);
    chrome.storage.local.onChanged.addListener(({ model }) => model && !state.querySelector('progress') && void rest());
    void rest();
    return make('li', { className: 'row model', title: name }, make('b', {}, offered[name] ?? name), state, trouble);
}
export async function drawModels() {
    const { device, model } = await preferences();
    try {
        const variant = await variantFor(device);
        const names = new Set([...Object.keys(offered), ...await cachedNames(), .../^browser:([\w.-]+\/[\w.-]+)$/.exec(model)?.slice(1) ?? []]);
        part('variant').textContent = t(variant.device === 'wasm' ? 'onProcessor' : variant.dtype === 'q4' ? 'withoutF16' : 'onGPU');
        part('models').replaceChildren(...[...names].map((name) => rowOf(name, variant)));
    }
    catch (error) {
        part('variant').textContent = why(error);
        part('models').replaceChildren();
    }
}
onbeforeunload = (event) => {
    if (document.querySelector('progress'))
        event.preventDefault();
};
