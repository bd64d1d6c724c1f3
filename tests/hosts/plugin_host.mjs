// Stands in for OpenCode, whose headless runs cannot be interrupted and then go on. Calls
// ctx_execute through the installed plugin, and prints how each call ended.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const { default: plugin } = await import(process.argv[2]);
const client = { session: { get: async () => ({}) } };
const hooks = await plugin.server({ directory: process.cwd(), client });

function execute(code, abort = new AbortController().signal) {
  const context = { sessionID: "ses_1", abort, ask: async () => {} };
  return hooks.tool.ctx_execute.execute({ language: "shell", code }, context).catch(String);
}

const stop = new AbortController();
const waiting = execute("echo $$ >pid.new; mv pid.new pid; exec sleep 99", stop.signal);
while (!existsSync("pid")) await sleep(10);
stop.abort();
const cancelled = await waiting;
const ended = await execute('while kill -0 "$(cat pid)"; do sleep 0.1; done; echo gone');
await hooks.dispose();
const restarted = await execute("echo again");
await hooks.dispose();
console.log(JSON.stringify({ cancelled, ended, restarted }));
