"use strict";
Object.assign(globalThis, { errandButton: true });
