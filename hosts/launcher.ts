// Runs the hooks of tool calls from a shell that stays. Node copies its whole memory map to start
// a program, which takes several times as long as the hook; a shell has next to nothing to copy.
//
// The shell runs launcher.sh. It reads a line that names a hook and an event, and starts that hook,
// which reads the payload after the line. A NUL follows the reply. The shell ends with its input,
// when a hook fails, or when it finds what a hook has left unread.
import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { PATIENCE_MS, parseReply, type Reply, runHook, type Setup } from "./shim.ts";

/** In characters. What a hook leaves unread, the shell reads byte by byte. */
const PAYLOAD_MAX = 1 << 20;

export type QuickHook = "guard" | "capture";

export class Launcher {
  readonly setup: Setup;
  shell: ChildProcess | undefined;
  /** The folder and variables that the shell started with. */
  surroundings = "";
  /** Hooks run one at a time, in the order asked. */
  last: Promise<unknown> = Promise.resolve();

  constructor(setup: Setup) {
    this.setup = setup;
  }

  /** As runHook(), which takes over if the shell fails. An event that comes twice is stored once. */
  run(hook: QuickHook, event: string, payload: object): Promise<Reply> {
    const reply = this.last
      .then(() => this.ask(`${hook} ${event}`, JSON.stringify(payload)))
      .catch(() => runHook(this.setup, hook, event, payload));
    this.last = reply;
    return reply;
  }

  /** A hook that is running goes on to its end. */
  close() {
    this.shell?.stdin?.end();
    this.shell = undefined;
  }

  start(): ChildProcess {
    const surroundings = JSON.stringify([process.cwd(), process.env]);
    if (surroundings !== this.surroundings) this.close();
    if (this.shell) return this.shell;
    const { launcher, guard, capture, host } = this.setup;
    // In a group of its own, a Ctrl-C that is meant for a command does not reach it.
    const shell = spawn("/bin/sh", ["-c", launcher, "context-mode", guard, capture, host], {
      stdio: ["pipe", "pipe", "ignore"],
      detached: true,
    });
    const forget = () => {
      if (this.shell === shell) this.shell = undefined;
    };
    shell.on("error", forget).on("exit", forget).unref();
    for (const pipe of [shell.stdin, shell.stdout]) (pipe.on("error", forget) as Socket).unref?.();
    shell.stdout.setEncoding("utf8");
    this.surroundings = surroundings;
    this.shell = shell;
    return shell;
  }

  async ask(line: string, payload: string): Promise<Reply> {
    // A hook looks past a shell for its host, but takes a child of process 1 for an orphan.
    if (process.pid === 1 || payload.length > PAYLOAD_MAX) throw new Error("not for the shell");
    const shell = this.start();
    const reply = await exchange(shell, `${line}\n${payload}`);
    if (reply !== undefined) return parseReply(reply);
    this.close();
    try {
      process.kill(-(shell.pid as number), "SIGKILL");
    } catch {
      // It has just ended by itself.
    }
    return {};
  }
}

/** Gives the hook's reply, or nothing if it takes too long. Throws if the shell ends. */
function exchange(shell: ChildProcess, request: string): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(finish, PATIENCE_MS);
    let reply = "";

    function finish(whole?: string) {
      clearTimeout(timer);
      shell.off("close", fail).stdout?.off("data", take);
      resolve(whole);
    }
    function fail() {
      reject(new Error("the shell has ended"));
      finish();
    }
    function take(text: string) {
      reply += text;
      if (text.endsWith("\0")) finish(reply.slice(0, -1));
    }

    shell.on("close", fail).stdout?.on("data", take);
    shell.stdin?.write(request);
  });
}
