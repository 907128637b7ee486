import { Command, Option } from "clipanion";
import { SAVE_CASES } from "../flags.js";
import { ModelRunCommand } from "./model-run.js";

export class TestCommand extends ModelRunCommand {
  static override paths = [["test"]];
  static override usage = Command.Usage({
    category: "Test a model",
    description: "Ask the model about every case, and hold it to the contract's gates",
    examples: [
      ["Test the contract in this folder", "$0 test"],
      [
        "Add the properties, and keep the report and a page",
        "$0 test decguard.yaml --all -o report.json -o report.html",
      ],
      ["Go on after an interrupt or an outage", "$0 test -o report.json --resume"],
    ],
  });

  all = Option.Boolean("--all", false, { description: "Run the contract's properties too" });
  untilSure = Option.Boolean("--until-sure", false, {
    description: "Ask the cases in a seeded random order, and stop once the gates are decided",
  });
  saveCases = Option.String("--save-cases", { description: SAVE_CASES });

  protected ownOptions() {
    return { mode: this.all ? "all" : "test", untilSure: this.untilSure, saveCases: this.saveCases } as const;
  }
}
