const chinese = await (await fetch(new URL('words/zh.json', import.meta.url))).json();
export const language = () => ((localStorage.getItem('language') ?? navigator.language).startsWith('zh') ? 'zh' : 'en');
export function t(words, ...values) {
    return (language() === 'zh' ? chinese[words] : words).replace(/\{(\d)\}/g, (_, place) => String(values[Number(place)]));
}
