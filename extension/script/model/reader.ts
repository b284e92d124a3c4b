// Feeds tokens to a model, and keeps what it has made of earlier prompts.
//
// A cache cannot be cut back where it lies on the GPU, has a sliding window or holds a recurrent state. But each pass makes
// a new one and leaves the old as it was, so the caches at the ends of a few prompts are kept, and a new prompt goes on
// from the longest that it begins with.

import type { DynamicCache, PreTrainedModel, Tensor } from '@huggingface/transformers';
import { type Ports, portsOf } from './ports.js';
import type { Runtime } from './runtime.js';

/** Tokens in one pass. It bounds the memory for their scores, and the time until a stop is heard. */
const stride = 128;
const mostKept = 3;
/** Tokens from which a prompt's instructions are worth a place of its own. */
const worthKeeping = 64;

interface Place {
  tokens: number[];
  cache: DynamicCache;
}

function shared(a: number[], b: number[]): number {
  const differs = a.findIndex((token, i) => token !== b[i]);
  return differs < 0 ? a.length : differs;
}

export class Reader {
  /** The last is the one that was used last. */
  private kept: Place[] = [];
  private at: Place;
  private readonly ports: Ports;
  /** The model's score for each token to come next. */
  scores: Float32Array = new Float32Array();

  constructor(private readonly runtime: Runtime, private readonly model: PreTrainedModel) {
    this.at = { tokens: [], cache: new runtime.DynamicCache() };
    this.ports = portsOf(model);
  }

  /**
   * Reads a prompt, and returns how many tokens it did not have to read. Another task may repeat
   * its opening, and the next step all that is lasting.
   */
  async begin(prompt: number[], opening: number, lasting: number, pause: () => Promise<void>): Promise<number> {
    const [from] = this.kept.filter(({ tokens }) => tokens.length < prompt.length && shared(tokens, prompt) === tokens.length).sort((a, b) => b.tokens.length - a.tokens.length);
    const cached = from?.tokens.length ?? 0;
    await this.move(from ?? { tokens: [], cache: new this.runtime.DynamicCache() });
    if (from) await this.keep();
    for (const stop of !from && opening > worthKeeping && opening < lasting ? [opening, lasting] : [lasting]) {
      await this.read(prompt.slice(this.at.tokens.length, stop), pause);
      await this.keep();
    }
    await this.read(prompt.slice(this.at.tokens.length), pause);
    return cached;
  }

  async read(tokens: number[], pause: () => Promise<void>): Promise<void> {
    const { Tensor, DynamicCache, ones } = this.runtime;
    for (let i = 0; i < tokens.length; i += stride) {
      await pause();
      const fresh = tokens.slice(i, i + stride);
      const all = [...this.at.tokens, ...fresh];
      const { logits, ...present } = (await this.model.forward({
        input_ids: new Tensor('int64', fresh.map(BigInt), [1, fresh.length]), attention_mask: ones([1, all.length]),
        past_key_values: this.at.tokens.length > 0 ? this.at.cache : null, num_logits_to_keep: new Tensor('int64', [1n], []),
        position_ids: this.positions(fresh.length),
      })) as Record<string, Tensor> & { logits: Tensor };
      this.scores = logits.slice(null, -1, null).to('float32').data as Float32Array;
      const past = this.ports.states.map(([output, input]) => [input, present[output]!] as const);
      await this.move({ tokens: all, cache: new DynamicCache(Object.fromEntries(past)) });
    }
  }

  /** The runtime counts plain positions itself. Those with several axes it would give for the cached tokens too. */
  private positions(count: number): Tensor | undefined {
    const { axes } = this.ports;
    if (!axes) return undefined;
    const positions = BigInt64Array.from({ length: axes * count }, (_, i) => BigInt(this.at.tokens.length + i % count));
    return new this.runtime.Tensor('int64', positions, [axes, 1, count]);
  }

  private async move(to: Place): Promise<void> {
    if (!this.kept.includes(this.at)) await this.at.cache.dispose();
    this.at = to;
  }

  /** The oldest goes, unless most of the others begin with it: that is the start of every task. */
  private async keep(): Promise<void> {
    this.kept = [...this.kept.filter((place) => place !== this.at), this.at];
    if (this.kept.length <= mostKept) return;
    const uses = (place: Place): number => this.kept.filter(({ tokens }) => shared(place.tokens, tokens) === place.tokens.length).length;
    const [root] = this.kept.toSorted((a, b) => uses(b) - uses(a));
    const [dropped] = this.kept.splice(this.kept[0] === root ? 1 : 0, 1);
    await dropped?.cache.dispose();
  }
}
