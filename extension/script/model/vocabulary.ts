// A model's tokens as bytes, and the choice among them.

import type { PreTrainedTokenizer } from '@huggingface/transformers';
import { type Way, after, forced } from './grammar.js';

/** A byte-level vocabulary writes each byte that is no printable letter of Latin-1 as one of those from U+0100 on. */
const unprintable = [...Array(256).keys()].filter((byte) => byte <= 0x20 || byte >= 0x7f && byte <= 0xa0 || byte === 0xad);
const encoder = new TextEncoder();

export class Vocabulary {
  /** The bytes of each token of text. The template's marks have none. */
  private readonly bytes: (ArrayLike<number> & Iterable<number> | undefined)[] = [];
  private readonly marks = new Map<number, string>();

  constructor(private readonly tokenizer: PreTrainedTokenizer) {
    const ids = tokenizer.get_vocab();
    const added = (tokenizer._tokenizer as unknown as { get_added_tokens_decoder(): Map<number, unknown> }).get_added_tokens_decoder();
    const byteLevel = ids.has('Ġ') && ids.has('Ċ') && !ids.has('<0x0A>');
    for (const [token, id] of ids) {
      if (added.has(id) && /^<.*>$/.test(token) && !/^<0x/.test(token)) this.marks.set(id, token);
      else if (byteLevel && !added.has(id)) this.bytes[id] = Array.from(token, (letter) => unprintable[letter.charCodeAt(0) - 0x100] ?? letter.charCodeAt(0));
      else this.bytes[id] = /^<0x\w\w>$/.test(token) ? [Number(token.slice(1, 5))] : encoder.encode(token.replaceAll('▁', ' '));
    }
  }

  encode(text: string): number[] {
    return this.tokenizer.encode(text, { add_special_tokens: false });
  }

  mark(id: number): string {
    return this.marks.get(id) ?? '';
  }

  bytesOf(id: number): Uint8Array {
    return Uint8Array.from(this.bytes[id] ?? encoder.encode(this.mark(id)));
  }

  /** The likeliest token, of those that some ways allow if any are given. */
  choose(scores: Float32Array, ways?: Way[]): number {
    const begun = new Map<number, Way[]>();
    const allowed = (id: number): boolean => {
      const [first, ...rest] = this.bytes[id] ?? [];
      if (first === undefined || !ways) return !ways;
      if (!begun.has(first)) begun.set(first, after(ways, [first]));
      return after(begun.get(first) ?? [], rest).length > 0;
    };
    const best = (fits: (id: number) => boolean): number => scores.reduce((lead, score, id) => (score > (scores[lead] ?? -Infinity) && fits(id) ? id : lead), -1);
    const likeliest = best(() => true);
    const chosen = allowed(likeliest) ? likeliest : best(allowed);
    if (chosen < 0) throw new Error('it gives no usable token');
    return chosen;
  }

  /** The tokens that need no choosing, and so can be read at once. The last is left out, since it may be a part of a longer one. */
  forced(ways: Way[]): number[] {
    const tokens = this.encode(new TextDecoder().decode(Uint8Array.from(forced(ways)))).slice(0, -1);
    const wrong = tokens.findIndex((id) => !this.bytes[id] || (ways = after(ways, this.bytesOf(id))).length === 0);
    return wrong < 0 ? tokens : tokens.slice(0, wrong);
  }
}
