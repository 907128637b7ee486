import { errorSuite, junitOf, suiteOf } from "./formats/junit.js";
import { markdownOf } from "./formats/markdown.js";
import { type Terminal, textOf } from "./formats/text.js";
import { type Outline, TERMINAL_ROWS } from "./outline/outline.js";
import { outlineOf } from "./outline/outline-of.js";
import type { Shown } from "./view.js";

const MARKDOWN_ROWS = 10;

export const renderText = (shown: Shown, terminal: Terminal) => textOf(outlineOf(shown, TERMINAL_ROWS), terminal);

export const renderMarkdown = (shown: Shown) => markdownOf([outlineOf(shown, MARKDOWN_ROWS)]);

export const renderJunit = (shown: Shown) => junitOf([suiteOf(shown)]);

/** The code of the page, and its diff library, are loaded only now. */
export async function renderHtml(shown: Shown): Promise<string> {
  const { htmlOf } = await import("./html/file.js");
  return htmlOf(shown);
}

/** One of several runs. It has both a document and an error when the document could not be saved. */
interface Run {
  title: string;
  shown: Shown | undefined;
  error: string | undefined;
}

/** Several runs in one file, each under its title. */
export function renderRuns(runs: readonly Run[], format: "markdown" | "junit"): string {
  if (format === "junit") return junitOf(partsOf(runs, suiteOf, errorSuite));
  return markdownOf(partsOf(runs, (shown) => outlineOf(shown, MARKDOWN_ROWS), errorOutline));
}

/** A part for each run's document and one for its error, with the run's title as their subject. */
function partsOf<Part>(runs: readonly Run[], ofDocument: (shown: Shown) => Part, ofError: (error: string) => Part) {
  return runs.flatMap(({ title, shown, error }) => {
    const parts = [shown && ofDocument(shown), error === undefined ? undefined : ofError(error)];
    return parts.filter((part) => part !== undefined).map((part) => ({ ...part, subject: title }));
  });
}

function errorOutline(error: string): Omit<Outline, "subject"> {
  return { status: "fail", reason: "it could not be evaluated", facts: [error], sections: [] };
}
