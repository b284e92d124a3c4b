function useClipboard(text) {
    const field = document.body.appendChild(Object.assign(document.createElement('textarea'), { value: text ?? '' }));
    field.focus();
    field.select();
    document.execCommand(text === undefined ? 'paste' : 'copy');
    field.remove();
    return field.value;
}
chrome.runtime.onMessage.addListener((favour, sender, reply) => {
    if (!sender.tab)
        reply(useClipboard(favour.text));
});
export {};
