import { anyValue, type OptionSchema } from "./option-schema.js";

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
  /** Files to write, in the format that each one's extension names: `.md`, `.xml`, `.html`, or else JSON. Default none. */
  output?: string | readonly string[];
  /** Gives a warning the exit code 1. Default false. */
  failOnWarn?: boolean;
  /** Stops the work, which then rejects with the kind `interrupted`. Default none. */
  signal?: AbortSignal;
  /** Called as the work advances. By default nothing is shown. */
  onProgress?(progress: Progress): void;
  /** Called with what a person should be told along the way. By default nothing is shown. */
  onNotice?(message: string): void;
}

export const DOCUMENT_OPTIONS: OptionSchema<DocumentOptions> = {
  baseDir: anyValue,
  output: anyValue,
  failOnWarn: anyValue,
  signal: anyValue,
  onProgress: anyValue,
  onNotice: anyValue,
};
