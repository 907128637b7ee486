import { renderHtml, renderJunit, renderMarkdown, renderRuns, renderText } from "@decguard/views/internal";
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

const withView = (document: Document, path?: string) => ({ document, view: kindOf(document).view, path });

export const textView = (document: Document, { path, ...terminal }: RenderOptions = {}) =>
  renderText(withView(document, path), terminal);

const RENDERERS: Record<Format, Renderer> = {
  text: (document, options) => [textView(document, options)],
  markdown: (document, { path }) => [renderMarkdown(withView(document, path))],
  junit: (document) => [renderJunit(withView(document))],
  html: async (document, { path }) => [await renderHtml(withView(document, path))],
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
  const runs = outcomes.map(({ title, document, error, path }) => ({
    title,
    shown: document && withView(document, path),
    error,
  }));
  return renderRuns(runs, format);
}

/** The format that a file's name asks for. */
export function formatOf(path: string): Format {
  if (/\.md$/i.test(path)) return "markdown";
  if (/\.xml$/i.test(path)) return "junit";
  return /\.html$/i.test(path) ? "html" : "json";
}
