import type { Check, Status } from "@decguard/judge/internal";
import type { Masking } from "../mask.js";

/**
 * What a view says about a document, apart from how it looks. Every string is plain text that may come from a user,
 * so each renderer escapes all of them.
 */
export interface Outline<Sections = Section[]> {
  status: Status;
  /** What was judged, such as the decision's name. */
  subject: string;
  /** How much of it was, if not all: `312 of 10,000 cases`. */
  extent?: string | undefined;
  /** Why the status is what it is, in a sentence. It may open with a name, so no format capitalises it. */
  reason: string;
  /** What was run, on what. */
  facts: string[];
  /** What the sections say and no check does, for a view that shows no section. */
  findings?: string[];
  sections: Sections;
}

/** What the first line of a view calls the document. */
export function headingOf({ subject, extent }: Pick<Outline, "subject" | "extent">): string {
  return extent ? `${subject}, ${extent}` : subject;
}

/** Sections in the order of reading, under names that a page can ask for. A name has none when there is nothing to say. */
export type NamedSections = Record<string, Section[]>;

export interface Section {
  title: string;
  blocks: Block[];
}

/** A section whose table has a row for each of `items`. A page draws from these, and never from the cells' text. */
export interface TableSection<Item> extends Section {
  items: readonly Item[];
}

/** Metrics, each written out with its interval. */
export interface FiguresSection
  extends TableSection<{ name: string; value: string; interval: string; remark: string }> {
  /** Such as `95% interval`. */
  intervalName: string;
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

export interface ViewOptions extends Masking {
  /** Where the document is stored, for commands that a view suggests. */
  path?: string;
  /** The most rows in a table. */
  rows: number;
  /** The most entries that take several lines each, such as shrunk failures. Default `rows`. */
  examples?: number;
}
