import type { Hash } from "node:crypto";
import { DecGuardError } from "@decguard/contracts";
import { type AuditSettings, isObject, pathFrom, readSource } from "@decguard/contracts/internal";

export async function readModelCard({ model_card }: AuditSettings, baseDir: string, hash?: Hash) {
  if (model_card === undefined) return undefined;
  const { name, value, faults } = await readSource(pathFrom(baseDir, model_card), hash);
  if (isObject(value) && faults.length === 0) return value;
  const problems = faults.map(({ at, message }) => (at ? `${at.line}:${at.col}  ${message}` : message));
  if (!isObject(value)) problems.push("it must be a YAML or JSON map of fields, such as intended_use");
  throw new DecGuardError("data", [`${name}: invalid model card`, ...problems].join("\n  "));
}
