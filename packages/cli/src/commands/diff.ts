import type { DocumentOptions } from "@decguard/sdk";
import { Command, Option } from "clipanion";
import { DocumentCommand, type Sdk } from "../command.js";
import { onlyOnce, SAVE_CASES } from "../flags.js";

export class DiffCommand extends DocumentCommand {
  static override paths = [["diff"]];
  static override usage = Command.Usage({
    category: "Use a report",
    description: "Compare two test reports case by case, and tell a real change from chance",
    examples: [
      ["Apply the contract's regression gates", "$0 diff main.json branch.json -c decguard.yaml"],
      ["Write a pull request comment, broken down by locale", "$0 diff main.json branch.json -s locale -f markdown"],
    ],
  });

  baseline = Option.String();
  candidate = Option.String();
  contract = Option.Array("-c,--contract", { description: "Apply this contract's regression gates" });
  segmentBy = Option.Array("-s,--segment-by", { description: "Also break down by this metadata key (repeats)" });
  saveCases = Option.String("--save-cases", { description: SAVE_CASES });

  async make(sdk: Sdk, options: DocumentOptions) {
    // V8 lets a heap grow to four times what is in use before it collects, and two runs in memory can be a gigabyte.
    (await import("node:v8")).setFlagsFromString("--heap-growing-percent=20");
    return sdk.runDiff(this.baseline, this.candidate, {
      ...options,
      contract: onlyOnce("--contract", this.contract),
      saveCases: this.saveCases,
      segmentBy: this.segmentBy,
    });
  }
}
