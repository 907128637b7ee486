import type { DocumentOptions } from "@decguard/sdk";
import { Command, Option } from "clipanion";
import { DocumentCommand, type Sdk } from "../command.js";
import { UsageError } from "../errors.js";
import { numberFlag, onlyOnce } from "../flags.js";

export class ThresholdCommand extends DocumentCommand {
  static override paths = [["threshold"]];
  static override usage = Command.Usage({
    category: "Use a report",
    description: "Find a threshold that limits wrong answers or missed cases, with a guarantee",
    examples: [
      ["Accept answers that are wrong at most 2% of the time", "$0 threshold report.json --max-error 0.02"],
      ["Certify a route for one label", "$0 threshold report.json --max-error 0.05 --selected-in billing"],
      ["Certify a route for each label", "$0 threshold report.json --max-error 0.05 --per-label"],
      ["Catch at least 95% of one label's cases", "$0 threshold report.json --min-recall 0.95 --label billing"],
    ],
  });

  report = Option.String();
  maxError = Option.String("--max-error", {
    description: "Highest share of accepted answers that may be wrong",
  });
  minRecall = Option.String("--min-recall", {
    description: "In place of --max-error: lowest share of a label's cases to catch",
  });
  label = Option.Array("--label", { description: "The label that --min-recall is for; default the positive one" });
  perLabel = Option.Boolean("--per-label", { description: "Certify a threshold for each label, all at once" });
  confidenceLevel = Option.String("--confidence-level", {
    description: "How sure the guarantee is; default the report's",
  });
  selectedIn = Option.Array("--selected-in", { description: "Count only answers that select this label (repeats)" });

  make(sdk: Sdk, options: DocumentOptions) {
    const given = {
      ...options,
      label: onlyOnce("--label", this.label),
      perLabel: this.perLabel,
      confidenceLevel: numberFlag("--confidence-level", this.confidenceLevel),
      selectedIn: this.selectedIn,
    };
    const maxError = numberFlag("--max-error", this.maxError);
    const minRecall = numberFlag("--min-recall", this.minRecall);
    if (maxError !== undefined) return sdk.runThreshold(this.report, { ...given, maxError, minRecall });
    if (minRecall !== undefined) return sdk.runThreshold(this.report, { ...given, minRecall });
    throw new UsageError("threshold needs a target: --max-error or --min-recall; see decguard threshold --help");
  }
}
