// The extension for pi and OMP: passes events to our hooks, and registers our server.
// The types are the parts of the host's that we use.
import { existsSync } from "node:fs";
import { amend, type Block, type Cause, runHook, type Setup } from "../shim.ts";

interface Context {
  cwd: string;
  sessionManager: { getSessionId(): string; getBranch(): { type: string; message?: Message }[] };
}

interface Message {
  role: string;
}

interface Call {
  toolCallId: string;
  parentToolCallId?: string;
}

interface Events {
  session_start: { reason?: string };
  session_switch: object;
  session_branch: object;
  session_clear: object;
  session_before_compact: object;
  session_compact: { compactionEntry?: { summary: string } };
  session_shutdown: object;
  input: { text: string; source: string; streamingBehavior?: string };
  before_agent_start: { prompt?: string };
  context: { messages: Message[] };
  agent_end: { messages: Message[] };
  tool_execution_start: Call & { args: object };
  tool_call: Call;
  tool_result: Call & { content: Block[] };
  tool_execution_end: Call & { result?: object; isError: boolean };
}

interface Host {
  on<Name extends keyof Events>(
    name: Name,
    handler: (event: Events[Name], context: Context) => unknown,
  ): void;
  registerMcpServer?(name: string, config: object): void;
}

type Tell = (
  hook: "guard" | "capture" | "brief",
  type: keyof Events,
  context: Context,
  payload?: object,
) => ReturnType<typeof runHook>;

/** The server limits each call by itself. The host's own limit would be a minute. */
const CALL_PATIENCE_SECONDS = 24 * 60 * 60;

function followSession(pi: Host, tell: Tell) {
  /** Why the context lacks our guidance and brief. */
  let cause: Cause | undefined;
  /** What we add to each request after a compaction within a run, when nothing can be stored. */
  let pinned: object | undefined;

  function brief(context: Context) {
    const content = cause && tell("brief", "session_start", context, { cause }).context;
    cause = undefined;
    return content ? { customType: "context-mode", content, display: false } : undefined;
  }

  function begin(why: Cause) {
    cause = why;
    pinned = undefined;
  }

  // The host gives "startup" as the reason even when it continues a session.
  function enter(_event: object, { sessionManager }: Context) {
    const asked = sessionManager.getBranch().some(({ message }) => message?.role === "user");
    begin(asked ? "resume" : "new");
  }

  pi.on("session_start", (event, context) => {
    if (event.reason !== "reload") enter(event, context);
  });
  // These three are OMP's.
  pi.on("session_switch", enter);
  pi.on("session_branch", enter);
  pi.on("session_clear", () => begin("new"));

  pi.on("before_agent_start", ({ prompt }, context) => {
    const message = brief(context);
    tell("capture", "before_agent_start", context, { prompt });
    return message && { message };
  });
  // A prompt that is typed during a run starts none.
  pi.on("input", ({ text, source, streamingBehavior }, context) => {
    if (streamingBehavior) tell("capture", "input", context, { text, source });
  });
  pi.on("context", ({ messages }, context) => {
    pinned = brief(context) ?? pinned;
    if (!pinned) return undefined;
    const at = messages.findLastIndex(({ role }) => role === "compactionSummary") + 1;
    const message = { role: "custom", timestamp: 0, ...pinned };
    return { messages: [...messages.slice(0, at), message, ...messages.slice(at)] };
  });
  pi.on("agent_end", ({ messages }, context) => {
    tell("capture", "agent_end", context, { messages: messages.slice(-1) });
  });
  pi.on("session_before_compact", (_event, context) => {
    tell("capture", "session_before_compact", context);
  });
  pi.on("session_compact", ({ compactionEntry }, context) => {
    begin("compact");
    tell("capture", "session_compact", context, { compactionEntry });
  });
  pi.on("session_shutdown", (event, context) => {
    tell("capture", "session_shutdown", context, event);
  });
}

function followTools(pi: Host, tell: Tell) {
  /** The arguments of calls that have had no "tool_result". One that never runs gets none. */
  const open = new Map<string, object>();

  pi.on("tool_execution_start", ({ toolCallId, args }) => {
    open.set(toolCallId, args);
  });
  pi.on("tool_call", (event, context) => {
    const { refusal } = tell("guard", "tool_call", context, event);
    return refusal ? { block: true, reason: refusal } : undefined;
  });
  pi.on("tool_result", (event, context) => {
    open.delete(event.toolCallId);
    const content = amend(event.content, tell("capture", "tool_result", context, event));
    // The result of a script's call is data for that script.
    return content && !event.parentToolCallId ? { content } : undefined;
  });
  pi.on("tool_execution_end", ({ result, ...call }, context) => {
    const input = open.get(call.toolCallId);
    if (open.delete(call.toolCallId) && call.isError) {
      tell("capture", "tool_result", context, { ...result, ...call, input, final: true });
    }
  });
}

export function load(setup: Setup) {
  const tell: Tell = (hook, type, { cwd, sessionManager }, payload) =>
    runHook(setup, hook, type, { ...payload, type, cwd, sessionId: sessionManager.getSessionId() });

  return (pi: Host) => {
    followSession(pi, tell);
    followTools(pi, tell);
    if (existsSync(setup.server.command)) {
      const options = { exposure: "direct", timeout: CALL_PATIENCE_SECONDS };
      pi.registerMcpServer?.("context-mode", { ...setup.server, ...options });
    }
  };
}
