// Finds where a pointer can reach an element. Like form.ts it runs in an isolated world, where
// the page's changes to builtins and its content security policy do not apply.

interface Point { x: number; y: number }
interface Box { X: number; Y: number; W: number; H: number }
type Problem = 'gone' | 'recycled' | 'hidden' | 'disabled' | 'moving' | 'offscreen' | 'covered';
/** A point in the frame's viewport and the middle of the element's box, or why there is none. */
type Aim = (Point & { middle?: Point }) | { problem: Problem };
interface AimOptions { scroll?: ScrollLogicalPosition; enabled?: boolean; typing?: boolean; dropping?: boolean; generated?: Box }

interface Scrolled { moved: boolean; wheel?: { at: Point; by: Point } }
/** A pane that is about to get the wheel, and the one with a scroll bar around it, as they are before that. */
interface Wheeling { pane: Element; state: string; native?: Element; from: ScrollToOptions }

/** Pixels. A lower box that cuts its contents off is a label or a cell, and no pane. */
const lowestPane = 60;

/** Outlives a call, so that Go can ask what was in the way. */
const memory = globalThis as { errandCover?: Element; errandGenerated?: WeakMap<Node, Box>; errandWheel?: Wheeling; errandNarrow?: () => void };
/** Where an element with no size draws its ::before or ::after, which no script can measure. */
const generated = (memory.errandGenerated ??= new WeakMap<Node, Box>());

function elementOf(node: Node): Element {
  return node instanceof Element ? node : (node.parentElement ?? (node.parentNode as ShadowRoot).host);
}

/** The element and its ancestors as they are drawn, through slots and shadow hosts. */
function* lineage(element: Element): Generator<Element> {
  for (let at: Element | undefined = element; at; ) {
    yield at;
    at = at.assignedSlot ?? at.parentElement ?? (at.parentNode as ShadowRoot | null)?.host;
  }
}

/** One box for each line of the node. One with no box of its own has those of its contents. */
function boxesOf(node: Node): DOMRect[] {
  const sized = (list: DOMRectList) => [...list].filter((box) => box.width >= 1 && box.height >= 1);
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

function middleOf(box: DOMRect): Point {
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}

function* pointsIn(box: DOMRect): Generator<Point> {
  const left = Math.max(box.left, 0), right = Math.min(box.right, innerWidth);
  const top = Math.max(box.top, 0), bottom = Math.min(box.bottom, innerHeight);
  if (right - left < 1 || bottom - top < 1) return;
  for (const down of [0.5, 0.2, 0.8]) {
    for (const across of [0.5, 0.2, 0.8]) yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
  }
}

/** What is on top at the point instead of the element, or undefined if the element gets the click. */
function obstacle(element: Element, { x, y }: Point): Element | undefined {
  const root = element.getRootNode() as Document | ShadowRoot;
  const hit = root.elementFromPoint(x, y) ?? document.documentElement;
  if ([...lineage(hit)].includes(element) || hit.closest('label')?.control === element) return undefined;
  // Slotted content belongs to the host's tree, and a closed root does not say where it went.
  const slotted = [...element.querySelectorAll('slot')].flatMap((slot) => slot.assignedNodes({ flatten: true }));
  return slotted.some((node) => node.contains(hit) || (node instanceof Text && node.parentNode === hit)) ? undefined : hit;
}

function isDisabled(element: Element): boolean {
  const control = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  return control.matches(':disabled') || control.closest('button:disabled, [aria-disabled=true]') !== null;
}

/** An animation that never ends does not count: a person clicks a pulsing button too. */
function isMoving(element: Element): boolean {
  const moves = /transform|translate|scale|rotate|^(top|left|right|bottom|height|width)$|margin|^max/;
  return [...lineage(element)].some((at) =>
    at.getAnimations().some(({ playState, effect }) =>
      playState === 'running' && effect instanceof KeyframeEffect && Number(effect.getComputedTiming().endTime) < 3000 &&
      effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => moves.test(name)))));
}

/** The text of the row around an element. A virtual list may give the row to another record as it scrolls. */
function meaningOf(element: Element): string {
  const row = [...lineage(element)].find((at) => at.textContent.length > element.textContent.length || at.matches('tr, li, [role=row]'));
  return row && row.textContent.length < 400 && row.parentElement && row.parentElement.childElementCount > 3 ? row.textContent : '';
}

/** Whether the cover is only a placeholder or an icon drawn over a field. */
function decorates(cover: Element, field: Element): boolean {
  const inner = cover.getBoundingClientRect(), outer = field.getBoundingClientRect();
  return !cover.contains(field) && inner.width <= outer.width + 32 && inner.height <= outer.height + 32;
}

function blockedBy(cover: Element, element: Element): Aim {
  memory.errandCover = [...lineage(cover)].find((at) => at.matches('dialog, [role$=dialog]') && !at.contains(element)) ?? cover;
  return { problem: cover.contains(element) ? 'offscreen' : 'covered' };
}

