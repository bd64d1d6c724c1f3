// Passes tool calls to ctx-guard, and their results to ctx-capture.
import type { QuickHook } from "../launcher.ts";
import { amend, type Reply } from "../shim.ts";
import { deviceCall, ompAims, piCall } from "./calls.ts";
import { ompRefusal } from "./omp_approval.ts";
import { ompResult } from "./omp_results.ts";
import type { Context, Host, Result, Tell, Use } from "./types.ts";

/** How the id starts of a call that a script makes in OMP's `eval`. */
const BY_SCRIPT = "js-";

export function followTools(pi: Host, tell: Tell<QuickHook, Promise<Reply>>) {
  const isOmp = Boolean(pi.pi);
  /** The arguments of calls that have had no "tool_result". One that never runs gets none. */
  const open = new Map<string, Use["input"]>();

  async function guard(call: Use, context: Context) {
    for (const aim of isOmp ? ompAims(call, context.cwd) : [piCall(call)]) {
      const { refusal } = await tell("guard", "tool_call", context, { ...call, ...aim });
      if (refusal) return refusal;
    }
    return undefined;
  }

  async function capture(event: Result, context: Context, known: object) {
    const result = isOmp
      ? await ompResult({ ...event, ...deviceCall(event) }, context)
      : { ...event, ...piCall(event) };
    return tell("capture", "tool_result", context, { ...result, ...known });
  }

  pi.on("tool_execution_start", ({ toolCallId, args }) => {
    open.set(toolCallId, args);
  });
  // A `write` to a device brings the events of the device's own tool, under the same id.
  pi.on("tool_call", async (event, context) => {
    if (isOmp && deviceCall(event)) return undefined;
    const reason =
      (await guard(event, context)) ?? (isOmp && (await ompRefusal(pi, event, context)));
    return reason ? { block: true, reason } : undefined;
  });
  pi.on("tool_result", async (event, context) => {
    const { toolCallId, isError } = event;
    if (!open.delete(toolCallId) && isOmp && deviceCall(event)) return undefined;
    // OMP reads a file whose path only ends as asked. Which one, it tells afterwards.
    const path = event.details?.suffixResolution?.to;
    const refusal = path && (await guard({ toolName: "read", input: { path } }, context));
    if (refusal) return { content: [{ type: "text", text: refusal }], details: {}, isError: true };

    const script = isOmp && toolCallId.startsWith(BY_SCRIPT) ? "eval" : undefined;
    const parentToolCallId = event.parentToolCallId ?? script;
    const content = amend(event.content, await capture(event, context, { parentToolCallId }));
    // The result of a script's call is data for that script.
    return content && !parentToolCallId ? { content, isError } : undefined;
  });
  pi.on("tool_execution_end", async ({ result, ...call }, context) => {
    const input = open.get(call.toolCallId);
    if (open.delete(call.toolCallId) && call.isError) {
      await capture({ content: [], ...result, ...call, input }, context, { final: true });
    }
  });
}
