import type { DocumentOptions } from "@decguard/sdk";
import { Command, Option } from "clipanion";
import { DocumentCommand, type Sdk } from "../command.js";
import { DEFAULT_CONTRACT, numberFlag, onlyOnce } from "../flags.js";
import type { Host } from "../host.js";

export class CheckCommand extends DocumentCommand {
  static override paths = [["check"]];
  static override usage = Command.Usage({
    category: "Run in production",
    description: "Gate on the decisions that an application logged, with no model call",
    examples: [
      ["Check a folder of logs against last week", "$0 check -d logs/ --baseline last-week.json -o this-week.json"],
      ["Join outcomes that arrived later", "$0 check -d decisions.jsonl.gz --outcomes outcomes.csv --since 2026-03-01"],
      ["Tally one part, for decguard merge", "$0 check -d - --partial -f json"],
    ],
  });

  contract = Option.String({ required: false });
  dataset = Option.Array("-d,--dataset", { required: true, description: "Records: a file, a folder or - (repeats)" });
  baseline = Option.Array("--baseline", { description: "Records or a report to measure drift from" });
  outcomes = Option.Array("--outcomes", { description: "A file of outcomes to join by id" });
  since = Option.String("--since", { description: "Keep records from this date or time on" });
  until = Option.String("--until", { description: "Keep records from before this date or time" });
  partial = Option.Boolean("--partial", false, { description: "Give tallies and no verdict, for decguard merge" });
  workers = Option.String("--workers", { description: "Threads for a large file; default one a core, up to 8" });

  make(sdk: Sdk, options: DocumentOptions, host: Host) {
    return sdk.runCheck(this.contract ?? DEFAULT_CONTRACT, {
      ...options,
      dataset: this.dataset,
      baseline: onlyOnce("--baseline", this.baseline),
      outcomes: onlyOnce("--outcomes", this.outcomes),
      since: this.since,
      until: this.until,
      partial: this.partial,
      workers: numberFlag("--workers", this.workers),
      stdin: host.stdin,
    });
  }
}
