const t = (name) => chrome.i18n.getMessage(name);
function part(id) {
    return document.getElementById(id);
}
function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}
const [task, shared, talk] = [part('task'), part('shared'), part('talk')];
let tab = 0;
let port;
let working = false;
let asked = '';
function tell(request) {
    if (!port) {
        port = chrome.runtime.connect();
        port.onMessage.addListener(draw);
        port.onDisconnect.addListener(() => {
            port = undefined;
            if (working)
                part('trouble').textContent = t('hostEnded');
            setWorking(false);
        });
        port.postMessage({ kind: 'show', tab });
    }
    port.postMessage(request);
}
function setWorking(now) {
    working = now;
    part('stop').hidden = !now;
    part('here').hidden = part('behind').hidden = now;
}
const choiceNames = { once: 'once', 'for this run': 'forRun', 'always on this site': 'always', no: 'refuse' };
function questionCard({ id, kind, text, choices }) {
    const reply = make('input', { ariaLabel: t('reply'), placeholder: t('reply'), hidden: kind === 'consent' });
    const buttons = choices.map((choice) => make('button', { className: choice === 'once' ? 'primary' : '', onclick: () => tell({ kind: 'answer', id, choice, text: reply.value }) }, t(kind !== 'consent' && choice === 'once' ? 'goOn' : choiceNames[choice])));
    return make('section', { className: 'question', ariaLabel: t('needs_human') }, make('p', {}, text), reply, make('div', { className: 'row' }, ...buttons));
}
function draw(scene) {
    if (scene.tab !== tab)
        return;
    const atEnd = talk.scrollTop + talk.clientHeight > talk.scrollHeight - 40;
    const item = ({ kind, text }) => make('li', { className: kind }, text || t(kind));
    part('trouble').textContent = scene.trouble;
    shared.checked = scene.shared;
    setWorking(scene.working);
    talk.replaceChildren(...scene.entries.map(item));
    if (asked !== JSON.stringify(scene.questions))
        part('questions').replaceChildren(...scene.questions.map(questionCard));
    asked = JSON.stringify(scene.questions);
    if (atEnd)
        talk.scrollTop = talk.scrollHeight;
}
async function begin(here) {
    const text = task.value.trim();
    if (!text || working)
        return;
    const url = (await chrome.webNavigation.getFrame({ tabId: tab, frameId: 0 }))?.url ?? '';
    const onWeb = /^https?:/.test(url);
    if (here && !onWeb) {
        part('trouble').textContent = t('notAPage');
        return;
    }
    task.value = '';
    tell({ kind: 'task', tab, text, url: onWeb ? url : '', here });
}
async function followFront() {
    const [front] = await chrome.tabs.query({ active: true, currentWindow: true });
    tab = front?.id ?? 0;
    tell({ kind: 'show', tab });
}
document.documentElement.lang = chrome.i18n.getUILanguage();
for (const element of document.querySelectorAll('[data-says]'))
    element.append(t(element.dataset.says ?? ''));
task.ariaLabel = task.placeholder = t('task');
task.onkeydown = (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing)
        return;
    event.preventDefault();
    void begin(!event.ctrlKey && !event.metaKey);
};
part('here').onclick = () => begin(true);
part('behind').onclick = () => begin(false);
part('stop').onclick = () => tell({ kind: 'stop' });
part('clear').onclick = () => tell({ kind: 'clear', tab });
shared.onchange = () => tell({ kind: 'share', tab, shared: shared.checked });
chrome.tabs.onActivated.addListener(() => void followFront());
void followFront();
export {};
