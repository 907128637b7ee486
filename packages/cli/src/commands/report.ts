import type { DocumentOptions } from "@decguard/sdk";
import { Command, Option } from "clipanion";
import { DocumentCommand, type Sdk } from "../command.js";
import { onlyOnce, SAVE_CASES } from "../flags.js";

export class ReportCommand extends DocumentCommand {
  static override paths = [["report"]];
  static override usage = Command.Usage({
    category: "Use a report",
    description: "Verify a stored document, show it, and exit with its status",
    examples: [
      ["Turn a report into a page", "$0 report report.json -o report.html"],
      ["Try other limits on it, with no model call", "$0 report report.json --contract strict.yaml"],
    ],
  });

  file = Option.String();
  contract = Option.Array("-c,--contract", { description: "Judge the stored evidence by this contract instead" });
  saveCases = Option.String("--save-cases", { description: SAVE_CASES });

  protected override storedAt(sdk: Sdk) {
    return super.storedAt(sdk) ?? this.file;
  }

  make(sdk: Sdk, options: DocumentOptions) {
    return sdk.loadReport(this.file, {
      ...options,
      saveCases: this.saveCases,
      contract: onlyOnce("--contract", this.contract),
    });
  }
}
