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
  kind: 'consent' | 'hand-over' | 'query';
  text: string;
  choices: ('once' | 'for this run' | 'always on this site' | 'no')[];
}

/** Something that was said or done in a tab's conversation. */
export interface Entry {
  kind: 'task' | 'thinking' | 'note' | 'step' | 'setback' | 'done' | 'failed' | 'needs_human' | 'cancelled';
  text: string;
}

/** What the person wants of errand. */
export type Wish =
  | { kind: 'task'; tab: number; text: string; url: string; here: boolean }
  | { kind: 'answer'; id: number; choice: string; text: string }
  | { kind: 'stop' }
  | { kind: 'clear'; tab: number };

export type ToHost = { kind: 'hello'; protocol: number } | { kind: 'cdp'; line: number; body: object } | { kind: 'close'; line: number } | { kind: 'chat'; body: Wish };

/** A line is one program's use of the tabs. A long message comes in parts, of which the last is empty. */
export type FromHost =
  | { kind: 'refusal'; text: string }
  | { kind: 'part'; text?: string }
  | { kind: 'open'; line: number; tab?: number }
  | { kind: 'cdp'; line: number; body: Command }
  | { kind: 'close'; line: number }
  | { kind: 'chat'; tab: number; body: Entry }
  | { kind: 'questions'; body: Question[] };

/** What a panel tells the worker. */
export type Request = Wish | { kind: 'show'; tab: number } | { kind: 'share'; tab: number; shared: boolean };

/** All that a panel shows. */
export interface Scene {
  tab: number;
  trouble: string;
  shared: boolean;
  working: boolean;
  entries: Entry[];
  questions: Question[];
}
