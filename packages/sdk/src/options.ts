import { DecGuardError } from "@decguard/contracts";
import { didYouMean } from "@decguard/contracts/internal";

/** A contract's path, or the contract as an object. */
export type ContractSource = string | object;

export interface ContractOptions {
  /** For a contract object: the folder that its paths are relative to. Default the working folder. */
  baseDir?: string;
}

export interface Progress {
  /** Such as `cases`, `pairs`, `shrinking` or `records`. */
  phase: string;
  done: number;
  /** Null when it is not known, and an upper bound while shrinking. */
  total: number | null;
}

/** What every function that makes a document takes. */
export interface DocumentOptions extends ContractOptions {
  /** Files to write, in the format that each one's extension names: `.md`, `.xml`, `.html`, or else JSON. */
  output?: string | readonly string[];
  /** Gives a warning the exit code 1. Default false. */
  failOnWarn?: boolean;
  /** Stops the work, which then rejects with the kind `interrupted`. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** For what a person should be told along the way. The SDK itself prints nothing. */
  onNotice?(message: string): void;
}

const COMMON = [
  "baseDir",
  "output",
  "failOnWarn",
  "signal",
  "onProgress",
  "onNotice",
] satisfies (keyof DocumentOptions)[];

/** In plain JavaScript a misspelt `dataset` or `contract` would otherwise give a verdict on something else. */
export function requireKnown<Options extends DocumentOptions>(
  options: Options,
  ...own: (keyof Options & string)[]
): void {
  const known = [...own, ...COMMON];
  const unknown = Object.keys(options).find((key) => !known.some((name) => name === key));
  if (unknown !== undefined) throw new DecGuardError("usage", `unknown option ${unknown}${didYouMean(unknown, known)}`);
}

/** Messages name the command line's flag, which differs from the option's name only in its spelling. */
export function requireWhole(flag: string, value: number | undefined, least: number, most = Infinity): void {
  if (value === undefined || (Number.isSafeInteger(value) && value >= least && value <= most)) return;
  const bounds = most < Infinity ? ` from ${least} to ${most}` : least > -Infinity ? ` of ${least} or more` : "";
  throw new DecGuardError("usage", `${flag} takes a whole number${bounds}, not ${value}`);
}

export function requireShare(flag: string, value: number | undefined): void {
  if (value === undefined || (value > 0 && value < 1)) return;
  throw new DecGuardError("usage", `${flag} takes a number above 0 and below 1, not ${value}`);
}
