import { language, t } from './words.js';

export const count = (n: number): string => n.toLocaleString(language());

export function span(seconds: number): string {
  if (seconds < 59.5) return t('{0} s', seconds.toFixed(seconds < 10 ? 1 : 0));
  const whole = Math.round(seconds);
  if (whole < 3600) return t('{0} min {1} s', Math.floor(whole / 60), whole % 60);
  return t('{0} h {1} min', Math.floor(whole / 3600), Math.floor(whole / 60) % 60);
}

export function moment(time: string): string {
  const at = new Date(time);
  const year = at.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  return at.toLocaleString(language(), { year, month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
}

export function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(2)} GB`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export const lastPart = (path: string): string => path.split(/[/\\]/).pop() ?? '';

const uploadFolder = /(^|["“])(?:\/|[A-Za-z]:\\)[^"“”\n]*?[/\\]uploads[/\\]+[0-9a-f]{12}[/\\]+/g;

/** Calls the files that the person has brought by their names, since they do not know where those are kept. */
export const byFileNames = (text: string): string => text.replace(uploadFolder, '$1');
