import { loadPicture } from './api.js';
import { downloads, fetchButton, isTable, tableAt } from './data.js';
import { h } from './dom.js';
import { actions, answerOf, card, difference, link, note, plain } from './parts.js';
const rowsShown = 10;
async function collected(file) {
    const path = `files/${file.id}`;
    const rows = await tableAt(path, rowsShown).catch(() => null);
    const name = h('a', { href: link('data', 'files', file.id, file.name) }, file.name);
    return rows ? [h('div', { class: 'spread' }, h('h3', {}, name), actions(downloads(path, file.name))), rows] : actions(fetchButton(file, file.name));
}
function pictureOf(file) {
    const picture = h('img', { alt: file.name, class: 'evidence' });
    loadPicture(picture, `files/${file.id}`).catch(() => picture.remove());
    return picture;
}
export async function outcome(run, report) {
    const { answer, error, files } = run;
    const others = files.filter((file) => !isTable(file));
    const changes = run.changed && answerOf({ ...run, answer: report.differences ?? answer });
    return (answer || error || files.length > 0) && card(changes ? difference(changes.split('\n')) : answer && h('p', { class: 'text answer' }, answerOf(run)), error && note('bad', plain(error)), run.changed && others.filter((file) => file.name.endsWith('.png')).map(pictureOf), await Promise.all(files.filter(isTable).map(collected)), others.length > 0 && actions(others.map((file) => fetchButton(file, file.name))));
}
