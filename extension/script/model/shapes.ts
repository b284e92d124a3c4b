// The messages to and from the worker that runs a model. internal/engine/inbrowser has the other side.

export type Device = 'webgpu' | 'wasm';

/** With no messages it only loads the model. Messages, tools and schema are JSON. */
export interface Job {
  name: string;
  messages?: string;
  tools?: string;
  schema?: string;
  maxTokens: number;
  think: boolean;
  /** The person's choice, if they have made one. */
  device: Device | '';
}

/** A piece of a reply. An empty one is a sign of life. */
export interface Piece {
  content?: string;
  thinking?: string;
}

export interface Result extends Piece {
  context: number;
  /** True if the prompt does not fit. */
  full?: boolean;
  cut?: boolean;
  promptTokens?: number;
  cachedTokens?: number;
  outputTokens?: number;
}

/** With no job it stops the one of that id. */
export interface ToRunner {
  id: number;
  job?: Job;
}

/** A failure names one of the extension's messages, since a worker cannot look them up. */
export type FromRunner = { id: number } & ({ piece: Piece } | { result: Result } | { failure: string; detail: string });
