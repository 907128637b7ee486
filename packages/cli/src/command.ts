import type * as sdkModule from "@decguard/sdk";
import type { Document, DocumentOptions, Format } from "@decguard/sdk";
import { Command, Option } from "clipanion";
import { UsageError } from "./errors.js";
import { choiceFlag, numberFlag } from "./flags.js";
import type { Host } from "./host.js";
import { ProgressDisplay } from "./progress.js";

export type Sdk = typeof sdkModule;

export type ExitCodeRule = (documents: readonly Document[]) => number;

export abstract class BaseCommand extends Command {
  /** Returns the exit code. */
  abstract run(sdk: Sdk, host: Host): Promise<number>;

  /** Clipanion only parses here; `main` calls `run`. */
  async execute(): Promise<void> {}
}

const FORMATS = ["text", "json", "markdown", "junit", "html"] as const;

export const jsonAmong = (outputs: readonly string[]) => outputs.find((path) => !/\.(md|xml|html)$/i.test(path));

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
  protected storedAt(): string | undefined {
    return jsonAmong(this.output);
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
    const show = async (document: Document) => {
      const options = { colour: host.colour, width: host.width, path: this.storedAt() };
      for (const piece of await sdk.renderPieces(document, format, options)) await host.out(piece);
    };

    const progress = new ProgressDisplay(host);
    const { output, failOnWarn } = this;
    const options = { output, failOnWarn, signal: host.signal, onProgress: progress.update, onNotice: progress.notice };
    const document = await this.make(sdk, options, host)
      .finally(() => progress.close())
      .catch(async (error: unknown) => {
        // The run may have been paid for, so its result is shown even though it could not be saved.
        if (error instanceof sdk.NotSavedError) await show(error.document);
        throw error;
      });
    await show(document);
    return exitCodeOf([document]);
  }
}
