import { part, t, translate } from './dom.js';
import { Picker } from './picker.js';
import { drawQuestions, drawTalk } from './transcript.js';
const [task, shared, picker] = [part('task'), part('shared'), new Picker()];
const framed = parent !== window;
let tab = 0;
let genuine = false;
const early = [];
let port;
let scene;
let form = framed ? 'box' : 'panel';
let [selection, spent, refusal] = ['', '', ''];
let next;
function tell(request) {
    if (!genuine)
        return void early.push(request);
    if (!port) {
        port = chrome.runtime.connect();
        port.onMessage.addListener((message) => ('refusal' in message ? receive(message) : draw(message)));
        port.onDisconnect.addListener(() => {
            port = undefined;
            if (scene?.working !== 'none')
                tell({ kind: 'show', tab });
        });
        port.postMessage({ kind: 'show', tab });
    }
    port.postMessage(request);
}
function tellPage(message) {
    return chrome.tabs.sendMessage(tab, message, { frameId: 0 }).catch(() => '');
}
function become(wanted) {
    if (framed && genuine)
        void tellPage({ kind: 'show', form: wanted });
}
function draw(now = scene) {
    part('selection').hidden = !selection;
    part('quote').textContent = selection.slice(0, 200);
    if (now?.tab !== tab)
        return;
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
    for (const id of ['here', 'behind', 'record', 'clear'])
        part(id).hidden = working;
}
async function lookAtSelection() {
    const text = String(await tellPage({ kind: 'selection' })).trim();
    selection = text === spent ? '' : text;
    draw();
}
function dropSelection() {
    [spent, selection] = [selection || spent, ''];
    draw();
}
function begin(here) {
    const text = task.value.trim();
    const workflow = picker.isOpen && picker.take();
    next = here ? 'chat' : form === 'box' ? 'none' : undefined;
    if (workflow)
        tell({ kind: 'workflow', here, ...workflow });
    else if (text && !picker.isOpen)
        tell({ kind: 'task', here, text, selection });
}
function receive(receipt) {
    if ((refusal = receipt.refusal))
        return draw();
    picker.follow((task.value = ''));
    dropSelection();
    if (next)
        become(next);
}
function press(event) {
    const typing = event.target === task || part('fields').contains(event.target);
    if (event.isComposing)
        return;
    if (event.key === 'Escape')
        become('none');
    else if (event.key === 'Enter' && typing && !event.shiftKey)
        begin(!event.ctrlKey && !event.metaKey);
    else if (event.target === task && picker.isOpen && /^Arrow(Up|Down)$/.test(event.key))
        picker.move(event.key === 'ArrowUp' ? -1 : 1);
    else
        return;
    event.preventDefault();
}
async function followFront() {
    const [own, [front]] = await Promise.all([chrome.tabs.getCurrent(), chrome.tabs.query({ active: true, currentWindow: true })]);
    if (!(genuine = !own))
        return;
    [tab, refusal] = [front?.id ?? 0, ''];
    for (const request of [{ kind: 'show', tab }, ...early.splice(0)])
        tell(request);
    await lookAtSelection();
}
async function hearPage({ form: wanted, focus, ticket }) {
    document.body.className = form = wanted;
    if (focus && wanted !== 'none')
        task.focus();
    tab ||= (await chrome.tabs.getCurrent())?.id ?? 0;
    genuine ||= await tellPage({ kind: 'vouch', ticket }) === true;
    if (!genuine)
        return document.body.replaceChildren();
    for (const request of [{ kind: 'shown', form: wanted }, ...early.splice(0)])
        tell(request);
    fit();
    await lookAtSelection();
}
function fit() {
    if (genuine && form === 'box')
        void tellPage({ kind: 'fit', height: document.body.offsetHeight });
}
translate();
document.body.className = form;
task.ariaLabel = task.placeholder = t('task');
onkeydown = press;
onfocus = () => {
    if (document.activeElement === document.body)
        task.focus();
    if (genuine)
        void lookAtSelection();
};
task.oninput = () => {
    if (task.value.startsWith('/') && !picker.isOpen)
        tell({ kind: 'workflows' });
    picker.follow(task.value);
};
shared.onchange = () => tell({ kind: 'share', shared: shared.checked });
for (const kind of ['stop', 'clear', 'disable'])
    part(kind).onclick = () => tell({ kind });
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
    onmessage = ({ source, data }) => source === parent && hearPage(data);
    onblur = () => genuine && form === 'box' && tellPage({ kind: 'blurred' });
    new ResizeObserver(fit).observe(document.body);
}
else {
    task.focus();
    chrome.tabs.onActivated.addListener(() => void followFront());
    void followFront();
}
