// An MCP client of our own server, which it starts when needed and again if it has gone.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Block, Setup } from "../shim.ts";

export interface Tool {
  name: string;
  description: string;
  inputSchema: { properties?: object };
  annotations?: { readOnlyHint?: boolean };
}

export interface Result {
  content: Block[];
  isError?: boolean;
}

interface Response {
  id?: number;
  result?: unknown;
  error?: { message: string };
}

/** The host waits for the list as it starts. */
const LIST_PATIENCE_MS = 5_000;
/** This version needs no handshake. */
const VERSION = { "io.modelcontextprotocol/protocolVersion": "2026-07-28" };

export function connect({ server: { command, args } }: Setup, cwd: string) {
  const waiting = new Map<number, (response: Response) => void>();
  let input: NodeJS.WritableStream | undefined;
  let lastId = 0;

  function receive(line: string) {
    try {
      const response: Response = JSON.parse(line);
      waiting.get(response.id ?? 0)?.(response);
    } catch {
      // The last line of a server that was killed.
    }
  }

  function forget(message: string) {
    input = undefined;
    for (const settle of waiting.values()) settle({ error: { message } });
  }

  function start() {
    // That variable is for a separate entry, which would double the tools that we supply.
    const env = { ...process.env, CONTEXT_MODE_EMBEDDED_PLUGIN_TOOLS: "" };
    const child = spawn(command, args, { cwd, env, stdio: ["pipe", "pipe", "ignore"] });
    const gone = (message: string) => input === child.stdin && forget(message);
    child.on("error", (error) => gone(`cannot start context-mode: ${error.message}`));
    child.on("close", () => gone("the context-mode server has ended"));
    child.stdin.on("error", () => child.kill());
    createInterface({ input: child.stdout }).on("line", receive);
    child.unref();
    return child.stdin;
  }

  function send(message: object) {
    input?.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  function request<T>(method: string, params: object, signal: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      input ??= start();
      const id = ++lastId;
      const settle = ({ result, error }: Response) => {
        waiting.delete(id);
        signal.removeEventListener("abort", cancel);
        if (error) reject(new Error(error.message));
        else resolve(result as T);
      };
      const cancel = () => {
        send({ method: "notifications/cancelled", params: { requestId: id } });
        settle({ error: { message: "cancelled" } });
      };
      waiting.set(id, settle);
      signal.addEventListener("abort", cancel);
      send({ id, method, params });
    });
  }

  return {
    /** None, if the server cannot be had. */
    list: (): Promise<Tool[]> =>
      request<{ tools: Tool[] }>(
        "tools/list",
        { _meta: VERSION },
        AbortSignal.timeout(LIST_PATIENCE_MS),
      ).then(
        ({ tools }) => tools,
        () => [],
      ),
    call: (name: string, values: object, sessionId: string, signal: AbortSignal) =>
      request<Result>(
        "tools/call",
        { name, arguments: values, _meta: { ...VERSION, sessionId } },
        signal,
      ),
    close() {
      input?.end();
      forget("the context-mode server was closed");
    },
  };
}
