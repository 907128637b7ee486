import { AuditCommand } from "./audit.js";
import { CalibrateCommand } from "./calibrate.js";
import { CheckCommand } from "./check.js";
import { CompareCommand } from "./compare.js";
import { DiffCommand } from "./diff.js";
import { ExportCommand } from "./export.js";
import { FuzzCommand } from "./fuzz.js";
import { InitCommand } from "./init.js";
import { MergeCommand } from "./merge.js";
import { PluginsCommand } from "./plugins.js";
import { ReplayCommand } from "./replay.js";
import { ReportCommand } from "./report.js";
import { RunCommand } from "./run.js";
import { SampleCommand } from "./sample.js";
import { TestCommand } from "./test.js";
import { ThresholdCommand } from "./threshold.js";
import { ValidateCommand } from "./validate.js";

export const COMMANDS = [
  InitCommand,
  ValidateCommand,
  PluginsCommand,
  TestCommand,
  FuzzCommand,
  ReplayCommand,
  AuditCommand,
  ReportCommand,
  DiffCommand,
  CompareCommand,
  CalibrateCommand,
  ThresholdCommand,
  MergeCommand,
  ExportCommand,
  RunCommand,
  CheckCommand,
  SampleCommand,
];
