import type { DocumentOptions } from "@decguard/sdk";
import { Command, Option } from "clipanion";
import { AskingCommand } from "../asking-command.js";
import type { Sdk } from "../command.js";
import { onlyOnce } from "../flags.js";

export class ReplayCommand extends AskingCommand {
  static override paths = [["replay"]];
  static override usage = Command.Usage({
    category: "Test a model",
    description: "Send a fuzz report's failures to the model again, and exit with 1 if any still fails",
    examples: [
      ["Replay one failure", "$0 replay fuzz.json --id typo/t14/0"],
      ["See whether another model has the same weaknesses", "$0 replay fuzz.json --backend large"],
    ],
  });

  report = Option.String();
  ids = Option.Array("--id", { description: "Replay only this pair (repeats)" });
  contract = Option.Array("-c,--contract", {
    description: "The contract to take the backend from; default the report's",
  });
  backend = Option.Array("-b,--backend", { description: "The declared backend to ask; default the report's" });

  make(sdk: Sdk, options: DocumentOptions) {
    return sdk.runReplay(this.report, {
      ...options,
      ...this.codeOptions(),
      ids: this.ids,
      contract: onlyOnce("--contract", this.contract),
      backend: onlyOnce("--backend", this.backend),
    });
  }
}
