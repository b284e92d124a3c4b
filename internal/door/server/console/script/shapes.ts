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
  waiting?: boolean;
  changed?: boolean;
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
  differences?: string;
}

export interface Write {
  method: string;
  url: string;
  outcome: 'verified' | 'unverified' | 'rejected' | 'withheld' | 'unknown';
  proof: string;
  values?: { label: string; text: string }[];
}

export interface Target {
  role?: string;
  name?: string;
  name_contains?: string;
  row?: string[];
  row_contains?: string[];
  column?: string;
  within?: string;
  near?: string;
  after?: string;
}

/** A step of a workflow, or what is known of a run's. */
export interface Action {
  tool?: string;
  target?: Target;
  args?: Record<string, unknown>;
  workflow?: string;
  each?: string;
  assert?: object;
  classify?: string;
  extract?: Record<string, string>;
  write?: string;
  sign_in?: boolean;
  note?: string;
  if?: object;
  optional?: boolean;
  effect?: string;
}

export interface NumberedStep {
  number: number;
  depth: number;
  instead?: boolean;
  first?: boolean;
  last?: boolean;
  step: Action;
  values: { place: string; text: string }[];
  picture?: boolean;
}

export interface Step {
  kind: 'tool' | 'model' | 'note';
  name: string;
  args?: Record<string, string>;
  target?: Target;
  row?: string;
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
  origin: string;
  approved: boolean;
  asks?: string[];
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
  base: string;
  steps: NumberedStep[] | null;
  secrets: string[] | null;
  revisions: Revision[] | null;
}

export interface Job {
  task?: string;
  url?: string;
  workflow?: string;
  params?: Record<string, Value>;
  for_each?: object;
  watch?: { url: string; kind?: string; target?: string; when?: string };
  sign_in?: boolean;
  record?: boolean;
  rehearse?: boolean;
  pick?: number;
  undo?: { run: number; changes: string[] };
  allow?: string[];
  read_only?: boolean;
  isolated?: boolean;
}

export interface Warning {
  replaces?: string;
  breaks?: { kind: string; name: string; why: string }[];
}

export interface When {
  at?: string;
  in?: string;
  every?: string;
  cron?: string;
  zone?: string;
  missed?: string;
}

export interface Schedule {
  name: string;
  title: string;
  job: Job;
  when: When;
  notify?: { on?: string; webhooks?: string[] };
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
  asking?: number;
}

export interface BatchRow {
  row: number;
  params: Record<string, Value>;
  status: Status;
  run?: number;
  error?: string;
  fixable?: boolean;
}

export interface SheetPreview {
  headers: string[];
  columns: Record<string, string>;
  problem?: string;
  notes?: string[];
  ready: number;
  bad: number;
  done_before: number;
  rows: { row: number; params: Record<string, Value>; error?: string; done_before?: boolean }[];
  first?: Record<string, Value>;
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

export interface Readiness {
  browser: boolean;
  model: boolean;
  offers: { title: string; gigabytes: number }[];
}

export interface Installation {
  what?: 'browser' | 'model';
  state?: 'running' | 'done' | 'failed' | 'cancelled';
  doing?: string;
  done?: number;
  total?: number;
  error?: string;
  output?: string;
}

export interface Permissions {
  grants: { effect: string; site: string; request?: string }[];
  everywhere: string[] | null;
  rules: string[] | null;
}

export interface Secret {
  name: string;
  sites?: string;
  source: string;
  in_keyring: boolean;
  error?: string;
}

export interface Gesture {
  kind: 'down' | 'up' | 'move' | 'drag' | 'wheel' | 'text' | 'key' | 'point' | 'choose' | 'upload' | 'accept' | 'dismiss' | 'tab' | 'back' | 'open';
  x?: number;
  y?: number;
  delta?: number;
  text?: string;
  places?: number[];
  focused?: boolean;
  files?: string[];
}

export interface Choices {
  type: string;
  label?: string;
  value?: string;
  options?: { label: string; group?: string; chosen?: boolean; disabled?: boolean }[];
}

export interface BrowserWindow {
  tabs: { title: string; url: string; in_front?: boolean }[];
  dialog?: { kind: string; message: string; default?: string };
  chooser?: { multiple: boolean };
}

export interface Upload {
  key: string;
  name: string;
  path: string;
  size: number;
  made: string;
}

/** The events of the streams, by name. */
export interface Events {
  runs: { runs: Run[] };
  approvals: { questions: Question[] };
  schedules: { schedules: Schedule[]; undelivered: Undelivered[] };
  workflows: { workflows: Workflow[] };
  batches: { batches: Batch[] };
  files: { files: KeptFile[] };
  installation: Installation;
  step: Step;
  state: { run: Run; questions: Question[] };
  end: Report;
}
