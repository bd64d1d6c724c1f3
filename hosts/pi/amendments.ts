// What we change in a conversation. Each change is one entry of the host's session, and a request
// is made from the entries of its branch alone. So it has the same bytes after a restart, in a fork
// and after a move in the tree. A message is known by its time: in a request it has no id.
import type { Entry, Message, Part } from "./types.ts";

/** The type of a message of ours. */
export const OURS = "context-mode";
export const PRUNING = "context-mode-pruning";
export const BRIEF = "context-mode-brief";

export interface StoredPruning {
  /** By keyOf() the result. */
  stubs: Record<string, string>;
  /** The times of the replies that lose their thinking. */
  replies: number[];
}

/** A brief that fell due within a run, where the host takes no message without a further turn. */
export interface StoredBrief {
  content: string;
  /** It stands before the first reply that is later than this time. */
  after: number;
}

export const isReply = (message?: Message) => message?.role === "assistant";
export const keyOf = ({ timestamp, toolCallId }: Message) => `${timestamp} ${toolCallId}`;

function stored<Data>(branch: Entry[], type: string): Data[] {
  return branch.filter(({ customType }) => customType === type).map(({ data }) => data as Data);
}

/** OMP marks its /clear with a boundary. */
export function sinceContextBegan(branch: Entry[]) {
  const begins = ({ type }: Entry) => type === "compaction" || type === "reset_boundary";
  return branch.slice(branch.findLastIndex(begins) + 1);
}

const isThinking = ({ type }: Part) => type === "thinking" || type === "redactedThinking";

/**
 * Claude refuses thinking whose earlier context has changed. Others refuse a reply without it:
 * in Responses an item's id needs its reasoning, and in Chat Completions it holds a call's
 * signature. Gemini's own protocol has that signature on the call.
 */
function needsThinking({ api = "", model = "", content }: Message) {
  if (/claude/i.test(model)) return false;
  const calls = content.some(({ type }) => type === "toolCall");
  return api.endsWith("responses") || (calls && api.endsWith("completions"));
}

export function thinksInVain(message: Message) {
  return isReply(message) && message.content.some(isThinking) && !needsThinking(message);
}

/** Gives a function that makes a message as the branch's prunings leave it: itself, if they do. */
export function prunerOf(branch: Entry[]) {
  const prunings = stored<StoredPruning>(branch, PRUNING);
  const stubs = new Map(prunings.flatMap(({ stubs }) => Object.entries(stubs)));
  const replies = new Set(prunings.flatMap(({ replies }) => replies));
  // A summary, too, changes the context of the replies that are kept after it.
  for (const { message } of branch.slice(0, branch.length - sinceContextBegan(branch).length)) {
    if (message) replies.add(message.timestamp);
  }

  return (message: Message): Message => {
    const { role, timestamp, content } = message;
    if (replies.has(timestamp) && thinksInVain(message)) {
      return { ...message, content: content.filter((part) => !isThinking(part)) };
    }
    const text = role === "toolResult" && stubs.get(keyOf(message));
    if (!text || (content.length === 1 && content[0].text === text)) return message;
    return { ...message, content: [{ type: "text", text }] };
  };
}

/** Whether amended() may change a request that is made from this branch. */
export function isAmended(branch: Entry[]) {
  const ours = ({ customType }: Entry) => customType === PRUNING || customType === BRIEF;
  return branch.some(ours) || sinceContextBegan(branch).length < branch.length;
}

/** The messages of a request, with all our changes. */
export function amended(messages: Message[], branch: Entry[]) {
  const result: object[] = messages.map(prunerOf(branch));
  const briefs = stored<StoredBrief>(sinceContextBegan(branch), BRIEF);
  for (const { content, after } of briefs.reverse()) {
    const next = messages.findIndex((message) => isReply(message) && message.timestamp > after);
    const brief = { role: "custom", customType: OURS, content, display: false, timestamp: after };
    result.splice(next < 0 ? messages.length : next, 0, brief);
  }
  return result;
}
