"use strict";
const lowestPane = 60;
const memory = globalThis;
const generated = (memory.errandGenerated ??= new WeakMap());
function elementOf(node) {
    return node instanceof Element ? node : (node.parentElement ?? node.parentNode.host);
}
function* lineage(element) {
    for (let at = element; at;) {
        yield at;
        at = at.assignedSlot ?? at.parentElement ?? at.parentNode?.host;
    }
}
function boxesOf(node) {
    const sized = (list) => [...list].filter((box) => box.width >= 1 && box.height >= 1);
    if (node instanceof Element) {
        const own = sized(node.getClientRects());
        const inner = node instanceof HTMLSlotElement ? node.assignedNodes({ flatten: true }) : [...(node.shadowRoot ?? node).childNodes];
        const drawn = generated.get(node);
        if (own.length === 0 && drawn && node.getClientRects().length > 0) {
            const { x, y } = node.getBoundingClientRect();
            return [new DOMRect(x + drawn.X, y + drawn.Y, drawn.W, drawn.H)];
        }
        return own.length > 0 ? own : inner.flatMap(boxesOf);
    }
    const range = document.createRange();
    range.selectNodeContents(node);
    return sized(range.getClientRects());
}
function middleOf(box) {
    return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}
function* pointsIn(box) {
    const left = Math.max(box.left, 0), right = Math.min(box.right, innerWidth);
    const top = Math.max(box.top, 0), bottom = Math.min(box.bottom, innerHeight);
    if (right - left < 1 || bottom - top < 1)
        return;
    for (const down of [0.5, 0.2, 0.8]) {
        for (const across of [0.5, 0.2, 0.8])
            yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
    }
}
function obstacle(element, { x, y }) {
    const root = element.getRootNode();
    const hit = root.elementFromPoint(x, y) ?? document.documentElement;
    if ([...lineage(hit)].includes(element) || hit.closest('label')?.control === element)
        return undefined;
    const slotted = [...element.querySelectorAll('slot')].flatMap((slot) => slot.assignedNodes({ flatten: true }));
    return slotted.some((node) => node.contains(hit) || (node instanceof Text && node.parentNode === hit)) ? undefined : hit;
}
function isDisabled(element) {
    const control = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
    return control.matches(':disabled') || control.closest('button:disabled, [aria-disabled=true]') !== null;
}
function isMoving(element) {
    const moves = /transform|translate|scale|rotate|^(top|left|right|bottom|height|width)$|margin|^max/;
    return [...lineage(element)].some((at) => at.getAnimations().some(({ playState, effect }) => playState === 'running' && effect instanceof KeyframeEffect && Number(effect.getComputedTiming().endTime) < 3000 &&
        effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => moves.test(name)))));
}
function meaningOf(element) {
    const row = [...lineage(element)].find((at) => at.textContent.length > element.textContent.length || at.matches('tr, li, [role=row]'));
    return row && row.textContent.length < 400 && row.parentElement && row.parentElement.childElementCount > 3 ? row.textContent : '';
}
function decorates(cover, field) {
    const inner = cover.getBoundingClientRect(), outer = field.getBoundingClientRect();
    return !cover.contains(field) && inner.width <= outer.width + 32 && inner.height <= outer.height + 32;
}
function blockedBy(cover, element) {
    memory.errandCover = [...lineage(cover)].find((at) => at.matches('dialog, [role$=dialog]') && !at.contains(element)) ?? cover;
    return { problem: cover.contains(element) ? 'offscreen' : 'covered' };
}
function placeOf(frame) {
    const box = frame.getBoundingClientRect(), style = getComputedStyle(frame);
    const scale = { x: box.width / frame.offsetWidth, y: box.height / frame.offsetHeight };
    const x = box.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale.x;
    return { origin: { x, y: box.top + (frame.clientTop + parseFloat(style.paddingTop)) * scale.y }, scale };
}
function drawn() {
    return new Promise((resolve) => {
        requestAnimationFrame(() => setTimeout(resolve));
        setTimeout(resolve, 100);
    });
}
function scrollsNatively(pane, vertical) {
    return pane === document.scrollingElement || /auto|scroll/.test(getComputedStyle(pane)[vertical ? 'overflowY' : 'overflowX']);
}
function panesOf(node, vertical) {
    const page = document.scrollingElement ?? document.documentElement;
    const overflows = (at) => (vertical ? at.scrollHeight > at.clientHeight + 1 : at.scrollWidth > at.clientWidth + 1);
    const clips = (at) => at.clientHeight > lowestPane && getComputedStyle(at)[vertical ? 'overflowY' : 'overflowX'] === 'hidden';
    const isPane = (at) => overflows(at) && (scrollsNatively(at, vertical) || (clips(at) && at !== document.body));
    if (!(node instanceof Document))
        return [...lineage(elementOf(node)), page].filter(isPane);
    const area = (at) => at.clientWidth * at.clientHeight;
    const native = (at) => Number(scrollsNatively(at, vertical));
    return [page, ...document.querySelectorAll('*')].filter(isPane).sort((a, b) => native(b) - native(a) || area(b) - area(a));
}
async function scrollNatively(pane, across, down) {
    const before = pane.scrollTop + pane.scrollLeft;
    pane.scrollBy({ left: across * pane.clientWidth, top: down * pane.clientHeight, behavior: 'instant' });
    await drawn();
    return pane.scrollTop + pane.scrollLeft !== before;
}
function stateOf(pane) {
    const { x, y } = pane.getBoundingClientRect();
    const places = [...pane.querySelectorAll('*')].slice(0, 20).map((inner) => {
        const box = inner.getBoundingClientRect();
        return box.height > 0 ? `${Math.round(box.x - x)},${Math.round(box.y - y)}` : '';
    });
    return `${places.join()} ${pane.textContent}`;
}
const aimApi = {
    async aim(node, { scroll, enabled, typing, dropping, generated: box }) {
        if (box)
            generated.set(node, box);
        if (!node.isConnected)
            return { problem: 'gone' };
        const element = elementOf(node);
        if (enabled && isDisabled(element))
            return { problem: 'disabled' };
        if (scroll) {
            const boxed = [...lineage(element)].find((at) => at.getClientRects().length > 0);
            const before = meaningOf(element);
            boxed?.scrollIntoView({ block: scroll, inline: 'center', behavior: 'instant' });
            await drawn();
            if (!node.isConnected || meaningOf(element) !== before)
                return { problem: 'recycled' };
        }
        if (isMoving(element))
            return { problem: 'moving' };
        const boxes = boxesOf(node);
        if (boxes.length === 0 || getComputedStyle(element).visibility !== 'visible')
            return { problem: 'hidden' };
        let cover;
        for (const box of boxes.slice(0, 8)) {
            for (const point of pointsIn(box)) {
                const found = obstacle(element, point);
                if (!found || (typing && decorates(found, element)) || (dropping && !found.contains(element)))
                    return { ...point, middle: middleOf(boxes[0] ?? box) };
                cover ??= found;
            }
        }
        return cover ? blockedBy(cover, element) : { problem: 'offscreen' };
    },
    confirm(node, { x, y, middle }, framed) {
        const box = node.isConnected ? boxesOf(node)[0] : undefined;
        if (!box)
            return { problem: node.isConnected ? 'hidden' : 'gone' };
        const element = elementOf(node);
        if (obstacle(element, { x, y }) || (framed && !element.matches(':hover')))
            return { problem: 'moving' };
        const now = middleOf(box);
        return { drifted: Math.hypot(now.x - middle.x, now.y - middle.y) > 1 };
    },
    through(frame, inner, check) {
        const { origin, scale } = placeOf(frame);
        const point = { x: origin.x + inner.x * scale.x, y: origin.y + inner.y * scale.y };
        if (!check)
            return point;
        if (point.x < 0 || point.y < 0 || point.x >= innerWidth || point.y >= innerHeight)
            return { problem: 'offscreen' };
        const cover = obstacle(frame, point);
        return cover ? blockedBy(cover, frame) : isMoving(frame) ? { problem: 'moving' } : point;
    },
    into(frame, outer) {
        const { origin, scale } = placeOf(frame);
        return { x: (outer.x - origin.x) / scale.x, y: (outer.y - origin.y) / scale.y };
    },
    under: (root, { x, y }) => root.elementFromPoint(x, y),
    pixelRatio: () => devicePixelRatio,
    windowSize: () => [innerWidth, innerHeight],
    cover: () => memory.errandCover,
    corners(node) {
        const boxes = boxesOf(node);
        const edge = (pick, side) => pick(...boxes.map((box) => box[side]));
        return boxes.length === 0 ? [] : [{ x: edge(Math.min, 'left'), y: edge(Math.min, 'top') }, { x: edge(Math.max, 'right'), y: edge(Math.max, 'bottom') }];
    },
    async reveal(node, where) {
        const around = [...lineage(elementOf(node))];
        const boxed = around.find((at) => at.getClientRects().length > 0);
        if (where === 'node' || where === 'middle')
            boxed?.scrollIntoView({ block: where === 'node' ? 'start' : 'center', behavior: 'instant' });
        else
            for (const at of around)
                at.scrollTo({ top: where === 'start' ? 0 : at.scrollHeight, behavior: 'instant' });
        await drawn();
    },
    async scroll(node, across, down) {
        const panes = panesOf(node, down !== 0), [nearest] = panes;
        const native = panes.find((at) => scrollsNatively(at, down !== 0));
        if (native && native === nearest)
            return { moved: await scrollNatively(native, across, down) };
        if (!nearest && node instanceof Document)
            return { moved: false };
        const pane = nearest ?? elementOf(node);
        if (!pointsIn(pane.getBoundingClientRect()).next().value)
            pane.scrollIntoView({ block: 'nearest', behavior: 'instant' });
        const [at] = pointsIn(pane.getBoundingClientRect());
        if (!at)
            return { moved: false };
        memory.errandWheel = { pane, state: stateOf(pane), native, from: { left: native?.scrollLeft, top: native?.scrollTop } };
        return { moved: false, wheel: { at, by: { x: across * pane.clientWidth, y: down * pane.clientHeight } } };
    },
    async wheeled(_, across, down) {
        if (!memory.errandWheel)
            return false;
        const { pane, state, native, from } = memory.errandWheel;
        for (let frames = 0; frames < 6 && stateOf(pane) === state; frames++)
            await drawn();
        if (stateOf(pane) !== state)
            return true;
        native?.scrollTo({ ...from, behavior: 'instant' });
        return native !== undefined && pane.scrollTop + pane.scrollLeft === 0 && scrollNatively(native, across, down);
    },
    async widen(grid) {
        const panes = [grid, ...grid.querySelectorAll('*')].filter((pane) => scrollsNatively(pane, false));
        const hidden = Math.max(0, ...panes.map((pane) => pane.scrollWidth - pane.clientWidth));
        if (hidden === 0)
            return;
        const { minWidth } = grid.style;
        memory.errandNarrow ??= () => (grid.style.minWidth = minWidth);
        grid.style.minWidth = `${grid.offsetWidth + hidden}px`;
        await aimApi.rest();
    },
    extent(list) {
        return list.isConnected ? list.getElementsByTagName('*').length : 0;
    },
    narrow() {
        memory.errandNarrow?.();
        memory.errandNarrow = undefined;
    },
    async rest() {
        let quiet = 0;
        const observer = new MutationObserver(() => (quiet = 0));
        observer.observe(document, { subtree: true, childList: true });
        const isShort = ({ playState, effect }) => playState === 'running' && Number(effect?.getComputedTiming().endTime) < 1000;
        for (let ticks = 0; ticks < 16 && quiet < 2; ticks++) {
            await new Promise((resolve) => setTimeout(resolve, 60));
            quiet = document.getAnimations().some(isShort) ? 0 : quiet + 1;
        }
        observer.disconnect();
    },
};
