import type { Check } from "@decguard/judge/internal";
import type { OpenInterval, Use } from "@decguard/metrics/internal";
import type { Briefing, Source } from "../briefing/briefing.js";
import type { Block, Outline } from "../outline/outline.js";
import type { Span, Widget } from "./charts/widgets.js";

/** An outline with pictures. */
export interface Page extends Outline<PlacedSection[]>, Pick<Briefing, "answer" | "limits" | "next"> {
  why: { text: string; evidence: Link | undefined }[];
  /** Which command's names the metrics go by. */
  use: Use;
  /** The kind of document, such as `Production check`. */
  title: string;
  /** Who wrote the document, and when. */
  stamp: string;
}

/** The named sections that a view gives. */
export type SectionsOf<View extends (...input: never[]) => Outline<unknown>> = ReturnType<View>["sections"];

/**
 * A page's sections in the order of reading. It must name each of the outline's `Sections`, so that a page cannot
 * leave one out by accident, and may add its own.
 */
export interface Layout<Sections> {
  title: string;
  sections: Record<keyof Sections, PageSection[]> & Record<string, PageSection[]>;
  /** For a page with a table of cases: those behind a check that fails or warns. */
  casesBehind?(check: Check): CaseLink | undefined;
}

export interface PageSection {
  title: string;
  /** How to read it. */
  lead?: string;
  /** On a wide screen it shares a line with its neighbour. */
  half?: boolean;
  blocks: PageBlock[];
}

export type PageBlock =
  Exclude<Block, { kind: "table" }> | Sources | Table | Tiles | Matrix | HeatMap | Failure | Drawn | CaseData;

/** Leads to the table of cases, with a filter set. A page's `CaseIndex` makes them. */
export interface CaseLink {
  kind: "link";
  href: string;
  /** What it finds: `18 wrong cases`. */
  text: string;
}

/** The table of cases. */
export interface CaseData {
  kind: "cases";
  /** A script element that holds the `Cases`. */
  html: string;
}

/** A section as it stands on the page. */
export interface PlacedSection extends Omit<PageSection, "blocks"> {
  /** Its name in the layout, with a number after it if the name has several sections. Links go by it. */
  id: string;
  blocks: PlacedBlock[];
}

/** An outline's checks are cut short, so a page lists the document's own in their place. */
export type PlacedBlock = Exclude<PageBlock, { kind: "checks" }> | Checklist;

export interface Checklist {
  kind: "checklist";
  rows: CheckRow[];
}

export interface CheckRow extends Pick<Check, "gate" | "status" | "message"> {
  standing: Check["status"] | "accepted";
  uncertain: boolean;
  /** Such a check is never folded away. */
  needsAttention: boolean;
  /** The term that explains the check, unless it has a `meaning` of its own. */
  about: string | undefined;
  meaning: string | undefined;
  /** Its cases, and the section with its figures, as far as the page has them. */
  evidence: Link[];
}

/** A link to a place on the page. */
export interface Link {
  text: string;
  href: string;
}

export interface Sources {
  kind: "sources";
  sources: Source[];
}

export interface Table extends Extract<Block, { kind: "table" }> {
  plot?: RowPlot;
  /** For each row, the colour of its last cell if that is a verdict. */
  tones?: (Tone | null)[];
  /** For each row, the links of its cells by the name of their column. */
  links?: Partial<Record<string, CaseLink>>[];
}

export type Tone = "pass" | "warn" | "fail";

/** A last column that draws each row's value on a common scale. */
export interface RowPlot {
  shape: "dot" | "bar";
  marks: (Mark | null)[];
  /** Default: what the marks need. */
  domain?: Span;
}

export interface Mark {
  value: number;
  interval?: OpenInterval | null;
  /** What to compare the value with, such as a limit. */
  reference?: number | null;
}

export interface Tiles {
  kind: "tiles";
  tiles: { name: string; value: string; remarks: string[]; cases?: CaseLink | undefined }[];
}

/** `counts[expected][selected]` */
export interface Matrix {
  kind: "matrix";
  labels: string[];
  counts: number[][];
  /** In the shape of `counts`. */
  links?: (CaseLink | undefined)[][];
}

/** Segments by time. */
export interface HeatMap {
  kind: "heat";
  /** What the cells show. */
  measure: string;
  /** Each column's first window, in the parts that its heading has: `Mar` and `2`. */
  columns: { name: string; period: string; start: string }[];
  rows: { name: string; cells: HeatCell[] }[];
}

export interface HeatCell {
  /** A whole percentage, or null if there is nothing to measure. */
  percent: number | null;
  /** What it rests on: `120 outcomes`. */
  basis: string;
  /** From -6 for far below the usual to 6 for far above. */
  shade: number;
  isThin: boolean;
  startsChange: boolean;
}

export interface Piece {
  text: string;
  changed: boolean;
}

/** A stretch of both texts, with the edits in it. */
export interface Excerpt {
  /** The characters that are left out in front of it, which both texts share. */
  skipped: number;
  before: Piece[];
  after: Piece[];
}

export interface Change {
  excerpts: Excerpt[];
  /** What is left out after the last excerpt, in words. */
  rest: string | null;
}

export interface Failure {
  kind: "failure";
  id: string;
  summary: string;
  input: Change;
  /** Set when the model was shown other labels, or another order. */
  labels: Change | null;
  /** The likeliest labels on either side. */
  distributions: { label: string; before: number; after: number }[];
  remark: string;
  command: string | null;
}

/** Drawn in the browser. Everything else can be read without a script. */
export interface Drawn {
  kind: "widget";
  widget: Widget;
}
