// Our mod for Claude Code. It asks ctx-prune, and hands the stubs to the host as the result of a
// compaction, which is the only way to change earlier rows. It also puts ctx-capture's digest in
// the place of a failed command's result, which a hook may not. mod.h has the hooks' half.
//
// The host reads this file before it runs it: `$` goes only to functions at the top of the file,
// and the names of events and variables are literals.
import type { Api, Block, Compacted, Compaction, On, Row, Timer } from "./mod_api.ts";
import { callsOf, noteReminder, withoutThinking, withStubs } from "./rows.ts";
import { pruneCommand } from "./setup.js";

interface Pruning {
  stubs: Map<string, string>;
  note: string;
}

/** The instructions of a compaction that we start. */
const OURS = "(context-mode prunes old tool results)";
/** In ctx-capture's context, what follows this is to replace the result. */
const REPLACEMENT = "[context-mode: the result, in short]\n";
/** As a matcher, it spares every other result the trip to the mod's thread. */
const FAILED_RESULT = { door: "tool-result", message: { content: { is_error: true } } };
/** ctx-prune gives up by itself a second sooner. */
const PATIENCE_MS = 10_000;
const CACHE_SECONDS = { "5m": 300, "1h": 3600 };
/** By then the cache has surely gone. */
const COLD_MARGIN_MS = 2000;

/** Between turns, a program that drives the host would see a result that it did not ask for. */
let interactive = false;
let timer: Timer | undefined;
/** When the latest reply came. Undefined while a turn runs. */
let idleSince: number | undefined;
/** What waits for the compaction that we started. */
let waiting: Pruning | undefined;
/** By call, from its failure hooks until its result is stored. */
const replacements = new Map<string | undefined, string>();

/** The hooks' contexts without the replacement, which is kept for the call's result. */
function takeReplacement(call: string, contexts: string[]): string[] {
  return contexts.flatMap((context) => {
    const at = context.indexOf(REPLACEMENT);
    if (at < 0) return context;
    replacements.set(call, context.slice(at + REPLACEMENT.length));
    return context.slice(0, at).trim() || [];
  });
}

function replaced(block: Block): Block {
  const content = replacements.get(block.tool_use_id);
  replacements.delete(block.tool_use_id);
  return content ? { ...block, content } : block;
}

async function ask($: Api, at: "prompt" | "limit", rows: Row[]): Promise<Pruning | undefined> {
  const messages = await $.session.messages({ as: "api" });
  if (!withoutThinking(rows, messages)) return undefined;
  const { context, promptCache } = await $.session.usage();
  const now = await $.clock.now();
  const stdin = JSON.stringify({
    session_id: await $.session.id(),
    cwd: await $.session.cwd(),
    at,
    context_tokens: context.tokens ?? 0,
    idle_seconds: Math.floor((now - (idleSince ?? now)) / 1000),
    cache_seconds: promptCache && CACHE_SECONDS[promptCache.ttl],
    ...callsOf(rows, messages),
  });
  const { stdout } = await $.process.run(pruneCommand, { stdin, timeoutMs: PATIENCE_MS });
  if (!stdout) return undefined;
  const reply: { calls: { id: string; output: string }[]; note: string } = JSON.parse(stdout);
  return { stubs: new Map(reply.calls.map(({ id, output }) => [id, output])), note: reply.note };
}

/** The pruned rows. The conversation may have changed since ctx-prune was asked. */
async function apply($: Api, rows: Row[], pruning: Pruning): Promise<Row[] | undefined> {
  const messages = await $.session.messages({ as: "api" });
  const free = new Set(callsOf(rows, messages).calls.flatMap(({ id, keep }) => (keep ? [] : id)));
  const stubs = new Map([...pruning.stubs].filter(([id]) => free.has(id)));
  const kept = withoutThinking(rows, messages);
  if (!kept || !stubs.size) return undefined;
  await $.env.set("CONTEXT_MODE_MOD", "pruned");
  $.ui.log(pruning.note);
  return withStubs(kept, stubs);
}

function noteFault($: Api, fault: unknown): undefined {
  $.ui.log(`nothing is pruned: ${fault}`, { to: "debug" });
}

/** Undefined leaves the compaction to the host. */
async function answer($: Api, event: Compaction): Promise<Compacted | undefined> {
  const ours = event.instructions === OURS;
  let messages: Row[] | undefined;
  try {
    let pruning = ours ? waiting : undefined;
    waiting = undefined;
    if (event.trigger === "auto") pruning = await ask($, "limit", event.messages);
    messages = pruning && (await apply($, event.messages, pruning));
  } catch (fault) {
    noteFault($, fault);
  }
  if (messages) return { messages };
  return ours ? { skip: "There is nothing to prune." } : undefined;
}

/** Asks now, and again once the cache has gone cold. */
async function pruneBetweenTurns($: Api): Promise<void> {
  try {
    const since = idleSince;
    const { promptCache } = await $.session.usage();
    const warm = (promptCache?.expiresAt ?? 0) - (await $.clock.now());
    if (since !== idleSince) return;
    if (warm > 0) schedule($, warm + COLD_MARGIN_MS);
    // One that the host has not handed to us stays, so that no other is logged in vain.
    if (waiting) return;
    waiting = await ask($, "prompt", await $.session.messages());
    if (waiting) await $.command.run({ command: "compact", args: OURS });
  } catch (fault) {
    waiting = undefined;
    noteFault($, fault);
  }
}

/** The host runs no command from a handler that it awaits. `$.session.compact` would skip ours. */
function schedule($: Api, ms: number): void {
  timer?.cancel();
  timer = $.clock.after(ms, () => interactive && pruneBetweenTurns($));
}

export function register(on: On): void {
  on("session.start", async ($, event, next) => {
    interactive = event.isInteractive;
    await $.env.set("CONTEXT_MODE_MOD", "loaded");
    return next(event);
  });

  on("classic.SessionStart", async ($, event, next) => {
    const result = await next(event);
    if (event.seconds_since_last_response !== undefined) {
      idleSince = (await $.clock.now()) - event.seconds_since_last_response * 1000;
      schedule($, 0);
    }
    return result;
  });

  on("session.append", { door: "attachment" }, (_$, event, next) => {
    if (event.message.name?.endsWith("_reminder")) noteReminder(event.message.content);
    return next(event);
  });

  on("classic.PostToolUseFailure", { tool_name: "Bash" }, async (_$, event, next) => {
    const result = await next(event);
    if (!result.additionalContext) return result;
    const additionalContext = takeReplacement(event.tool_use_id, result.additionalContext);
    return { ...result, additionalContext };
  });

  // Here the result stays an error, and the user and others' hooks have seen it as it was.
  on("session.append", FAILED_RESULT, (_$, event, next) => {
    if (!replacements.size) return next(event);
    const content = event.message.content.map(replaced);
    return next({ ...event, message: { ...event.message, content } });
  });

  on("turn.start", (_$, event, next) => {
    if (!event.agentId) {
      timer?.cancel();
      idleSince = undefined;
    }
    return next(event);
  });

  on("turn.complete", async ($, event, next) => {
    if (!event.agentId) {
      idleSince = await $.clock.now();
      schedule($, 0);
    }
    return next(event);
  });

  on("session.compact", async ($, event, next) => {
    if (!event.agentId) {
      // A summary made ahead of time is paid for, though a pruning then takes its place.
      if (event.trigger === "precompute") return { skip: "A pruning may do." };
      const answered = await answer($, event);
      if (answered) return answered;
    }
    await $.env.set("CONTEXT_MODE_MOD", "loaded");
    return next(event);
  });
}
