import type { Check } from "../documents/check.js";
import type { Status } from "../documents/envelope.js";

/**
 * What a view says about a document, apart from how it looks. Every string is plain text that may come from a user,
 * so each renderer escapes all of them.
 */
export interface Outline {
  status: Status;
  /** What was judged, such as the decision's name. */
  subject: string;
  /** Why the status is what it is, in a sentence. */
  reason: string;
  /** What was run, on what. */
  facts: string[];
  sections: Section[];
}

export interface Section {
  title: string;
  blocks: Block[];
}

/** `omitted` says what was left out to keep the view short. */
export type Block =
  | { kind: "note"; text: string }
  | { kind: "checks"; checks: Check[]; omitted?: string }
  | { kind: "table"; head: string[]; rows: string[][]; omitted?: string }
  /** A heading with named lines below it, such as one shrunk failure. */
  | { kind: "entry"; heading: string; lines: [name: string, text: string][] }
  /** To be copied as it is. */
  | { kind: "code"; language: string; text: string };

export const TERMINAL_ROWS = 5;

export interface ViewOptions {
  /** Where the document is stored, for commands that a view suggests. */
  path?: string;
  /** The most rows in a table of examples. */
  rows: number;
  /** A user's input as a view may show it: on one line, short, and with personal data masked if any was found. */
  show(input: unknown, width?: number): string;
}
