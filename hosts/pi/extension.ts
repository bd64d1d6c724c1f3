// The extension for pi and OMP: passes events to our hooks, and registers our server.
import { existsSync } from "node:fs";
import { Launcher } from "../launcher.ts";
import { type Cause, runHook, type Setup } from "../shim.ts";
import {
  amended, BRIEF, isAmended, isReply, OURS, sinceContextBegan, type StoredBrief,
} from "./amendments.ts";
import { followPruning, MOVES } from "./pruning.ts";
import { followTools } from "./tools.ts";
import type { Context, Events, Host, Tell } from "./types.ts";

/** The server limits each call by itself. The host's own limit would be a minute. */
const CALL_PATIENCE_SECONDS = 24 * 60 * 60;

/** Gives a function to call once requests are to be amended. */
function followSession(pi: Host, tell: Tell) {
  /** Why the context lacks our guidance and brief. */
  let cause: Cause | undefined;
  let amending = false;

  function brief(context: Context) {
    const content = cause && tell("brief", "session_start", context, { cause }).context;
    cause = undefined;
    return content;
  }

  function begin(why: Cause) {
    cause = why;
  }

  function request({ messages }: Events["context"], context: Context) {
    const content = brief(context);
    if (content) {
      const after = messages.findLast(isReply)?.timestamp ?? 0;
      pi.appendEntry(BRIEF, { content, after } satisfies StoredBrief);
    }
    return { messages: amended(messages, context.sessionManager.getBranch()) };
  }

  // For a handler of "context", OMP copies and converts the whole conversation at each request.
  // So there is none until there is something to amend.
  function amendRequests() {
    if (amending) return;
    amending = true;
    // After a change in "context", pi moves later changes of its prompt and tools to the start.
    pi.on("context_with_system", request);
    pi.on("context", (event, context) =>
      context.sessionManager.buildSessionProjection ? undefined : request(event, context),
    );
  }

  function lookBack({ sessionManager }: Context) {
    if (isAmended(sessionManager.getBranch())) amendRequests();
  }

  // The host gives "startup" as the reason even when it continues a session.
  function enter(_event: object, { sessionManager }: Context) {
    const asked = sessionManager.getBranch().some(({ message }) => message?.role === "user");
    begin(asked ? "resume" : "new");
  }

  pi.on("session_start", (event, context) => {
    if (event.reason !== "reload") enter(event, context);
  });
  pi.on("session_tree", (event, context) => {
    const entries = sinceContextBegan(context.sessionManager.getBranch());
    cause = undefined;
    if (!entries.some(({ customType }) => customType === OURS || customType === BRIEF)) {
      enter(event, context);
    }
  });
  // These three are OMP's.
  pi.on("session_switch", enter);
  pi.on("session_branch", enter);
  pi.on("session_clear", () => begin("new"));
  for (const move of MOVES) pi.on(move, (_event, context) => lookBack(context));

  pi.on("before_agent_start", ({ prompt }, context) => {
    const content = brief(context);
    tell("capture", "before_agent_start", context, { prompt });
    return content ? { message: { customType: OURS, content, display: false } } : undefined;
  });
  // A prompt that is typed during a run starts none.
  pi.on("input", ({ text, source, streamingBehavior }, context) => {
    if (streamingBehavior) tell("capture", "input", context, { text, source });
  });
  // A run that no prompt has started has had no brief.
  pi.on("agent_start", () => {
    if (cause) amendRequests();
  });
  pi.on("agent_end", ({ messages }, context) => {
    tell("capture", "agent_end", context, { messages: messages.slice(-1) });
  });
  pi.on("session_compact", ({ compactionEntry }, context) => {
    begin("compact");
    amendRequests();
    tell("capture", "session_compact", context, { compactionEntry });
  });
  pi.on("session_shutdown", (event, context) => {
    tell("capture", "session_shutdown", context, event);
  });
  return amendRequests;
}

/** Tells the server and our hooks of an extension that has replaced pi's shell: see sandbox.c. */
function serve(pi: Host, { server }: Setup) {
  function register(shell: string) {
    const env = { CONTEXT_MODE_PI_SHELL: shell };
    const options = { env, exposure: "direct", timeout: CALL_PATIENCE_SECONDS };
    Object.assign(process.env, env);
    pi.registerMcpServer?.("context-mode", { ...server, ...options });
  }

  function check() {
    const from = pi.getAllTools().find(({ name }) => name === "bash")?.sourceInfo;
    const shell = from && from.source !== "builtin" ? from.path : "";
    if (shell !== process.env.CONTEXT_MODE_PI_SHELL) register(shell);
  }

  if (!pi.registerMcpServer || !existsSync(server.command)) return;
  register("");
  pi.on("session_start", check);
  pi.on("before_agent_start", check);
}

function payloadOf(type: string, { cwd, sessionManager }: Context, event?: object) {
  return { ...event, type, cwd, sessionId: sessionManager.getSessionId() };
}

export function load(setup: Setup) {
  const tell: Tell = (hook, type, context, event) =>
    runHook(setup, hook, type, payloadOf(type, context, event));

  return (pi: Host) => {
    const launcher = new Launcher(setup);
    followPruning(pi, setup, {
      pruned: () => amendRequests(),
      compacting: (context) => void tell("capture", "session_before_compact", context),
    });
    serve(pi, setup);
    const amendRequests = followSession(pi, tell);
    followTools(pi, (hook, type, context, event) =>
      launcher.run(hook, type, payloadOf(type, context, event)),
    );
    pi.on("session_shutdown", () => launcher.close());
  };
}
