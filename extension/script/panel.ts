// The side panel, and in a frame on a page the box and the chat.

import { part, t, translate } from './dom.js';
import { Picker } from './picker.js';
import type { Form, Receipt, Request, Scene, ToFrame, ToPage } from './shapes.js';
import { drawQuestions, drawTalk } from './transcript.js';

const [task, shared, picker] = [part<HTMLTextAreaElement>('task'), part<HTMLInputElement>('shared'), new Picker()];
const framed = parent !== window;
let tab = 0;
/** False in a copy that a page has framed or opened itself. */
let genuine = false;
/** What the person has asked for while that, and the tab, were not yet known. */
const early: Request[] = [];
let port: chrome.runtime.Port | undefined;
let scene: Scene | undefined;
let form: Form | 'panel' = framed ? 'box' : 'panel';
/** A selection goes with one task, and not at all once it is dropped. */
let [selection, spent, refusal] = ['', '', ''];
/** What becomes of the box once the work that was asked for is taken. */
let next: Form | undefined;

/** Connects if need be, which wakes a worker that sleeps. */
function tell(request: Request): void {
  if (!genuine) return void early.push(request);
  if (!port) {
    port = chrome.runtime.connect();
    port.onMessage.addListener((message: Scene | Receipt) => ('refusal' in message ? receive(message) : draw(message)));
    port.onDisconnect.addListener(() => {
      port = undefined;
      if (scene?.working !== 'none') tell({ kind: 'show', tab });
    });
    port.postMessage({ kind: 'show', tab });
  }
  port.postMessage(request);
}

function tellPage(message: ToPage): Promise<unknown> {
  return chrome.tabs.sendMessage(tab, message, { frameId: 0 }).catch(() => ''); // it has no script
}

function become(wanted: Form): void {
  if (framed && genuine) void tellPage({ kind: 'show', form: wanted });
}

function draw(now = scene): void {
  part('selection').hidden = !selection;
  part('quote').textContent = selection.slice(0, 200);
  if (now?.tab !== tab) return;
  const working = (scene = now).working !== 'none';
  drawTalk(now.entries);
  drawQuestions(now.questions, tell);
  picker.know(now.workflows, now.alone);
  part('trouble').textContent = refusal || now.trouble;
  shared.checked = now.shared;
  part('sharing').hidden = now.alone;
  part('chooseModel').hidden = !now.needsModel;
  task.ariaLabel = task.placeholder = t(now.working === 'this' ? 'correction' : 'task');
  part('toPanel').hidden = !framed || !now.asking;
  part('stop').hidden = !working;
  part('working').hidden = !working || now.asking;
  for (const id of ['here', 'behind', 'record', 'clear']) part(id).hidden = working;
}

async function lookAtSelection(): Promise<void> {
  const text = String(await tellPage({ kind: 'selection' })).trim();
  selection = text === spent ? '' : text;
  draw();
}

function dropSelection(): void {
  [spent, selection] = [selection || spent, ''];
  draw();
}

function begin(here: boolean): void {
  const text = task.value.trim();
  const workflow = picker.isOpen && picker.take();
  next = here ? 'chat' : form === 'box' ? 'none' : undefined;
  if (workflow) tell({ kind: 'workflow', here, ...workflow });
  else if (text && !picker.isOpen) tell({ kind: 'task', here, text, selection });
}

/** What was typed stays until the work is taken. */
function receive(receipt: Receipt): void {
  if ((refusal = receipt.refusal)) return draw();
  picker.follow((task.value = ''));
  dropSelection();
  if (next) become(next);
}

function press(event: KeyboardEvent): void {
  const typing = event.target === task || part('fields').contains(event.target as Node);
  if (event.isComposing) return;
  if (event.key === 'Escape') become('none');
  else if (event.key === 'Enter' && typing && !event.shiftKey) begin(!event.ctrlKey && !event.metaKey);
  else if (event.target === task && picker.isOpen && /^Arrow(Up|Down)$/.test(event.key)) picker.move(event.key === 'ArrowUp' ? -1 : 1);
  else return;
  event.preventDefault();
}

async function followFront(): Promise<void> {
  const [own, [front]] = await Promise.all([chrome.tabs.getCurrent(), chrome.tabs.query({ active: true, currentWindow: true })]);
  if (!(genuine = !own)) return; // the side panel is in no tab
  [tab, refusal] = [front?.id ?? 0, ''];
  for (const request of [{ kind: 'show', tab } as const, ...early.splice(0)]) tell(request);
  await lookAtSelection();
}

async function hearPage({ form: wanted, focus, ticket }: ToFrame): Promise<void> {
  document.body.className = form = wanted;
  if (focus && wanted !== 'none') task.focus();
  tab ||= (await chrome.tabs.getCurrent())?.id ?? 0;
  genuine ||= await tellPage({ kind: 'vouch', ticket }) === true;
  if (!genuine) return document.body.replaceChildren();
  for (const request of [{ kind: 'shown', form: wanted } as const, ...early.splice(0)]) tell(request);
  fit();
  await lookAtSelection();
}

function fit(): void {
  if (genuine && form === 'box') void tellPage({ kind: 'fit', height: document.body.offsetHeight });
}

translate();
document.body.className = form;
task.ariaLabel = task.placeholder = t('task');

onkeydown = press;
onfocus = () => {
  if (document.activeElement === document.body) task.focus();
  if (genuine) void lookAtSelection();
};
task.oninput = () => {
  if (task.value.startsWith('/') && !picker.isOpen) tell({ kind: 'workflows' });
  picker.follow(task.value);
};
shared.onchange = () => tell({ kind: 'share', shared: shared.checked });
for (const kind of ['stop', 'clear', 'disable'] as const) part(kind).onclick = () => tell({ kind });
part('here').onclick = () => begin(true);
part('behind').onclick = () => begin(false);
part('record').onclick = () => {
  next = 'none';
  tell({ kind: 'record', here: true, text: task.value.trim() });
};
part('drop').onclick = dropSelection;
part('close').onclick = () => become('none');
part('settings').onclick = part('chooseModel').onclick = () => chrome.runtime.openOptionsPage();
part('toPanel').onclick = () => genuine && chrome.sidePanel.open({ tabId: tab }).then(() => become('none'));

if (framed) {
  onmessage = ({ source, data }: MessageEvent<ToFrame>) => source === parent && hearPage(data);
  onblur = () => genuine && form === 'box' && tellPage({ kind: 'blurred' });
  new ResizeObserver(fit).observe(document.body);
} else {
  task.focus();
  chrome.tabs.onActivated.addListener(() => void followFront());
  void followFront();
}
