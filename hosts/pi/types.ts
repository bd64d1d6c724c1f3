// The parts of pi's and OMP's extension interface that we use.
import type { Block, Reply } from "../shim.ts";

export interface Part extends Block {
  id?: string;
  arguments?: Use["input"];
}

export interface Message {
  role: string;
  timestamp: number;
  content: Part[];
  // Of a reply.
  api?: string;
  model?: string;
  stopReason?: string;
  // Of a tool's result.
  toolCallId?: string;
  toolName?: string;
  isError?: boolean;
  providerMetadata?: object;
  prunedAt?: number;
}

/** A line of the host's session file. */
export interface Entry {
  type: string;
  id: string;
  timestamp: string;
  message?: Message;
  customType?: string;
  data?: unknown;
}

export interface Context {
  cwd: string;
  sessionManager: {
    getSessionId(): string;
    getBranch(): Entry[];
    /** Only pi has it. */
    buildSessionProjection?(): { messages: Message[] };
    /** Only OMP has it. */
    getArtifactPath?(id: string): Promise<string | null>;
  };
  hasUI: boolean;
  ui: {
    notify(line: string, level: "info"): void;
    select(question: string, choices: string[]): Promise<string | undefined>;
  };
  getContextUsage(): { tokens: number | null } | undefined;
  /** Only OMP has it. */
  setTimeout(callback: () => void, milliseconds: number): unknown;
}

/** A moment at which pi takes new entries. */
export interface Boundary {
  entries?: object[];
  context?: { contextEntries: { sourceEntry: Entry; messages: Message[] }[] };
}

/** A tool and its arguments. */
export interface Use {
  toolName: string;
  input?: Record<string, unknown>;
}

interface Call extends Use {
  toolCallId: string;
  parentToolCallId?: string;
}

interface Cut {
  artifactId?: string;
}

export interface Result extends Call {
  content: Block[];
  isError: boolean;
  /** These members are OMP's. */
  details?: {
    meta?: { truncation?: Cut; limits?: { columnTruncated?: Cut } };
    suffixResolution?: { to: string };
  };
}

/** OMP's. */
export interface Settings {
  get(key: "tools.approval"): Record<string, string | undefined> | undefined;
  get(key: "tools.approvalMode"): string;
}

export interface Events {
  session_start: { reason?: string };
  session_switch: object;
  session_branch: object;
  session_clear: object;
  session_tree: object;
  session_before_compact: { reason?: string; willRetry?: boolean };
  session_compact: { compactionEntry?: { summary: string } };
  session_compact_failed: object;
  session_shutdown: object;
  auto_compaction_start: { reason: string };
  auto_compaction_end: object;
  input: { text: string; source: string; streamingBehavior?: string };
  before_agent_start: { prompt?: string };
  context: { messages: Message[] };
  context_with_system: { messages: Message[] };
  turn_end: Boundary;
  agent_start: object;
  agent_end: { messages: Message[] };
  agent_before_settle: Boundary;
  tool_execution_start: Call & { args: Use["input"] };
  tool_call: Call;
  tool_result: Result;
  tool_execution_end: Call & { result?: object; isError: boolean };
}

export interface Host {
  on<Name extends keyof Events>(
    name: Name,
    handler: (event: Events[Name], context: Context) => unknown,
  ): void;
  appendEntry(customType: string, data: object): void;
  getAllTools(): { name: string; sourceInfo?: { source: string; path: string } }[];
  registerMcpServer?(name: string, config: object): void;
  /** OMP's own exports. */
  pi?: {
    buildSessionContext(branch: Entry[]): { messages: Message[] };
    BashTool: new (session: { settings: Settings }) => {
      approval(input: object): string | { policy?: string; override?: boolean };
    };
  };
}

/** Runs a hook on an event. */
export type Tell<Hook = "guard" | "capture" | "brief", Answer = Reply> = (
  hook: Hook,
  type: keyof Events,
  context: Context,
  payload?: object,
) => Answer;
