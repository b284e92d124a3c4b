// The offscreen document.

import type { Favour } from './offstage.js';

/** navigator.clipboard serves only a document that has the focus, which this one cannot have. */
function useClipboard(text?: string): string {
  const field = document.body.appendChild(Object.assign(document.createElement('textarea'), { value: text ?? '' }));
  field.focus();
  field.select();
  document.execCommand(text === undefined ? 'paste' : 'copy');
  field.remove();
  return field.value;
}

chrome.runtime.onMessage.addListener((favour: Favour, sender, reply) => {
  if (!sender.tab) reply(useClipboard(favour.text));
});
