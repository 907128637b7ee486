import { Command, Option } from "clipanion";
import { BaseCommand, type Sdk } from "../command.js";
import { DEFAULT_CONTRACT, numberFlag } from "../flags.js";
import type { Host } from "../host.js";
import { decguardCommand, inertLines } from "../lines.js";
import { withProgress } from "../progress.js";

export class SampleCommand extends BaseCommand {
  static override paths = [["sample"]];
  static override usage = Command.Usage({
    category: "Run in production",
    description: "Draw logged decisions for people to label, for check --outcomes",
    examples: [["Draw 300 records from a folder of logs", "$0 sample -d logs/ --size 300 -o to-label.csv"]],
  });

  contract = Option.String({ required: false });
  dataset = Option.Array("-d,--dataset", { required: true, description: "Records: a file, a folder or - (repeats)" });
  size = Option.String("--size", { required: true, description: "How many records to draw" });
  output = Option.String("-o,--output", { required: true, description: "The file to write: .csv or .jsonl" });
  since = Option.String("--since", { description: "Keep records from this date or time on" });
  until = Option.String("--until", { description: "Keep records from before this date or time" });
  seed = Option.String("--seed", { description: "Seed for the draw; default 0" });
  uniform = Option.Boolean("--uniform", false, { description: "Draw evenly, and not doubtful answers more often" });
  workers = Option.String("--workers", { description: "Threads for a large file; default one a core, up to 8" });

  async run(sdk: Sdk, host: Host): Promise<number> {
    const { contract = DEFAULT_CONTRACT, dataset, output, since, until, uniform } = this;
    const options = {
      dataset,
      output,
      since,
      until,
      uniform,
      size: numberFlag("--size", this.size),
      seed: numberFlag("--seed", this.seed),
      workers: numberFlag("--workers", this.workers),
      stdin: host.stdin,
    };
    const { size, records } = await withProgress(host, (watch) => sdk.runSample(contract, { ...options, ...watch }));
    const drawn = `wrote ${size.toLocaleString("en-US")} of ${records.toLocaleString("en-US")} records to ${output}`;
    await host.out(
      inertLines(`${drawn}\nfill in its outcome column, keep every row, then run ${this.#checkCommand()}`),
    );
    return 0;
  }

  /** The check of the very records that were drawn from. */
  #checkCommand(): string {
    const words = [
      ...(this.contract === undefined ? [] : [this.contract]),
      ...this.dataset.flatMap((path) => ["-d", path]),
      ...(this.since === undefined ? [] : ["--since", this.since]),
      ...(this.until === undefined ? [] : ["--until", this.until]),
      ...["--outcomes", this.output],
    ];
    return decguardCommand(["check", ...words]);
  }
}
