import {
  errorSuite,
  maskAll,
  maskFor,
  type Outline,
  outlineOf,
  renderJunit,
  renderMarkdown,
  renderText,
  suiteOf,
  TERMINAL_ROWS,
} from "@decguard/views/internal";
import { type Document, kindOf } from "./kinds.js";
import { batched, compactJson, jsonPieces } from "./store/serialise.js";

export type Format = "text" | "json" | "markdown" | "junit" | "html";

export interface RenderOptions {
  /** For `text`: whether to use terminal colours. Default false. */
  colour?: boolean;
  /** For `text`: the columns that sentences are wrapped to. Default no wrapping. */
  width?: number;
  /** Where the document's JSON is stored, for the commands that a view suggests. */
  path?: string;
}

type Renderer = (document: Document, options: RenderOptions) => Iterable<string> | Promise<Iterable<string>>;

const MARKDOWN_ROWS = 10;

export const textView = (document: Document, { path, ...terminal }: RenderOptions = {}) =>
  renderText(outlineOf(document, kindOf(document), { path, rows: TERMINAL_ROWS }), terminal);

function junitSuite(document: Document, subject?: string) {
  const checks = maskAll(document.checks, maskFor(document));
  const outline = outlineOf(document, kindOf(document), { rows: 0 });
  return suiteOf({ ...document, checks }, { ...outline, subject: subject ?? outline.subject });
}

const RENDERERS: Record<Format, Renderer> = {
  text: (document, options) => [textView(document, options)],
  markdown: (document, { path }) => [
    renderMarkdown(outlineOf(document, kindOf(document), { path, rows: MARKDOWN_ROWS })),
  ],
  junit: (document) => [renderJunit([junitSuite(document)])],
  async html(document, { path }) {
    const { renderHtml } = await import("@decguard/views/internal/html");
    return [await renderHtml(document, kindOf(document), path)];
  },
  *json(document) {
    // Engines such as Spark collect partial tallies line by line.
    yield* "partial" in document && document.partial ? [compactJson(document)] : jsonPieces(document);
    yield "\n";
  },
};

/** A view in pieces, because the JSON of a large report does not fit one string. */
export async function renderPieces(document: Document, format: Format, options: RenderOptions = {}) {
  return batched(await RENDERERS[format](document, options));
}

/** How one of several runs ended: with a document, with an error, or with a document that could not be saved. */
export interface RunOutcome {
  title: string;
  document?: Document | undefined;
  error?: string;
  /** Where the document's JSON is stored. */
  path?: string | undefined;
}

/** Several runs in one file, each under its title. */
export function renderTogether(outcomes: readonly RunOutcome[], format: "markdown" | "junit"): string {
  if (format === "junit") {
    return renderJunit(
      outcomes.flatMap(({ title, document, error }) => [
        ...(document ? [junitSuite(document, title)] : []),
        ...(error === undefined ? [] : [errorSuite(title, error)]),
      ]),
    );
  }
  const outlines = outcomes.flatMap(({ title: subject, document, error, path }): Outline[] => [
    ...(document ? [{ ...outlineOf(document, kindOf(document), { path, rows: MARKDOWN_ROWS }), subject }] : []),
    ...(error === undefined
      ? []
      : [{ status: "fail" as const, subject, reason: "it could not be evaluated", facts: [error], sections: [] }]),
  ]);
  return outlines.map((outline) => renderMarkdown(outline, 1 / outlines.length)).join("\n");
}

/** The format that a file's name asks for. */
export function formatOf(path: string): Format {
  if (/\.md$/i.test(path)) return "markdown";
  if (/\.xml$/i.test(path)) return "junit";
  return /\.html$/i.test(path) ? "html" : "json";
}
