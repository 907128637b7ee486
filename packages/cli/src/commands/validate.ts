import { Command, Option } from "clipanion";
import { BaseCommand, type Sdk } from "../command.js";
import { fieldLines } from "../fields.js";
import { DEFAULT_CONTRACT } from "../flags.js";
import type { Host } from "../host.js";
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

  contract = Option.String({ required: false });
  dataset = Option.String("-d,--dataset", { description: "Read the cases from this file instead" });

  async run(sdk: Sdk, host: Host): Promise<number> {
    const path = this.contract ?? DEFAULT_CONTRACT;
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
    return 0;
  }
}