/** Where a frame's viewport begins in the document around it, and how much it is scaled. */
function placeOf(frame: HTMLElement): { origin: Point; scale: Point } {
  const box = frame.getBoundingClientRect(), style = getComputedStyle(frame);
  const scale = { x: box.width / frame.offsetWidth, y: box.height / frame.offsetHeight };
  const x = box.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale.x;
  return { origin: { x, y: box.top + (frame.clientTop + parseFloat(style.paddingTop)) * scale.y }, scale };
}

/** Resolves after the next frame, or soon if this frame is not being drawn. */
function drawn(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

function scrollsNatively(pane: Element, vertical: boolean): boolean {
  return pane === document.scrollingElement || /auto|scroll/.test(getComputedStyle(pane)[vertical ? 'overflowY' : 'overflowX']);
}

/** The boxes around a node that hold more than they show, from the inside out. For the document all, the likeliest first. */
function panesOf(node: Node, vertical: boolean): Element[] {
  const page = document.scrollingElement ?? document.documentElement;
  const overflows = (at: Element) => (vertical ? at.scrollHeight > at.clientHeight + 1 : at.scrollWidth > at.clientWidth + 1);
  const clips = (at: Element) => at.clientHeight > lowestPane && getComputedStyle(at)[vertical ? 'overflowY' : 'overflowX'] === 'hidden';
  const isPane = (at: Element) => overflows(at) && (scrollsNatively(at, vertical) || (clips(at) && at !== document.body));
  if (!(node instanceof Document)) return [...lineage(elementOf(node)), page].filter(isPane);
  const area = (at: Element) => at.clientWidth * at.clientHeight;
  const native = (at: Element) => Number(scrollsNatively(at, vertical));
  return [page, ...document.querySelectorAll('*')].filter(isPane).sort((a, b) => native(b) - native(a) || area(b) - area(a));
}

async function scrollNatively(pane: Element, across: number, down: number): Promise<boolean> {
  const before = pane.scrollTop + pane.scrollLeft;
  pane.scrollBy({ left: across * pane.clientWidth, top: down * pane.clientHeight, behavior: 'instant' });
  await drawn();
  return pane.scrollTop + pane.scrollLeft !== before;
}

/** Differs once a pane shows something else, or the same in another place. */
function stateOf(pane: Element): string {
  const { x, y } = pane.getBoundingClientRect();
  const places = [...pane.querySelectorAll('*')].slice(0, 20).map((inner) => {
    const box = inner.getBoundingClientRect();
    return box.height > 0 ? `${Math.round(box.x - x)},${Math.round(box.y - y)}` : '';
  });
  return `${places.join()} ${pane.textContent}`;
}

const aimApi = {
  async aim(node: Node, { scroll, enabled, typing, dropping, generated: box }: AimOptions): Promise<Aim> {
    if (box) generated.set(node, box);
    if (!node.isConnected) return { problem: 'gone' };
    const element = elementOf(node);
    if (enabled && isDisabled(element)) return { problem: 'disabled' };
    if (scroll) {
      const boxed = [...lineage(element)].find((at) => at.getClientRects().length > 0);
      const before = meaningOf(element);
      boxed?.scrollIntoView({ block: scroll, inline: 'center', behavior: 'instant' });
      await drawn();
      if (!node.isConnected || meaningOf(element) !== before) return { problem: 'recycled' };
    }
    if (isMoving(element)) return { problem: 'moving' };
    const boxes = boxesOf(node);
    if (boxes.length === 0 || getComputedStyle(element).visibility !== 'visible') return { problem: 'hidden' };
    let cover: Element | undefined;
    for (const box of boxes.slice(0, 8)) {
      for (const point of pointsIn(box)) {
        const found = obstacle(element, point);
        if (!found || (typing && decorates(found, element)) || (dropping && !found.contains(element))) return { ...point, middle: middleOf(boxes[0] ?? box) };
        cover ??= found;
      }
    }
    return cover ? blockedBy(cover, element) : { problem: 'offscreen' };
  },

  /** Checks, once the pointer has arrived, that the element is still there and has kept still. */
  confirm(node: Node, { x, y, middle }: Point & { middle: Point }, framed: boolean): { problem?: Problem; drifted?: boolean } {
    const box = node.isConnected ? boxesOf(node)[0] : undefined;
    if (!box) return { problem: node.isConnected ? 'hidden' : 'gone' };
    const element = elementOf(node);
    // Input reaches a frame by the compositor's picture of the page, which can lag behind a scroll.
    if (obstacle(element, { x, y }) || (framed && !element.matches(':hover'))) return { problem: 'moving' };
    const now = middleOf(box);
    return { drifted: Math.hypot(now.x - middle.x, now.y - middle.y) > 1 };
  },

  /** Carries a point in a frame out into the document that embeds it. */
  through(frame: HTMLElement, inner: Point, check: boolean): Aim {
    const { origin, scale } = placeOf(frame);
    const point = { x: origin.x + inner.x * scale.x, y: origin.y + inner.y * scale.y };
    if (!check) return point;
    if (point.x < 0 || point.y < 0 || point.x >= innerWidth || point.y >= innerHeight) return { problem: 'offscreen' };
    const cover = obstacle(frame, point);
    return cover ? blockedBy(cover, frame) : isMoving(frame) ? { problem: 'moving' } : point;
  },

  /** The reverse of through. */
  into(frame: HTMLElement, outer: Point): Point {
    const { origin, scale } = placeOf(frame);
    return { x: (outer.x - origin.x) / scale.x, y: (outer.y - origin.y) / scale.y };
  },

  under: (root: Document | ShadowRoot, { x, y }: Point): Element | null => root.elementFromPoint(x, y),

  pixelRatio: (): number => devicePixelRatio,

  windowSize: (): [number, number] => [innerWidth, innerHeight],

  cover: (): Element | undefined => memory.errandCover,

  /** The corners of the node's box in its frame's viewport. */
  corners(node: Node): Point[] {
    const boxes = boxesOf(node);
    const edge = (pick: (...all: number[]) => number, side: 'left' | 'top' | 'right' | 'bottom') => pick(...boxes.map((box) => box[side]));
    return boxes.length === 0 ? [] : [{ x: edge(Math.min, 'left'), y: edge(Math.min, 'top') }, { x: edge(Math.max, 'right'), y: edge(Math.max, 'bottom') }];
  },

  /** Brings the node to the top or the middle of its panes, or moves those to their own start or end. */
  async reveal(node: Node, where: 'node' | 'middle' | 'start' | 'end'): Promise<void> {
    const around = [...lineage(elementOf(node))];
    const boxed = around.find((at) => at.getClientRects().length > 0);
    if (where === 'node' || where === 'middle') boxed?.scrollIntoView({ block: where === 'node' ? 'start' : 'center', behavior: 'instant' });
    else for (const at of around) at.scrollTo({ top: where === 'start' ? 0 : at.scrollHeight, behavior: 'instant' });
    await drawn();
  },

  /**
   * Scrolls the pane around the node by screens; for the document, the page or else its largest pane. A pane with
   * no scroll bar may follow the wheel by script. Go is then told where to turn the wheel, and how far.
   */
  async scroll(node: Node, across: number, down: number): Promise<Scrolled> {
    const panes = panesOf(node, down !== 0), [nearest] = panes;
    const native = panes.find((at) => scrollsNatively(at, down !== 0));
    if (native && native === nearest) return { moved: await scrollNatively(native, across, down) };
    if (!nearest && node instanceof Document) return { moved: false };
    const pane = nearest ?? elementOf(node);
    if (!pointsIn(pane.getBoundingClientRect()).next().value) pane.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    const [at] = pointsIn(pane.getBoundingClientRect());
    if (!at) return { moved: false };
    memory.errandWheel = { pane, state: stateOf(pane), native, from: { left: native?.scrollLeft, top: native?.scrollTop } };
    return { moved: false, wheel: { at, by: { x: across * pane.clientWidth, y: down * pane.clientHeight } } };
  },

  /** Returns whether the wheel has moved the pane. One that never follows it leaves the scrolling to the pane around it. */
  async wheeled(_: Node, across: number, down: number): Promise<boolean> {
    if (!memory.errandWheel) return false;
    const { pane, state, native, from } = memory.errandWheel;
    for (let frames = 0; frames < 6 && stateOf(pane) === state; frames++) await drawn();
    if (stateOf(pane) !== state) return true;
    native?.scrollTo({ ...from, behavior: 'instant' });
    return native !== undefined && pane.scrollTop + pane.scrollLeft === 0 && scrollNatively(native, across, down);
  },

  /** Makes a grid as wide as all its columns, so that it draws them all. */
  async widen(grid: HTMLElement): Promise<void> {
    const panes = [grid, ...grid.querySelectorAll('*')].filter((pane) => scrollsNatively(pane, false));
    const hidden = Math.max(0, ...panes.map((pane) => pane.scrollWidth - pane.clientWidth));
    if (hidden === 0) return;
    const { minWidth } = grid.style;
    memory.errandNarrow ??= () => (grid.style.minWidth = minWidth);
    grid.style.minWidth = `${grid.offsetWidth + hidden}px`;
    await aimApi.rest();
  },

  extent(list: Element): number {
    return list.isConnected ? list.getElementsByTagName('*').length : 0;
  },

  narrow(): void {
    memory.errandNarrow?.();
    memory.errandNarrow = undefined;
  },

  /** Resolves once the page has stopped rearranging itself, or after a second. */
  async rest(): Promise<void> {
    let quiet = 0;
    const observer = new MutationObserver(() => (quiet = 0));
    observer.observe(document, { subtree: true, childList: true });
    const isShort = ({ playState, effect }: Animation) => playState === 'running' && Number(effect?.getComputedTiming().endTime) < 1000;
    for (let ticks = 0; ticks < 16 && quiet < 2; ticks++) {
      await new Promise((resolve) => setTimeout(resolve, 60));
      quiet = document.getAnimations().some(isShort) ? 0 : quiet + 1;
    }
    observer.disconnect();
  },
};
