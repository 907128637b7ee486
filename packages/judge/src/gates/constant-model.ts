import { quote } from "@decguard/contracts/internal";
import type { ConstantModel } from "@decguard/fuzz/internal";
import { counted, whole } from "@decguard/metrics/internal/figures";
import type { Check } from "../documents/check.js";
import { warning } from "./plain-checks.js";

/** `noun` is what the cases are called, such as `replayed case`. */
export function constantModelCheck(found: ConstantModel, noun: string): Check {
  const { label, identical, answered, expectingOthers } = found;
  const same = identical ? `gave the same answer, ${quote(label)}, to` : `selected ${quote(label)} for`;
  const although = expectingOthers > 0 ? `, with another label expected for ${whole(expectingOthers)}` : "";
  const message = `the model ${same} all ${counted(answered, noun)}${although}; a constant model passes every invariance, so those that hold show nothing`;
  return warning("properties.constant_model", message);
}
