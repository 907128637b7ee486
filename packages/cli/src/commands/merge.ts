import type { DocumentOptions } from "@decguard/sdk";
import { Command, Option } from "clipanion";
import { DocumentCommand, type Sdk } from "../command.js";
import { onlyOnce } from "../flags.js";
import type { Host } from "../host.js";

export class MergeCommand extends DocumentCommand {
  static override paths = [["merge"]];
  static override usage = Command.Usage({
    category: "Use a report",
    description: "Add up the shards of a test, or partial production checks, and judge the whole",
    examples: [
      ["Merge a sharded test", "$0 merge shard-1.json shard-2.json shard-3.json -o report.json"],
      [
        "Merge partial checks, one a line, from standard input",
        "cat parts.jsonl | $0 merge - --baseline last-week.json",
      ],
    ],
  });

  parts = Option.Rest({ required: 1 });
  contract = Option.Array("-c,--contract", { description: "Judge by this contract instead of the one in the parts" });
  baseline = Option.Array("--baseline", {
    description: "For production checks: records or a report to measure drift from",
  });

  make(sdk: Sdk, options: DocumentOptions, host: Host) {
    return sdk.runMerge(this.parts, {
      ...options,
      contract: onlyOnce("--contract", this.contract),
      baseline: onlyOnce("--baseline", this.baseline),
      stdin: host.stdin,
    });
  }
}
