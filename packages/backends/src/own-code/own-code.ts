import type { AnswerForm, Decision } from "@decguard/contracts";
import { sha256 } from "@decguard/contracts/internal";
import type { BackendInfo } from "../backend-info.js";

/** The provider of a backend that is only a name, so that a route or a calibration can refer to a model in code. */
export const OWN_CODE = "own_code";

/** What a module or a command is opened with. */
export interface CodeContext {
  decision: Decision;
  /** How many threads or processes run it. */
  workers?: number | undefined;
  answers?: AnswerForm | undefined;
  signal?: AbortSignal | undefined;
  onNotice?: ((message: string) => void) | undefined;
}

/** Tells two versions of a source file apart, but not two checkouts of one that differ in their line ends. */
export function sourceHash(source: string): string {
  return sha256(source.replaceAll("\r\n", "\n"));
}

/** The module or command that a stored run asked. It is for showing to a person, and must never be run. */
export function recordedCode({
  provider,
  details,
}: BackendInfo): { kind: "module" | "command"; value: string } | undefined {
  if (provider !== "module" && provider !== "command") return undefined;
  const value = details[provider];
  return typeof value === "string" ? { kind: provider, value } : undefined;
}
