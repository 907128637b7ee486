import type { DocumentOptions } from "@decguard/sdk";
import { Command, Option } from "clipanion";
import { DocumentCommand, type Sdk } from "../command.js";

export class CalibrateCommand extends DocumentCommand {
  static override paths = [["calibrate"]];
  static override usage = Command.Usage({
    category: "Use a report",
    description: "Fit a calibration, so that the model's confidence means what it says",
    examples: [["Print the lines to add to the contract", "$0 calibrate report.json"]],
  });

  report = Option.String();

  make(sdk: Sdk, options: DocumentOptions) {
    return sdk.runCalibrate(this.report, options);
  }
}
