import type { OpenInterval } from "@decguard/metrics/internal";
import type { Block, Outline, ViewOptions } from "../outline.js";
import type { Span, Widget } from "./widgets.js";

/** An outline with pictures. Its size is bounded, whatever the document's. */
export interface Page extends Omit<Outline, "sections"> {
  /** The kind of document, such as `Production check`. */
  title: string;
  /** Who wrote the document, and when. */
  stamp: string;
  sections: PageSection[];
}

export type PageContent = Omit<Page, "stamp">;

export interface PageSection {
  title: string;
  /** How to read it. */
  lead?: string;
  /** On a wide screen it shares a line with its neighbour. */
  half?: boolean;
  blocks: PageBlock[];
}

export type PageBlock = Exclude<Block, { kind: "table" }> | Table | Tiles | Matrix | Failure | Drawn;

export interface Table extends Extract<Block, { kind: "table" }> {
  plot?: RowPlot;
}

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
  tiles: { name: string; value: string; remarks: string[] }[];
}

/** `counts[expected][selected]` */
export interface Matrix {
  kind: "matrix";
  labels: string[];
  counts: number[][];
}

export interface Piece {
  text: string;
  changed: boolean;
}

export interface Change {
  before: Piece[];
  after: Piece[];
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

export interface PageOptions extends ViewOptions {
  mask(text: string): string;
}
