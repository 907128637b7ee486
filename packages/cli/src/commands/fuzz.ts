import { Command } from "clipanion";
import { ModelRunCommand } from "./model-run.js";

export class FuzzCommand extends ModelRunCommand {
  static override paths = [["fuzz"]];
  static override usage = Command.Usage({
    category: "Test a model",
    description: "Change each case in ways that should not matter, and shrink what breaks",
    examples: [
      ["Run every enabled property, and keep the failures for replay", "$0 fuzz -o fuzz.json"],
      [
        "Try other typos, and save those that break it as golden cases",
        "$0 fuzz -p typo --seed 7 --save-failures hard.jsonl",
      ],
    ],
  });

  protected ownOptions() {
    return { mode: "fuzz" } as const;
  }
}
