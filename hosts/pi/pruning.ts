// Asks ctx-prune between turns and when the host is about to compact, and stores its answer.
import { type Conversation, type PastCall, runPrune, type Setup } from "../shim.ts";
import {
  isReply, keyOf, PRUNING, prunerOf, type StoredPruning, thinksInVain,
} from "./amendments.ts";
import { deviceCall } from "./calls.ts";
import type { Boundary, Context, Entry, Host, Message, Part } from "./types.ts";

/** OMP tells us that a compaction has ended before it says so itself, on the line that we use. */
const NOTE_DELAY_MS = 200;

/** After these the session may be on another branch. */
export const MOVES = ["session_start", "session_switch", "session_branch", "session_tree"] as const;

interface Outcomes {
  pruned(): void;
  /** The host is left to compact. */
  compacting(context: Context): undefined;
}

/** The conversation as the host holds it. */
function messagesOf(pi: Host, { sessionManager }: Context) {
  const built =
    sessionManager.buildSessionProjection?.() ??
    pi.pi?.buildSessionContext(sessionManager.getBranch());
  return built?.messages ?? [];
}

/** OMP's `read` and `write` take addresses too, which load skills and call other tools. */
function mustStay({ content, providerMetadata }: Message, { arguments: input }: Part) {
  const isAddress = typeof input?.path === "string" && input.path.includes("://");
  return isAddress || !!providerMetadata || content.some(({ type }) => type !== "text");
}

/** Also gives the result of each call by its id, which some providers use more than once. */
function callsOf(messages: Message[]) {
  const calls: PastCall[] = [];
  const results = new Map<string, Message[]>();
  let request = 0;
  let asked: Part[] = [];
  for (const message of messages) {
    if (isReply(message)) {
      request++;
      asked = message.content;
    }
    const call = asked.find(({ id }) => message.role === "toolResult" && id === message.toolCallId);
    if (!call?.id) continue;
    results.set(call.id, [...(results.get(call.id) ?? []), message]);
    const use = { toolName: message.toolName ?? "", input: call.arguments };
    const { toolName: tool, input } = deviceCall(use) ?? use;
    calls.push({
      id: call.id,
      request,
      tool,
      input,
      output: message.content.flatMap(({ text }) => text ?? []).join("\n"),
      failed: !!message.isError,
      keep: mustStay(message, call),
    });
  }
  for (const call of calls) call.keep ||= (results.get(call.id) ?? []).length > 1;
  return { calls, results, request: request + 1 };
}

/** A "usage" entry is a request by which pi has kept the cache warm. */
function idleSeconds(branch: Entry[]) {
  const last = branch.findLast(({ type, message }) => type === "usage" || isReply(message));
  return last ? Math.max(Math.round((Date.now() - Date.parse(last.timestamp)) / 1000), 0) : 0;
}

/** The host takes the context's size from the last reply, which knows of no later pruning. */
function isPrunedSinceMeasured(branch: Entry[]) {
  const measures = (message?: Message) =>
    isReply(message) && message?.stopReason !== "error" && message?.stopReason !== "aborted";
  const last = branch.findLast((entry) => entry.customType === PRUNING || measures(entry.message));
  return last?.customType === PRUNING;
}

/** Gives the line for the user, if there was a pruning. */
function prune(pi: Host, setup: Setup, context: Context, at: Conversation["at"]) {
  const branch = context.sessionManager.getBranch();
  const messages = messagesOf(pi, context).map(prunerOf(branch));
  const { calls, results, request } = callsOf(messages);
  if (calls.length === 0) return undefined;
  const pruning = runPrune(setup, {
    session_id: context.sessionManager.getSessionId(),
    cwd: context.cwd,
    at,
    request,
    context_tokens: isPrunedSinceMeasured(branch) ? 0 : (context.getContextUsage()?.tokens ?? 0),
    idle_seconds: idleSeconds(branch),
    calls,
  });
  if (!pruning) return undefined;
  const stubs = [...pruning.stubs].flatMap(([id, stub]) =>
    (results.get(id) ?? []).map((result) => [keyOf(result), stub]),
  );
  const replies = messages.filter(thinksInVain).map(({ timestamp }) => timestamp);
  pi.appendEntry(PRUNING, { stubs: Object.fromEntries(stubs), replies } satisfies StoredPruning);
  return pruning.note;
}

