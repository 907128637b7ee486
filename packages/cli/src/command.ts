import type * as sdkModule from "@decguard/sdk";
import type { Document, DocumentOptions, Format } from "@decguard/sdk";
import type * as sdkInternals from "@decguard/sdk/internal";
import { Command, Option } from "clipanion";
import { UsageError } from "./errors.js";
import { choiceFlag, numberFlag } from "./flags.js";
import type { Host } from "./host.js";
import { showNotice, withProgress } from "./progress.js";

/** The SDK takes most of the start-up time, so `main` loads it only for a command that runs, and hands it on. */
export type Sdk = typeof sdkModule & typeof sdkInternals;

export type ExitCodeRule = (documents: readonly Document[]) => number;

export abstract class BaseCommand extends Command {
  /** Returns the exit code. */
  abstract run(sdk: Sdk, host: Host): Promise<number>;

  /** Clipanion only parses here; `main` calls `run`. */
  async execute(): Promise<void> {}
}

const FORMATS = ["text", "json", "markdown", "junit", "html"] as const;

/** `path` is where the document's JSON can be found. */
export async function showDocument(sdk: Sdk, host: Host, document: Document, format: Format, path: string | undefined) {
  const pieces = await sdk.renderPieces(document, format, { colour: host.colour, width: host.width, path });
  for (const piece of pieces) await host.out(piece);
}

/** A signal may come once the work is done. Nobody should then pay for it again. */
function sayIfInterrupted(host: Host, path: string | undefined): void {
  if (path === undefined) return;
  const say = () => showNotice(host, `the work was done by then, and its result is in ${path}`);
  if (host.signal.aborted) say();
  else host.signal.addEventListener("abort", say);
}

/** A command that makes a document, shows it and exits with its code. */
export abstract class DocumentCommand extends BaseCommand {
  format = Option.String("-f,--format", "text", { description: `Standard output as ${FORMATS.join(", ")}` });
  output = Option.Array("-o,--output", [], {
    description: "Also write this file: .md, .xml, .html, or else JSON (repeats)",
  });
  failOnWarn = Option.Boolean("--fail-on-warn", false, { description: "Exit with 1 on a warning too" });
  reviewExitCode = Option.String("--review-exit-code", { description: "Exit with this code, 3 to 125, on a warning" });

  abstract make(sdk: Sdk, options: DocumentOptions, host: Host): Promise<Document>;

  /** Where the JSON of the document can be found, for the commands that a view suggests. */
  protected storedAt(sdk: Sdk): string | undefined {
    return sdk.jsonOutput({ output: this.output });
  }

  protected chosenFormat(): Format {
    return choiceFlag("--format", this.format, FORMATS);
  }

  /** Checks the flags now, and returns the function from the documents made to the process's exit code. */
  protected exitCodeRule(): ExitCodeRule {
    const review = numberFlag("--review-exit-code", this.reviewExitCode);
    if (review !== undefined && !(Number.isInteger(review) && review >= 3 && review <= 125)) {
      throw new UsageError(`--review-exit-code takes a whole number from 3 to 125, not ${review}`);
    }
    if (review !== undefined && this.failOnWarn) {
      throw new UsageError("--review-exit-code and --fail-on-warn each say what a warning exits with; give one");
    }
    return (documents) => {
      const worst = Math.max(0, ...documents.map((document) => document.exit_code));
      const needsReview = worst === 0 && documents.some(({ status }) => status === "warn");
      return needsReview ? (review ?? 0) : worst;
    };
  }

  async run(sdk: Sdk, host: Host): Promise<number> {
    const format = this.chosenFormat();
    const exitCodeOf = this.exitCodeRule();
    const show = (document: Document) => showDocument(sdk, host, document, format, this.storedAt(sdk));
    const { output, failOnWarn } = this;
    try {
      const document = await withProgress(host, (watch) => this.make(sdk, { output, failOnWarn, ...watch }, host));
      sayIfInterrupted(host, this.output.length > 0 ? this.storedAt(sdk) : undefined);
      await show(document);
      return exitCodeOf([document]);
    } catch (error) {
      // The run may have been paid for, so its result is shown even though it could not be saved.
      if (error instanceof sdk.NotSavedError) await show(error.document);
      throw error;
    }
  }
}
