import { after, isOver, start } from './grammar.js';
import { Reader } from './reader.js';
import { ModelError, loadRuntime } from './runtime.js';
import { fromCache, nowhere, cachedSize, cachedTemplate } from './cache.js';
import { Vocabulary } from './vocabulary.js';
const contexts = { webgpu: 8192, wasm: 4096 };
const thoughts = { '<think>': '</think>', '<|channel>': '<channel|>' };
export class LoadedModel {
    tokenizer;
    context;
    vocabulary;
    reader;
    ends;
    constructor(runtime, tokenizer, model, context) {
        this.tokenizer = tokenizer;
        this.context = context;
        this.vocabulary = new Vocabulary(tokenizer);
        this.reader = new Reader(runtime, model);
        this.ends = [model.generation_config?.eos_token_id, tokenizer.eos_token_id].flat();
    }
    static async load(name, variant) {
        const runtime = await loadRuntime();
        if (!await cachedSize(name, variant))
            throw new ModelError('notDownloaded', name);
        Object.assign(runtime.env, { remoteHost: nowhere, remotePathTemplate: '{model}/', fetch: fromCache });
        const [tokenizer, model] = await Promise.all([runtime.AutoTokenizer.from_pretrained(name), runtime.AutoModelForCausalLM.from_pretrained(name, variant)]);
        const template = await cachedTemplate(name);
        if (template)
            tokenizer.chat_template = template;
        return new LoadedModel(runtime, tokenizer, model, Math.min(contexts[variant.device], model.config.max_position_embeddings || Infinity));
    }
    promptOf({ messages = '[]', tools = 'null', think }, answering, upTo) {
        const options = { tokenize: false, tools: JSON.parse(tools), add_generation_prompt: answering, enable_thinking: think };
        return this.vocabulary.encode(this.tokenizer.apply_chat_template(JSON.parse(messages).slice(0, upTo), options));
    }
    async reply(job, tell) {
        const { vocabulary, reader, context } = this;
        const prompt = this.promptOf(job, true);
        const room = Math.min(job.maxTokens || Infinity, context - prompt.length);
        if (room <= 0)
            return { context, full: true, promptTokens: prompt.length };
        let news = { content: '', thinking: '' };
        const result = { context, content: '', thinking: '', cut: true, promptTokens: prompt.length, cachedTokens: 0, outputTokens: 0 };
        const pause = () => {
            const piece = news;
            news = { content: '', thinking: '' };
            return tell(piece);
        };
        result.cachedTokens = await reader.begin(prompt, this.promptOf(job, false, -1).length, Math.min(this.promptOf(job, false).length, prompt.length - 1), pause);
        const decoder = new TextDecoder();
        let ways = job.schema ? start(JSON.parse(job.schema)) : undefined;
        let closing;
        const write = (id) => {
            const [bytes, part] = [vocabulary.bytesOf(id), closing ? 'thinking' : 'content'];
            const text = decoder.decode(bytes, { stream: true });
            if (ways && !closing)
                ways = after(ways, bytes);
            news[part] += text;
            result[part] += text;
        };
        while (result.outputTokens < room) {
            let tokens = [vocabulary.choose(reader.scores)];
            const [free = 0] = tokens;
            if (closing ? vocabulary.mark(free) === closing : job.think && result.outputTokens === 0 && thoughts[vocabulary.mark(free)]) {
                closing = closing ? undefined : thoughts[vocabulary.mark(free)];
            }
            else if (ways && !closing) {
                (tokens = [vocabulary.choose(reader.scores, ways)]).forEach(write);
                const certain = vocabulary.forced(ways);
                certain.forEach(write);
                tokens.push(...certain);
            }
            else if (this.ends.includes(free)) {
                result.cut = closing !== undefined;
                break;
            }
            else {
                write(free);
            }
            result.outputTokens += tokens.length;
            if (ways && isOver(ways)) {
                result.cut = false;
                break;
            }
            if (result.outputTokens < room)
                await reader.read(tokens, pause);
        }
        await pause();
        return result;
    }
}
