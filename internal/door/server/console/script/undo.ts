import { call, pathOf } from './api.js';
import { h } from './dom.js';
import { begin } from './jobs.js';
import { dialog, notice, plain } from './parts.js';
import { t } from './words.js';

interface UndoPlan {
  changes: { id: string; text: string }[];
  lasting: string[];
}

/** Shows what undoing a run would do. The person's yes to that list is their yes to its writes. */
export async function undoDialog(run: number): Promise<void> {
  const { changes, lasting } = await call<UndoPlan>('GET', pathOf('runs', run, 'undo'));
  const title = t('Undoing run {0}', run);
  const rest = lasting.length > 0 && [h('b', {}, t('This cannot be taken back:')), h('ul', {}, lasting.map((text) => h('li', {}, plain(text))))];
  if (changes.length === 0) {
    notice(title, h('p', {}, t('There is nothing that errand can take back.')), rest);
    return;
  }
  dialog(title, t('Undo'), () => begin({ undo: { run, changes: changes.map((change) => change.id) }, allow: ['send', 'delete'] }),
    h('b', {}, t('errand will take these back, the latest first:')), h('ol', {}, changes.map(({ text }) => h('li', {}, plain(text)))), rest);
}
