globalThis.FILE_PATH = process.env.FILE_PATH;
globalThis.FILE_CONTENT = require("node:fs").readFileSync(process.env.FILE_CONTENT_FROM, "utf8");
