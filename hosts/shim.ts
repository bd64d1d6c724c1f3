// What the shims share: running a hook. See shim.h.
import { spawnSync } from "node:child_process";

/** Where our programs are. `context-mode install` writes it. */
export interface Setup {
  host: string;
  guard: string;
  capture: string;
  brief: string;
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

/** A hook gives up by itself a second sooner. */
const PATIENCE_MS = 10_000;
/** `needs` can repeat all the code of a call. */
const REPLY_MAX = 64 << 20;

/**
 * Runs a hook, and gives an empty reply on any fault. It blocks for the few milliseconds that this
 * takes, so that events are logged in order and none is lost when the host exits.
 */
export function runHook(
  setup: Setup,
  hook: "guard" | "capture" | "brief",
  event: string,
  payload: object,
): Reply {
  try {
    const { stdout } = spawnSync(setup[hook], [setup.host, event], {
      input: JSON.stringify(payload),
      encoding: "utf8",
      timeout: PATIENCE_MS,
      killSignal: "SIGKILL",
      maxBuffer: REPLY_MAX,
    });
    return JSON.parse(stdout || "{}") ?? {};
  } catch {
    return {};
  }
}

/** A tool's content blocks as a reply would have them, or nothing if it leaves them alone. */
export function amend(content: Block[], { output, context }: Reply): Block[] | undefined {
  if (!output && !context) return undefined;
  const shown = output ? [{ type: "text", text: output }] : content;
  return context ? [...shown, { type: "text", text: context }] : shown;
}
