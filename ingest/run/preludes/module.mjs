import { createRequire as ctxCreateRequire } from "node:module";
globalThis.require = ctxCreateRequire(process.cwd() + "/");
