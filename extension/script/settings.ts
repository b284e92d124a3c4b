// What the person has set. It stays in this browser, and is not synchronised.

import type { Device } from './model/shapes.js';
import type { Settings } from './shapes.js';

export interface Preferences extends Settings {
  /** Where models for the browser come from and run, if not from the hub and on the best device. */
  mirror: string;
  device: Device | '';
  button: boolean;
  /** The origins on which errand is disabled. */
  disabled: string[];
}

const defaults: Preferences = { model: '', modelURL: '', modelKey: '', maxSteps: 0, think: false, mirror: '', device: '', button: true, disabled: [] };

export function preferences(): Promise<Preferences> {
  return chrome.storage.local.get<Preferences>(defaults);
}

export function prefer(change: Partial<Preferences>): Promise<void> {
  return chrome.storage.local.set(change);
}
