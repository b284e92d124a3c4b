// All that the console says is in words/zh.json. English is the key, so the type checker finds a text that has no Chinese.

import type table from './words/zh.json';

const chinese = await (await fetch(new URL('words/zh.json', import.meta.url))).json() as typeof table;

export type Words = keyof typeof chinese;

export const language = (): 'en' | 'zh' => ((localStorage.getItem('language') ?? navigator.language).startsWith('zh') ? 'zh' : 'en');

export function t(words: Words, ...values: (string | number)[]): string {
  return (language() === 'zh' ? chinese[words] : words).replace(/\{(\d)\}/g, (_, place: string) => String(values[Number(place)]));
}
