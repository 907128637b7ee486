import { Command, Option } from "clipanion";
import { BaseCommand, type Sdk } from "../command.js";
import { DEFAULT_CONTRACT } from "../flags.js";
import type { Host } from "../host.js";
import { decguardCommand, inertLines } from "../lines.js";
import { showNotice } from "../progress.js";

export class ExportCommand extends BaseCommand {
  static override paths = [["export"]];
  static override usage = Command.Usage({
    category: "Run in production",
    description: "Write the contract's policy for @decguard/policy",
    examples: [
      ["Export it with literal label types", "$0 export -o src/policy.ts"],
      ["Fail in CI when the exported file is out of date", "$0 export -o src/policy.ts --check"],
    ],
  });

  contract = Option.String({ required: false });
  output = Option.String("-o,--output", {
    description: "The file to write: .ts, or else JSON. Default standard output",
  });
  check = Option.Boolean("--check", false, {
    description: "Write nothing, and exit with 1 if --output is out of date",
  });
  backend = Option.String("-b,--backend", {
    description: "The backend that the application asks first, whose calibration is exported",
  });
  withQuestion = Option.Boolean("--with-question", false, {
    description: "Include the description and the labels' descriptions",
  });

  async run(sdk: Sdk, host: Host): Promise<number> {
    const { contract = DEFAULT_CONTRACT, output, check, backend, withQuestion } = this;
    const onNotice = (message: string) => showNotice(host, message);
    const { text, stale } = await sdk.exportPolicy(contract, { output, check, backend, withQuestion, onNotice });
    if (output === undefined) await host.out(text);
    else if (!check) await host.out(inertLines(`wrote ${output}`));
    else if (!stale) await host.out(inertLines(`${output} is up to date`));
    else {
      const flags = [
        ...(backend === undefined ? [] : ["--backend", backend]),
        ...(withQuestion ? ["--with-question"] : []),
      ];
      const command = decguardCommand(["export", contract, "-o", output, ...flags]);
      await host.out(inertLines(`${output} is out of date; run ${command}`));
    }
    return stale ? 1 : 0;
  }
}
