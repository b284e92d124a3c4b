// A model that is loaded, and how it writes a reply.

import type { PreTrainedModel, PreTrainedTokenizer } from '@huggingface/transformers';
import { type Schema, after, isOver, start } from './grammar.js';
import { Reader } from './reader.js';
import { type Runtime, ModelError, type Variant, loadRuntime } from './runtime.js';
import type { Job, Piece, Result } from './shapes.js';
import { fromCache, nowhere, cachedSize, cachedTemplate } from './cache.js';
import { Vocabulary } from './vocabulary.js';

/** In tokens. A cache in WebAssembly is copied in and out for each token, so a long one is slow. */
const contexts = { webgpu: 8192, wasm: 4096 };
/** The marks between which Qwen and Gemma reason. */
const thoughts: Record<string, string> = { '<think>': '</think>', '<|channel>': '<channel|>' };

export class LoadedModel {
  private readonly vocabulary: Vocabulary;
  private readonly reader: Reader;
  private readonly ends: unknown[];

  private constructor(runtime: Runtime, private readonly tokenizer: PreTrainedTokenizer, model: PreTrainedModel, readonly context: number) {
    this.vocabulary = new Vocabulary(tokenizer);
    this.reader = new Reader(runtime, model);
    this.ends = [model.generation_config?.eos_token_id, tokenizer.eos_token_id].flat();
  }

  /** It comes from the cache alone: nothing here reaches the network. */
  static async load(name: string, variant: Variant): Promise<LoadedModel> {
    const runtime = await loadRuntime();
    if (!await cachedSize(name, variant)) throw new ModelError('notDownloaded', name);
    Object.assign(runtime.env, { remoteHost: nowhere, remotePathTemplate: '{model}/', fetch: fromCache });
    const [tokenizer, model] = await Promise.all([runtime.AutoTokenizer.from_pretrained(name), runtime.AutoModelForCausalLM.from_pretrained(name, variant)]);
    const template = await cachedTemplate(name);
    if (template) tokenizer.chat_template = template;
    return new LoadedModel(runtime, tokenizer, model, Math.min(contexts[variant.device], model.config.max_position_embeddings || Infinity));
  }

  private promptOf({ messages = '[]', tools = 'null', think }: Job, answering: boolean, upTo?: number): number[] {
    const options = { tokenize: false as const, tools: JSON.parse(tools) as object[] | null, add_generation_prompt: answering, enable_thinking: think };
    return this.vocabulary.encode(this.tokenizer.apply_chat_template((JSON.parse(messages) as { role: string; content: string }[]).slice(0, upTo), options));
  }

  /** tell hears each piece, and rejects if the reply is no longer wanted. */
  async reply(job: Job, tell: (piece: Piece) => Promise<void>): Promise<Result> {
    const { vocabulary, reader, context } = this;
    const prompt = this.promptOf(job, true);
    const room = Math.min(job.maxTokens || Infinity, context - prompt.length);
    if (room <= 0) return { context, full: true, promptTokens: prompt.length };
    let news = { content: '', thinking: '' };
    const result = { context, content: '', thinking: '', cut: true, promptTokens: prompt.length, cachedTokens: 0, outputTokens: 0 };
    const pause = (): Promise<void> => {
      const piece = news;
      news = { content: '', thinking: '' };
      return tell(piece);
    };
    result.cachedTokens = await reader.begin(prompt, this.promptOf(job, false, -1).length, Math.min(this.promptOf(job, false).length, prompt.length - 1), pause);

    const decoder = new TextDecoder();
    let ways = job.schema ? start(JSON.parse(job.schema) as Schema) : undefined;
    let closing: string | undefined;
    const write = (id: number): void => {
      const [bytes, part] = [vocabulary.bytesOf(id), closing ? 'thinking' as const : 'content' as const];
      const text = decoder.decode(bytes, { stream: true });
      if (ways && !closing) ways = after(ways, bytes);
      news[part] += text;
      result[part] += text;
    };
    while (result.outputTokens < room) {
      let tokens = [vocabulary.choose(reader.scores)];
      const [free = 0] = tokens;
      if (closing ? vocabulary.mark(free) === closing : job.think && result.outputTokens === 0 && thoughts[vocabulary.mark(free)]) {
        closing = closing ? undefined : thoughts[vocabulary.mark(free)];
      } else if (ways && !closing) {
        (tokens = [vocabulary.choose(reader.scores, ways)]).forEach(write);
        const certain = vocabulary.forced(ways);
        certain.forEach(write);
        tokens.push(...certain);
      } else if (this.ends.includes(free)) {
        result.cut = closing !== undefined;
        break;
      } else {
        write(free);
      }
      result.outputTokens += tokens.length;
      if (ways && isOver(ways)) {
        result.cut = false;
        break;
      }
      if (result.outputTokens < room) await reader.read(tokens, pause);
    }
    await pause();
    return result;
  }
}
