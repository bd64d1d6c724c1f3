// What the shims share: running a hook. See shim.h.
import { spawnSync } from "node:child_process";

/** Where our programs are. `context-mode install` writes it. */
export interface Setup {
  host: string;
  guard: string;
  capture: string;
  brief: string;
  prune: string;
  /** The text of launcher.sh. */
  launcher: string;
  server: { command: string; args: string[] };
}

export interface Reply {
  /** For the model. */
  context?: string;
  /** In place of the tool's. */
  output?: string;
  /** Why the tool must not run. */
  refusal?: string;
  /** For each of the host's permissions that a call to one of our tools needs, its subjects. */
  needs?: Record<string, string[]>;
}

/** Why a context begins. A payload for ctx-brief has it as `cause`. */
export type Cause = "new" | "resume" | "compact";

export interface Block {
  type: string;
  text?: string;
}

/** A tool call and its result, as the model has them now. */
export interface PastCall {
  id: string;
  /** The number of the request that made it. */
  request: number;
  tool: string;
  input: unknown;
  output: string;
  failed: boolean;
  /** It holds more than text, or must stay for another reason that only the host knows. */
  keep?: boolean;
}

/** What ctx-prune is given. See docs/pruning.md. */
export interface Conversation {
  session_id: string;
  cwd: string;
  at: "prompt" | "limit";
  request: number;
  context_tokens: number;
  idle_seconds: number;
  cache_seconds?: number;
  calls: PastCall[];
}

export interface Pruning {
  /** By the id of the call. */
  stubs: Map<string, string>;
  /** A line for the user. */
  note: string;
}

/** A hook gives up by itself a second sooner. */
export const PATIENCE_MS = 10_000;
/** `needs` can repeat all the code of a call. */
const REPLY_MAX = 64 << 20;

export function parseReply(text: string) {
  try {
    return JSON.parse(text || "{}") ?? {};
  } catch {
    return {};
  }
}

/**
 * Gives an empty reply on any fault. It blocks for the few milliseconds that a hook takes, so that
 * events are logged in order and none is lost when the host exits.
 */
function run(program: string, args: string[], payload: object) {
  try {
    const { stdout } = spawnSync(program, args, {
      input: JSON.stringify(payload),
      encoding: "utf8",
      timeout: PATIENCE_MS,
      killSignal: "SIGKILL",
      maxBuffer: REPLY_MAX,
    });
    return parseReply(stdout);
  } catch {
    return {};
  }
}

export function runHook(
  setup: Setup,
  hook: "guard" | "capture" | "brief",
  event: string,
  payload: object,
): Reply {
  return run(setup[hook], [setup.host, event], payload);
}

/** Nothing, if the conversation is to stay as it is. */
export function runPrune(setup: Setup, conversation: Conversation): Pruning | undefined {
  const { calls, note } = run(setup.prune, [setup.host], conversation);
  if (!Array.isArray(calls) || calls.length === 0) return undefined;
  if (!calls.every((call) => typeof call?.output === "string")) return undefined;
  return { stubs: new Map(calls.map(({ id, output }) => [id, output])), note: note ?? "" };
}

/** A tool's content blocks as a reply would have them, or nothing if it leaves them alone. */
export function amend(content: Block[], { output, context }: Reply): Block[] | undefined {
  if (!output && !context) return undefined;
  const shown = output ? [{ type: "text", text: output }] : content;
  return context ? [...shown, { type: "text", text: context }] : shown;
}
