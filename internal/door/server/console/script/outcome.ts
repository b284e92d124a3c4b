// What a run has come to: its answer, its differences and its files.

import { loadPicture } from './api.js';
import { downloads, fetchButton, isTable, tableAt } from './data.js';
import { type Child, h } from './dom.js';
import { actions, answerOf, card, difference, link, note, plain } from './parts.js';
import type { KeptFile, Report, RunDetail } from './shapes.js';

const rowsShown = 10;

async function collected(file: KeptFile): Promise<Child> {
  const path = `files/${file.id}`;
  const rows = await tableAt(path, rowsShown).catch(() => null); // a site's own file may be no table after all
  const name = h('a', { href: link('data', 'files', file.id, file.name) }, file.name);
  return rows ? [h('div', { class: 'spread' }, h('h3', {}, name), actions(downloads(path, file.name))), rows] : actions(fetchButton(file, file.name));
}

function pictureOf(file: KeptFile): HTMLElement {
  const picture = h('img', { alt: file.name, class: 'evidence' });
  loadPicture(picture, `files/${file.id}`).catch(() => picture.remove());
  return picture;
}

export async function outcome(run: RunDetail, report: Report): Promise<Child> {
  const { answer, error, files } = run;
  const others = files.filter((file) => !isTable(file));
  const changes = run.changed && answerOf({ ...run, answer: report.differences ?? answer });
  return (answer || error || files.length > 0) && card(
    changes ? difference(changes.split('\n')) : answer && h('p', { class: 'text answer' }, answerOf(run)),
    error && note('bad', plain(error)),
    run.changed && others.filter((file) => file.name.endsWith('.png')).map(pictureOf),
    await Promise.all(files.filter(isTable).map(collected)),
    others.length > 0 && actions(others.map((file) => fetchButton(file, file.name))));
}
