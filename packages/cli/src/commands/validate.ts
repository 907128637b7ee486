import { Command, Option } from "clipanion";
import { BaseCommand, type Sdk } from "../command.js";
import { errorText } from "../errors.js";
import { DEFAULT_CONTRACT } from "../flags.js";
import type { Host } from "../host.js";
import { fieldLines } from "../lines.js";
import { showNotice } from "../progress.js";

export class ValidateCommand extends BaseCommand {
  static override paths = [["validate"]];
  static override usage = Command.Usage({
    category: "Set up",
    description: "Check a contract, its backends' settings and its dataset, with no network and no credentials",
    examples: [
      ["Check the contract in this folder", "$0 validate"],
      ["Check another dataset against it", "$0 validate decguard.yaml -d new-cases.csv"],
    ],
  });

  contracts = Option.Rest();
  dataset = Option.Array("-d,--dataset", { description: "Read the cases from this file instead (repeats)" });

  async run(sdk: Sdk, host: Host): Promise<number> {
    let exitCode = 0;
    // Each contract is checked, so that one pass shows what is wrong with all of them.
    for (const path of this.contracts.length > 0 ? this.contracts : [DEFAULT_CONTRACT]) {
      await this.#validate(path, sdk, host).catch((error: unknown) => {
        if (!sdk.isDecGuardError(error) || error.kind === "interrupted") throw error;
        host.err(errorText(error));
        exitCode = 2;
      });
    }
    return exitCode;
  }

  async #validate(path: string, sdk: Sdk, host: Host): Promise<void> {
    const { decision, backends, dataset, gates, properties, hash } = await sdk.validateContract(path, {
      dataset: this.dataset,
      onNotice: (message) => showNotice(host, message),
    });
    const labels = decision.labels.length > 8 ? `${decision.labels.length} labels` : decision.labels.join(", ");
    const cut = decision.threshold === undefined ? "" : `; threshold ${decision.threshold}`;
    await host.out(
      fieldLines(`${path} is valid`, [
        ["decision", `${decision.name} (${decision.type}: ${labels}${cut})`],
        ["backends", backends.map(({ name, provider }) => `${name} (${provider})`).join(", ") || "none"],
        ["dataset", dataset ? `${dataset.path} (${dataset.cases} cases, ${dataset.labeled} labelled)` : "none"],
        ["gates", gates.join(", ")],
        ["properties", properties.join(", ") || "none"],
        ["hash", hash],
      ]),
    );
  }
}
