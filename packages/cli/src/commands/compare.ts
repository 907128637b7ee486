import type { DocumentOptions } from "@decguard/sdk";
import { Command, Option } from "clipanion";
import { DocumentCommand, type Sdk } from "../command.js";
import { numberFlag, onlyOnce } from "../flags.js";

export class CompareCommand extends DocumentCommand {
  static override paths = [["compare"]];
  static override usage = Command.Usage({
    category: "Use a report",
    description: "Choose among models, and find when to pay for the dear one",
    examples: [
      ["Find the cheapest model that cannot be told from the best", "$0 compare small.json medium.json large.json"],
      ["Certify each model and cascade for 2% wrong answers", "$0 compare small.json large.json --max-error 0.02"],
      ["Follow the contract's policy through its fallback", "$0 compare small.json large.json -c decguard.yaml"],
    ],
  });

  reports = Option.Rest({ required: 1 });
  maxError = Option.String("--max-error", {
    description: "Certify models and cascades for this share of wrong accepted answers",
  });
  confidenceLevel = Option.String("--confidence-level", {
    description: "How sure the tests and the guarantee are; default the reports'",
  });
  contract = Option.Array("-c,--contract", { description: "Add a row for this contract's own policy" });

  make(sdk: Sdk, options: DocumentOptions) {
    return sdk.runCompare(this.reports, {
      ...options,
      maxError: numberFlag("--max-error", this.maxError),
      confidenceLevel: numberFlag("--confidence-level", this.confidenceLevel),
      contract: onlyOnce("--contract", this.contract),
    });
  }
}
