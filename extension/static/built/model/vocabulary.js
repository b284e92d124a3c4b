import { after, forced } from './grammar.js';
const unprintable = [...Array(256).keys()].filter((byte) => byte <= 0x20 || byte >= 0x7f && byte <= 0xa0 || byte === 0xad);
const encoder = new TextEncoder();
export class Vocabulary {
    tokenizer;
    bytes = [];
    marks = new Map();
    constructor(tokenizer) {
        this.tokenizer = tokenizer;
        const ids = tokenizer.get_vocab();
        const added = tokenizer._tokenizer.get_added_tokens_decoder();
        const byteLevel = ids.has('Ġ') && ids.has('Ċ') && !ids.has('<0x0A>');
        for (const [token, id] of ids) {
            if (added.has(id) && /^<.*>$/.test(token) && !/^<0x/.test(token))
                this.marks.set(id, token);
            else if (byteLevel && !added.has(id))
                this.bytes[id] = Array.from(token, (letter) => unprintable[letter.charCodeAt(0) - 0x100] ?? letter.charCodeAt(0));
            else
                this.bytes[id] = /^<0x\w\w>$/.test(token) ? [Number(token.slice(1, 5))] : encoder.encode(token.replaceAll('▁', ' '));
        }
    }
    encode(text) {
        return this.tokenizer.encode(text, { add_special_tokens: false });
    }
    mark(id) {
        return this.marks.get(id) ?? '';
    }
    bytesOf(id) {
        return Uint8Array.from(this.bytes[id] ?? encoder.encode(this.mark(id)));
    }
    choose(scores, ways) {
        const begun = new Map();
        const allowed = (id) => {
            const [first, ...rest] = this.bytes[id] ?? [];
            if (first === undefined || !ways)
                return !ways;
            if (!begun.has(first))
                begun.set(first, after(ways, [first]));
            return after(begun.get(first) ?? [], rest).length > 0;
        };
        const best = (fits) => scores.reduce((lead, score, id) => (score > (scores[lead] ?? -Infinity) && fits(id) ? id : lead), -1);
        const likeliest = best(() => true);
        const chosen = allowed(likeliest) ? likeliest : best(allowed);
        if (chosen < 0)
            throw new Error('it gives no usable token');
        return chosen;
    }
    forced(ways) {
        const tokens = this.encode(new TextDecoder().decode(Uint8Array.from(forced(ways)))).slice(0, -1);
        const wrong = tokens.findIndex((id) => !this.bytes[id] || (ways = after(ways, this.bytesOf(id))).length === 0);
        return wrong < 0 ? tokens : tokens.slice(0, wrong);
    }
}
