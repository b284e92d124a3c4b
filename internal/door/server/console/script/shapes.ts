// What the console reads of the API's JSON. /api/openapi.json has all of it.

export type Status = 'queued' | 'running' | 'done' | 'failed' | 'needs_human' | 'cancelled' | 'waiting';

export interface Run {
  run: number;
  task: string;
  url: string;
  model: string;
  status: Status;
  answer: string;
  error: string;
  screenshot: string;
  schedule?: string;
  started: string;
  seconds: number;
  tool_calls: number;
  model_calls: number;
  prompt_tokens: number;
  output_tokens: number;
}

export interface RunDetail extends Run {
  files: KeptFile[];
  job?: Job;
}

export interface Report {
  verified: boolean;
  workflow?: string;
}

export interface Write {
  method: string;
  url: string;
  outcome: 'verified' | 'unverified' | 'rejected' | 'withheld' | 'unknown';
  proof: string;
}

export interface Step {
  kind: 'tool' | 'model';
  name: string;
  input?: string;
  text: string;
  error?: string;
  effect?: string;
  decision?: string;
  writes?: Write[];
  pictures?: string[];
  tokens?: number;
  seconds: number;
}

export interface Question {
  id: number;
  run: number;
  kind: 'consent' | 'hand-over' | 'query' | 'pick';
  site: string;
  text: string;
  picture: string;
  choices: ('once' | 'for this run' | 'always on this site' | 'this only reads' | 'no')[];
  options?: string[];
  waiting: boolean;
}

export type Value = string | number | boolean | string[];

export interface Param {
  type?: 'string' | 'text' | 'number' | 'integer' | 'boolean' | 'date' | 'datetime' | 'choice' | 'file' | 'url' | 'list';
  description?: string;
  choices?: string[];
  default?: Value;
  example?: Value;
}

export interface Workflow {
  name: string;
  description?: string;
  sites?: string[];
  params?: Record<string, Param>;
  effects?: string[];
  approved: boolean;
  error?: string;
}

export interface Revision {
  revision: number;
  why: string;
  when: string;
  diff: string;
}

export interface WorkflowDetail extends Workflow {
  source: string;
  outline: string[] | null;
  secrets: string[] | null;
  revisions: Revision[] | null;
}

export interface Job {
  task?: string;
  url?: string;
  workflow?: string;
  params?: Record<string, string>;
  watch?: { url: string; kind: string; target?: string; when?: string };
  sign_in?: boolean;
  allow?: string[];
  read_only?: boolean;
  isolated?: boolean;
}

export interface Schedule {
  name: string;
  title: string;
  when: { every?: string; cron?: string; zone?: string };
  paused: boolean;
  next: string[];
  runs: Run[];
}

export interface Undelivered {
  run: number;
  tries: number;
  error: string;
}

export interface Batch {
  id: number;
  workflow: string;
  made: string;
  paused: boolean;
  rows: Partial<Record<Status, number>>;
  total: number;
  ended: number;
}

export interface KeptFile {
  id: number;
  run: number;
  name: string;
  size: number;
  made: string;
}

export interface Preview {
  columns: string[] | null;
  rows: string[][] | null;
  total: number;
}

export interface ModelSettings {
  model: string;
  url: string;
  context: number;
  has_key?: boolean;
}

/** The events of the streams, by name. */
export interface Events {
  runs: { runs: Run[] };
  approvals: { questions: Question[] };
  schedules: { schedules: Schedule[]; undelivered: Undelivered[] };
  workflows: { workflows: Workflow[] };
  batches: { batches: Batch[] };
  files: { files: KeptFile[] };
  step: Step;
  state: { run: Run; questions: Question[] };
  end: Report;
}
