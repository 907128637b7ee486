import { Command, Option } from "clipanion";
import { BaseCommand, type Sdk } from "../command.js";
import { choiceFlag, DEFAULT_CONTRACT } from "../flags.js";
import type { Host } from "../host.js";
import { decguardCommand, fieldLines } from "../lines.js";

export class InitCommand extends BaseCommand {
  static override paths = [["init"]];
  static override usage = Command.Usage({
    category: "Set up",
    description: "Write a short contract that runs at once",
    examples: [
      ["Start from your labelled examples", "$0 init --from tickets.csv"],
      [
        "Say which columns to use, and which kind of model",
        "$0 init --from tickets.csv --input body --expected team --provider http",
      ],
      ["Start from a small sample, in a new folder", "$0 init my-model"],
    ],
  });

  dir = Option.String({ required: false });
  from = Option.Array("--from", { description: "Take the columns and labels from this file of examples (repeats)" });
  provider = Option.String("--provider", { description: "The backend's provider; default mock" });
  module = Option.String("--module", { description: "Leave the backend out, to test this module instead" });
  command = Option.String("--command", { description: "Leave the backend out, to test this shell command instead" });
  input = Option.Array("--input", { description: "The column that holds the input; several make an object (repeats)" });
  expected = Option.String("--expected", { description: "The column that holds the right label" });
  type = Option.String("--type", { description: "choice, noul or score; default inferred from the labels" });
  header = Option.Boolean("--header", { description: "The first row names the columns; --no-header numbers them" });
  quotes = Option.Boolean("--quotes", { description: "A quote opens a cell; with --no-quotes it is plain text" });
  rowsAt = Option.String("--rows-at", { description: "The list of examples inside a JSON object" });

  async run(sdk: Sdk, host: Host): Promise<number> {
    const { dir = ".", from, provider, module, command, input, expected, header, quotes, rowsAt } = this;
    const type = this.type === undefined ? undefined : choiceFlag("--type", this.type, ["choice", "noul", "score"]);
    const options = { from, provider, module, command, input, expected, type, header, quotes, rowsAt };
    const { contract, written, choices, todo } = await sdk.initContract(dir, options);
    const words = ["test"];
    if (contract !== DEFAULT_CONTRACT) words.push(contract);
    if (module !== undefined) words.push("--module", module);
    if (command !== undefined) words.push("--command", command);
    await host.out(fieldLines(`wrote ${written.join(" and ")}`, choices));
    const steps = [...todo, decguardCommand(words)].map((step) => [step]);
    await host.out(`\n${fieldLines("next", steps)}`);
    return 0;
  }
}
