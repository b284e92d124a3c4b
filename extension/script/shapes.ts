// The messages between the extension's parts, and between it and errand.

/** A command of the DevTools protocol. */
export interface Command {
  id: number;
  sessionId?: string;
  method: string;
  params?: Record<string, unknown>;
}

export interface Question {
  id: number;
  kind: 'consent' | 'hand-over' | 'query' | 'pick';
  text: string;
  choices: ('once' | 'for this run' | 'always on this site' | 'this only reads' | 'no')[];
  options?: string[];
}

/** Something that was said or done in a tab's conversation. A draft is an answer that is still coming. */
export interface Entry {
  kind: 'task' | 'thinking' | 'note' | 'step' | 'setback' | 'table' | 'file' | 'draft' | 'done' | 'failed' | 'needs_human' | 'cancelled';
  text: string;
  /** The text as Markdown shows it. internal/door/panel makes it, of nothing that can load or run. */
  html?: string;
  /** A file comes with its bytes in base64, and is kept under a key. */
  data?: string;
  key?: string;
}

export interface Workflow {
  name: string;
  description?: string;
  params?: Record<string, { description?: string; choices?: string[]; default?: unknown }>;
}

/** Each that is empty or zero leaves the choice to errand. */
export interface Settings {
  model: string;
  modelURL: string;
  modelKey: string;
  maxSteps: number;
  think: boolean;
}

/** A wish that takes a while. Its text is the task, or the workflow's name. */
export interface Work {
  kind: 'task' | 'workflow' | 'record';
  tab: number;
  text: string;
  url: string;
  here: boolean;
  selection?: string;
  params?: Record<string, string>;
  settings?: Settings;
}

/** What the person wants of errand. A stop has a text if it is a failure. */
export type Wish =
  | Work
  | { kind: 'answer'; id: number; choice: string; text: string; option?: number }
  | { kind: 'correct'; text: string }
  | { kind: 'stop'; text?: string }
  | { kind: 'workflows'; tab: number; url: string }
  | { kind: 'clear'; tab: number };

export type ToHost = { kind: 'hello'; protocol: number } | { kind: 'cdp'; line: number; body: object } | { kind: 'close'; line: number } | { kind: 'chat'; body: Wish };

/** A line is one program's use of the tabs. A long message comes in parts, of which the last is empty. */
export type FromHost =
  | { kind: 'hello' }
  | { kind: 'refusal'; text: string }
  | { kind: 'part'; text?: string }
  | { kind: 'open'; line: number; tab?: number }
  | { kind: 'cdp'; line: number; body: Command }
  | { kind: 'close'; line: number }
  | { kind: 'chat'; tab: number; body: Entry }
  | { kind: 'workflows'; tab: number; body: Workflow[] }
  | { kind: 'questions'; body: Question[] };

/** How errand shows on a page: as a command box, as the chat, or as its button alone. */
export type Form = 'box' | 'chat' | 'none';

/** What the side panel or a page's box tells the worker. The tab is the one that it is for. */
export type Request =
  | { kind: 'show'; tab: number }
  | { kind: 'shown'; form: Form }
  | Omit<Work, 'tab' | 'url' | 'settings'>
  | { kind: 'answer'; id: number; choice: string; text: string; option?: number }
  | { kind: 'share'; shared: boolean }
  | { kind: 'stop' | 'clear' | 'workflows' | 'disable' };

/** All that one of them shows. */
export interface Scene {
  tab: number;
  trouble: string;
  /** True where the program is not installed, and then whether there is no model yet. */
  alone: boolean;
  needsModel: boolean;
  shared: boolean;
  /** For which tab errand is at work. */
  working: 'this' | 'another' | 'none';
  entries: Entry[];
  /** A box is told only that there are some. */
  questions: Question[];
  asking: boolean;
  workflows?: Workflow[];
}

/** The worker's answer to a request for work: why it is not taken, or nothing. */
export interface Receipt {
  refusal: string;
}

export type Aside = 'faint' | 'no' | 'unseen' | 'seen';

/** What the script on a page tells its frame. A page can frame the box too, but has no ticket for it. */
export interface ToFrame {
  form: Form;
  focus: boolean;
  ticket: string;
}

/** What that script shares with the others of the extension's on its page. */
export interface PageGlobals {
  errandButton?: boolean;
  errandLeave?: () => void;
  errandToggle?: () => boolean;
}

/** What that script is told. */
export type ToPage =
  | { kind: 'selection' | 'blurred' | 'leave' }
  | { kind: 'show'; form: Form }
  | { kind: 'fit'; height: number }
  | { kind: 'vouch'; ticket: string }
  | { kind: 'state'; held: boolean; chat: boolean }
  | { kind: 'aside'; how: Aside };
