import type { DocumentOptions } from "@decguard/sdk";
import { Command, Option } from "clipanion";
import { DocumentCommand, type Sdk } from "../command.js";
import { numberFlag } from "../flags.js";

export class ThresholdCommand extends DocumentCommand {
  static override paths = [["threshold"]];
  static override usage = Command.Usage({
    category: "Use a report",
    description: "Find the lowest confidence at which answers can be accepted, with a guarantee",
    examples: [
      ["Accept answers that are wrong at most 2% of the time", "$0 threshold report.json --max-error 0.02"],
      ["Certify a route for one label", "$0 threshold report.json --max-error 0.05 --selected-in billing"],
    ],
  });

  report = Option.String();
  maxError = Option.String("--max-error", {
    required: true,
    description: "Highest share of accepted answers that may be wrong",
  });
  confidenceLevel = Option.String("--confidence-level", {
    description: "How sure the guarantee is; default the report's",
  });
  selectedIn = Option.Array("--selected-in", { description: "Count only answers that select this label (repeats)" });

  make(sdk: Sdk, options: DocumentOptions) {
    return sdk.runThreshold(this.report, {
      ...options,
      maxError: numberFlag("--max-error", this.maxError),
      confidenceLevel: numberFlag("--confidence-level", this.confidenceLevel),
      selectedIn: this.selectedIn,
    });
  }
}
