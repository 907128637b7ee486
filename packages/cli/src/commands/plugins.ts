import { Command } from "clipanion";
import { BaseCommand, type Sdk } from "../command.js";
import type { Host } from "../host.js";
import { fieldLines } from "../lines.js";

export class PluginsCommand extends BaseCommand {
  static override paths = [["plugins"]];
  static override usage = Command.Usage({
    category: "Set up",
    description: "List the installed backends, paraphrasers and checks, and any that fail to load",
    examples: [["List what a contract in this folder can use", "$0 plugins"]],
  });

  async run(sdk: Sdk, host: Host): Promise<number> {
    const plugins = await sdk.listPlugins();
    for (const group of ["backends", "paraphrasers", "checks"]) {
      const rows = plugins
        .filter((plugin) => plugin.group === group)
        .map(({ name, package: from, version, problem }) => [
          name,
          from ? `${from} ${version}` : "built in",
          problem ?? "",
        ]);
      await host.out(fieldLines(group, rows));
    }
    return 0;
  }
}
