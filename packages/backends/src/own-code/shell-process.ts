import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { LIMITS } from "@decguard/contracts/internal";

/**
 * Runs the command in `$1` beside a watchdog, which waits on a pipe that only DecGuard holds open. However DecGuard ends,
 * even by `kill -9`, the pipe closes and the watchdog kills the process group.
 */
const WITH_WATCHDOG = '( (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec /bin/sh -c "$1" 3<&-';

/** How long the output of a process that has ended is waited for. One that left its group may hold the pipes open. */
const DRAIN_MS = 500;
const KEPT_STDERR = 4000;

export interface Ending {
  succeeded: boolean;
  /** Such as `exited with code 1 (ValueError: no such label)`. */
  description: string;
}

interface Listener {
  onLine(line: string): void;
  /** A line has outgrown the limit. Nothing more is read. */
  onOverflow(): void;
}

function start(command: string): ChildProcess {
  // Python holds back what it prints to a pipe, and on Windows would not read or write UTF-8.
  const env = { PYTHONUNBUFFERED: "1", PYTHONIOENCODING: "utf-8", ...process.env };
  if (process.platform === "win32") return spawn(command, { env, shell: true, windowsHide: true });
  const stdio = ["pipe", "pipe", "pipe", "pipe"] as const;
  return spawn("/bin/sh", ["-c", WITH_WATCHDOG, "sh", command], { env, detached: true, stdio: [...stdio] });
}

/** A shell command, with every process that it starts, as lines in and lines out. Its standard error passes through. */
export class ShellProcess {
  /** Resolves once the command is gone and all its lines have been delivered. */
  readonly ended: Promise<Ending>;
  /** What it has written since its last line break. */
  unfinishedLine = "";
  readonly #child: ChildProcess;
  #stderr = "";
  #killed = false;

  constructor(command: string, listener: Listener, { quiet = false } = {}) {
    const child = start(command);
    this.#child = child;
    // A write fails when the process has ended, and `ended` tells why it did.
    child.stdin?.on("error", () => {});
    child.stdout?.setEncoding("utf8").on("data", (text: string) => this.#read(text, listener));
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      if (!quiet) process.stderr.write(text);
      this.#stderr = (this.#stderr + text).slice(-KEPT_STDERR);
    });
    child.on("exit", () => {
      this.kill();
      setTimeout(() => this.#closePipes(), DRAIN_MS).unref();
    });
    this.ended = new Promise((resolve) => {
      child.on("error", (error) => resolve({ succeeded: false, description: `could not be run (${error.message})` }));
      child.on("close", (code, signal) => {
        if (this.unfinishedLine) this.#read("\n", listener);
        const how = signal ? `was killed by ${signal}` : `exited with code ${code}`;
        const why = code === 0 ? undefined : lastWords(this.#stderr);
        resolve({ succeeded: code === 0, description: why ? `${how} (${why})` : how });
      });
    });
  }

  get isRunning(): boolean {
    return !this.#killed;
  }

  writeLine(line: string): void {
    this.#stderr = "";
    this.#child.stdin?.write(`${line}\n`);
  }

  /** Closes its input, and kills it if it has not ended by itself in this time. */
  async finish(withinMs: number): Promise<Ending> {
    this.#child.stdin?.end();
    const timer = setTimeout(() => this.kill(), withinMs);
    return this.ended.finally(() => clearTimeout(timer));
  }

  kill(): void {
    const { pid } = this.#child;
    if (this.#killed) return;
    this.#killed = true;
    if (pid === undefined) return;
    try {
      if (process.platform !== "win32") process.kill(-pid, "SIGKILL");
      else if (this.#child.exitCode === null) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    } catch {
      // The whole group has ended already.
    }
  }

  #closePipes(): void {
    for (const pipe of this.#child.stdio) pipe?.destroy();
  }

  #read(text: string, listener: Listener): void {
    for (const [index, piece] of text.split("\n").entries()) {
      if (index > 0) {
        const line = this.unfinishedLine.trim();
        this.unfinishedLine = "";
        if (line) listener.onLine(line);
      }
      this.unfinishedLine += piece;
    }
    if (this.unfinishedLine.length <= LIMITS.responseBytes) return;
    this.unfinishedLine = "";
    this.#child.stdout?.destroy();
    listener.onOverflow();
  }
}

/** The line of standard error that most likely says why a process ended. Node.js prints its stack after that line. */
function lastWords(stderr: string): string | undefined {
  const lines = stderr.trim().split(/[\r\n]+/);
  return lines.findLast((line) => /^[\w.]*(Error|Exception)\b/.test(line)) ?? lines.at(-1);
}
