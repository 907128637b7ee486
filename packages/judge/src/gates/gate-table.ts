import { isObject, notALabel } from "@decguard/contracts/internal";
import { type CatalogueGate, gatesIn, type Level, type Use } from "@decguard/metrics/internal";
import type { Check } from "../documents/check.js";
import type { Standards } from "./basis.js";
import type { Limit, Reading } from "./limit.js";
import { limitCheck, worstCheck } from "./limit-check.js";

/** Checks one limit. With `label`, the limit is one entry of a map by label. */
export type GateCheck = (limit: Limit, label?: string) => Check | Check[];

/** A command's gates, in the order in which their checks are listed. */
export type GateTable = [gate: string, check: GateCheck][];

/** The limits that a contract sets at each level, by gate. */
export type Levels = Record<Level, Readonly<Record<string, unknown>>>;

/** Where a command finds the value that a catalogue gate limits. `label` is a position. */
export type Reader = (gate: CatalogueGate, label?: number) => Omit<Reading, "metric">;

/** A gate that only one command has. Its checks are listed after those of the gate that it names. */
export interface OwnGate {
  after: string;
  check: GateCheck;
}

/** The gates that the catalogue gives a command, with the command's own among them. */
export function gateTable(
  use: Exclude<Use, "audit">,
  labels: readonly string[],
  read: Reader,
  own: Readonly<Record<string, OwnGate>> = {},
): GateTable {
  const table: GateTable = gatesIn(use).map((gate) => [gate.gate, metricGate(gate, labels, read)]);
  for (const [gate, { after, check }] of Object.entries(own)) {
    table.splice(table.findIndex(([other]) => other === after) + 1, 0, [gate, check]);
  }
  return table;
}

/** The check of one of the catalogue's gates. It gives none where `isGated` leaves nothing to check. */
export function metricGate(
  gate: CatalogueGate,
  labels: readonly string[],
  read: Reader,
  isGated: (label?: number) => boolean = () => true,
): GateCheck {
  const { subject, metric } = gate;
  const which = metric.twin?.which;
  if (!metric.perLabel)
    return (limit) => (isGated() ? limitCheck(limit, { metric: subject, which, ...read(gate) }) : []);
  return (limit, only) => {
    const readings = labels.flatMap((label, position) =>
      (only ?? label) === label && isGated(position) ? { metric: `${subject}[${label}]`, ...read(gate, position) } : [],
    );
    if (only !== undefined && !labels.includes(only)) throw new RangeError(notALabel(only, labels));
    return readings.length === 0 ? [] : worstCheck(limit, readings);
  };
}

/** Checks each gate that is set, requirements first. */
export function checkGates(table: GateTable, levels: Levels, standards: Standards): Check[] {
  return (["requirement", "warning"] as const).flatMap((level) =>
    table.flatMap(([gate, check]) => {
      const setting = levels[level][gate];
      const limit = { comparison: gate.startsWith("min_") ? ">=" : "<=", level, standards } as const;
      if (typeof setting === "number") return check({ ...limit, gate, threshold: setting });
      return Object.entries(isObject(setting) ? setting : {}).flatMap(([label, threshold]) =>
        check({ ...limit, gate: `${gate}[${label}]`, threshold: Number(threshold) }, label),
      );
    }),
  );
}
