const defaults = { model: '', modelURL: '', modelKey: '', maxSteps: 0, think: false, mirror: '', device: '', button: true, disabled: [] };
export function preferences() {
    return chrome.storage.local.get(defaults);
}
export function prefer(change) {
    return chrome.storage.local.set(change);
}
