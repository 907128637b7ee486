import type { DecisionType } from "@decguard/contracts";
import { CODE_OPTIONS } from "../model/own-code.js";
import { anyValue, type OptionSchema } from "../option-schema.js";

export interface InitOptions {
  /** A file of labelled examples, or several, to take the columns and labels from. Default a small sample. */
  from?: string | readonly string[];
  /** The backend's provider. Default `mock`. */
  provider?: string;
  /** In place of a provider: the module that runs will be given. The contract gets no backend, and nothing is run. */
  module?: string;
  /** The same, for a command. */
  command?: string;
  /** The column that holds the input; several make an object. Default found in the file, as are the two below. */
  input?: readonly string[];
  /** The column that holds the right label. */
  expected?: string;
  /** The kind of decision. */
  type?: DecisionType;
  /** The contract's `dataset.header`. Default what the file needs, where that is clear, as for the two below. */
  header?: boolean;
  /** The contract's `dataset.quotes`. */
  quotes?: boolean;
  /** The contract's `dataset.rows_at`. */
  rowsAt?: string;
}

export const INIT_OPTIONS: OptionSchema<InitOptions> = {
  from: anyValue,
  provider: anyValue,
  module: CODE_OPTIONS.module,
  command: CODE_OPTIONS.command,
  input: anyValue,
  expected: anyValue,
  type: anyValue,
  header: anyValue,
  quotes: anyValue,
  rowsAt: anyValue,
};
