// Calls our server through the official MCP SDK, which checks each reply. Prints what it got.
import { createRequire } from "node:module";

const [packages, server] = process.argv.slice(2);
const load = createRequire(packages);
const { Client } = load("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = load("@modelcontextprotocol/sdk/client/stdio.js");

const client = new Client({ name: "sdk-test", version: "1" });
await client.connect(new StdioClientTransport({ command: server, args: ["server"] }));
const call = (name, args) => client.callTool({ name, arguments: args });

await client.ping();
const { tools } = await client.listTools();
const found = await call("ctx_search", { queries: ["linker"] });
const ref = found.content[0].text.split(" ")[0];
const read = await call("ctx_read", { ref });
const purged = await call("ctx_purge", { ref });
const gone = await call("ctx_read", { ref });
console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), read, purged, gone }));
await client.close();
