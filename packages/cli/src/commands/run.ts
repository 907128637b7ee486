import type { DocumentOptions } from "@decguard/sdk";
import { Command, Option } from "clipanion";
import { AskingCommand } from "../asking-command.js";
import type { Sdk } from "../command.js";
import { UsageError } from "../errors.js";
import { DEFAULT_CONTRACT } from "../flags.js";

export class RunCommand extends AskingCommand {
  static override paths = [["run"]];
  static override usage = Command.Usage({
    category: "Run in production",
    description: "Ask the model about one input, and route its answer by the policy",
    examples: [
      ["Route a text", '$0 run decguard.yaml "I was charged twice"'],
      ["Route an object", `$0 run decguard.yaml '{"amount": 120}' --input-json -f json`],
    ],
  });

  contract = Option.String({ required: false });
  input = Option.String();
  backend = Option.String("-b,--backend", { description: "Ask this declared backend instead of the default" });
  inputJson = Option.Boolean("--input-json", false, { description: "Read the input as JSON" });
  id = Option.String("--id", { description: "The case id that the backend is given" });
  healthcheck = Option.Boolean("--healthcheck", true, {
    description: "Check the backend first; --no-healthcheck skips it",
  });

  make(sdk: Sdk, options: DocumentOptions) {
    // `decguard run other.yaml` would otherwise ask the model about a file name.
    if (this.contract === undefined && /^\S+\.(ya?ml|json)$/i.test(this.input)) {
      throw new UsageError(`give the input after the contract: decguard run ${this.input} INPUT`);
    }
    const input = this.inputJson ? sdk.parseInput(this.input) : this.input;
    const { backend, id: caseId, healthcheck: checkHealth } = this;
    return sdk.runDecision(this.contract ?? DEFAULT_CONTRACT, input, {
      ...options,
      ...this.codeOptions(),
      backend,
      caseId,
      checkHealth,
    });
  }
}
