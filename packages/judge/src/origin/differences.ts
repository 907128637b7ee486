import { differingKeys } from "@decguard/contracts/internal";
import type { Origin } from "../documents/origin.js";

export type OriginPart = "question" | "backend" | "dataset" | "paraphraser";

/** The settings in which one part of two origins differs. A file goes by its content where both know it. */
export function differingSettings(part: OriginPart, first: Origin, second: Origin): string[] {
  const file = `${part}.path`;
  const isFileKnown = file in first.files && file in second.files;
  const comparable = (origin: Origin) => ({ ...origin[part], ...(isFileKnown && { path: origin.files[file] }) });
  return differingKeys(comparable(first), comparable(second));
}
