// Runs ahead of page.ts where the person wants the button, so that no page's script has to ask for the settings.

Object.assign(globalThis, { errandButton: true });
