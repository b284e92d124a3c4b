// What the person has set. It stays in this browser, and is not synchronised.

import type { Settings } from './shapes.js';

export interface Preferences extends Settings {
  button: boolean;
  /** The origins on which errand is disabled. */
  disabled: string[];
}

const defaults: Preferences = { model: '', modelURL: '', modelKey: '', maxSteps: 0, think: false, button: true, disabled: [] };

export function preferences(): Promise<Preferences> {
  return chrome.storage.local.get<Preferences>(defaults);
}

export function prefer(change: Partial<Preferences>): Promise<void> {
  return chrome.storage.local.set(change);
}
