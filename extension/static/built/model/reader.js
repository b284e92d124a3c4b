import { portsOf } from './ports.js';
const stride = 128;
const mostKept = 3;
const worthKeeping = 64;
function shared(a, b) {
    const differs = a.findIndex((token, i) => token !== b[i]);
    return differs < 0 ? a.length : differs;
}
export class Reader {
    runtime;
    model;
    kept = [];
    at;
    ports;
    scores = new Float32Array();
    constructor(runtime, model) {
        this.runtime = runtime;
        this.model = model;
        this.at = { tokens: [], cache: new runtime.DynamicCache() };
        this.ports = portsOf(model);
    }
    async begin(prompt, opening, lasting, pause) {
        const [from] = this.kept.filter(({ tokens }) => tokens.length < prompt.length && shared(tokens, prompt) === tokens.length).sort((a, b) => b.tokens.length - a.tokens.length);
        const cached = from?.tokens.length ?? 0;
        await this.move(from ?? { tokens: [], cache: new this.runtime.DynamicCache() });
        if (from)
            await this.keep();
        for (const stop of !from && opening > worthKeeping && opening < lasting ? [opening, lasting] : [lasting]) {
            await this.read(prompt.slice(this.at.tokens.length, stop), pause);
            await this.keep();
        }
        await this.read(prompt.slice(this.at.tokens.length), pause);
        return cached;
    }
    async read(tokens, pause) {
        const { Tensor, DynamicCache, ones } = this.runtime;
        for (let i = 0; i < tokens.length; i += stride) {
            await pause();
            const fresh = tokens.slice(i, i + stride);
            const all = [...this.at.tokens, ...fresh];
            const { logits, ...present } = (await this.model.forward({
                input_ids: new Tensor('int64', fresh.map(BigInt), [1, fresh.length]), attention_mask: ones([1, all.length]),
                past_key_values: this.at.tokens.length > 0 ? this.at.cache : null, num_logits_to_keep: new Tensor('int64', [1n], []),
                position_ids: this.positions(fresh.length),
            }));
            this.scores = logits.slice(null, -1, null).to('float32').data;
            const past = this.ports.states.map(([output, input]) => [input, present[output]]);
            await this.move({ tokens: all, cache: new DynamicCache(Object.fromEntries(past)) });
        }
    }
    positions(count) {
        const { axes } = this.ports;
        if (!axes)
            return undefined;
        const positions = BigInt64Array.from({ length: axes * count }, (_, i) => BigInt(this.at.tokens.length + i % count));
        return new this.runtime.Tensor('int64', positions, [axes, 1, count]);
    }
    async move(to) {
        if (!this.kept.includes(this.at))
            await this.at.cache.dispose();
        this.at = to;
    }
    async keep() {
        this.kept = [...this.kept.filter((place) => place !== this.at), this.at];
        if (this.kept.length <= mostKept)
            return;
        const uses = (place) => this.kept.filter(({ tokens }) => shared(place.tokens, tokens) === place.tokens.length).length;
        const [root] = this.kept.toSorted((a, b) => uses(b) - uses(a));
        const [dropped] = this.kept.splice(this.kept[0] === root ? 1 : 0, 1);
        await dropped?.cache.dispose();
    }
}