/**
 * pi counts and summarises the conversation as it holds it, so a pruning becomes edits of its own
 * as soon as it takes some. Those hold without our extension too.
 */
function editsAt({ entries = [], context }: Boundary, { sessionManager }: Context) {
  const pruned = prunerOf(sessionManager.getBranch());
  const edits = (context?.contextEntries ?? []).flatMap(({ sourceEntry, messages: [message] }) => {
    const content = message && pruned(message).content;
    if (content === message?.content) return [];
    return { type: "context_edit", targetId: sourceEntry.id, replacement: { content } };
  });
  return edits.length ? { entries: [...entries, ...edits] } : undefined;
}

/**
 * OMP counts and summarises likewise, but has no edits: its own pruning changes the results that it
 * holds. Gives a function that does the same, and that undoes it on a branch without the pruning.
 */
function holdStubs(pi: Host) {
  const originals = new WeakMap<Message, Pick<Message, "content" | "prunedAt">>();

  return async (context: Context) => {
    if (!pi.pi) return;
    const { invalidateMessageCache } = await import("@oh-my-pi/pi-agent-core");
    const branch = context.sessionManager.getBranch();
    const pruned = prunerOf(branch);
    const last = branch.findLast(({ customType }) => customType === PRUNING);
    for (const message of messagesOf(pi, context).filter(({ role }) => role === "toolResult")) {
      const { content, prunedAt } = originals.get(message) ?? message;
      const stub = pruned({ ...message, content }).content;
      if (stub === message.content) continue;
      const isPruned = stub !== content;
      if (isPruned) originals.set(message, { content, prunedAt });
      else originals.delete(message);
      message.content = stub;
      message.prunedAt = isPruned && last ? Date.parse(last.timestamp) : prunedAt;
      invalidateMessageCache(message);
    }
  };
}

export function followPruning(pi: Host, setup: Setup, { pruned, compacting }: Outcomes) {
  const hold = holdStubs(pi);
  /** Why OMP compacts. Of a compaction that the user asked for it says nothing. */
  let announced: string | undefined;
  /** Waits until the host has called its compaction cancelled, and takes that line's place. */
  let note: string | undefined;
  /** The provider has refused a request as too long, and pi sends it again only after a summary. */
  let retries = false;

  function showNote({ ui }: Context) {
    if (note) ui.notify(note, "info");
    note = undefined;
  }

  function attempt(context: Context, at: Conversation["at"]) {
    note = prune(pi, setup, context, at);
    if (note !== undefined) pruned();
  }

  function makesRoom(reason: string | undefined, willRetry: boolean, context: Context) {
    if (!reason || reason === "manual") return false;
    if (!willRetry && isPrunedSinceMeasured(context.sessionManager.getBranch())) return true;
    attempt(context, "limit");
    retries = willRetry && note !== undefined;
    return note !== undefined;
  }

  pi.on("before_agent_start", async (_event, context) => {
    retries = false;
    if (isPrunedSinceMeasured(context.sessionManager.getBranch())) return;
    attempt(context, "prompt");
    if (note !== undefined) await hold(context);
    showNote(context);
  });
  pi.on("session_before_compact", async ({ reason = announced, willRetry = false }, context) => {
    announced = undefined;
    if (!makesRoom(reason, willRetry, context)) return compacting(context);
    await hold(context);
    return { cancel: true };
  });

  // These are pi's.
  pi.on("session_compact_failed", (_event, context) => showNote(context));
  pi.on("turn_end", editsAt);
  pi.on("agent_before_settle", (event, context) => {
    const again = retries;
    retries = false;
    return { ...editsAt(event, context), ...(again && { continue: true }) };
  });

  // These are OMP's.
  pi.on("auto_compaction_start", ({ reason }) => {
    // It sends a refused request again only after a summary, so an overflow is left to it.
    announced = reason === "threshold" || reason === "idle" ? reason : undefined;
  });
  pi.on("auto_compaction_end", (_event, context) => {
    announced = undefined;
    if (note) context.setTimeout(() => showNote(context), NOTE_DELAY_MS);
  });
  for (const move of MOVES) pi.on(move, (_event, context) => hold(context));
}
