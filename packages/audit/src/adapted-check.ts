import { didYouMean } from "@decguard/contracts/internal";
import { BaseCheck, type Check } from "./base-check.js";

const originals = new WeakMap<Check, Check>();

/** A check that is like `check` but for `changes`. The instance is left as it is, and remains its methods' `this`. */
export function adapted(check: Check, changes: Partial<Check>): Check {
  const { name, category, supportedTasks, blocking, required } = check;
  const copy: Check = {
    name,
    category,
    supportedTasks,
    blocking,
    required,
    configure: check.configure?.bind(check),
    run: (context, options) => check.run(context, options),
    ...changes,
  };
  originals.set(copy, originals.get(check) ?? check);
  return copy;
}

/** Leaving one of these out is no error, so a misspelling would quietly give the default. */
const OPTIONAL_MEMBERS = ["category", "blocking", "supportedTasks", "required", "configure"];

/** A sentence for each member of the check, as it was written, that looks like a misspelling of one that the gate reads. */
export function misspeltMembers(check: Check): string[] {
  const members = membersOf(originals.get(check) ?? check);
  const unset = OPTIONAL_MEMBERS.filter((name) => !members.includes(name));
  return members.flatMap((member) => {
    const hint = OPTIONAL_MEMBERS.includes(member) ? "" : didYouMean(member, unset);
    return hint ? `The check's member ${member} is not read${hint}` : [];
  });
}

/** Fields, getters and methods, apart from the defaults that every check has. */
function membersOf(object: object | null): string[] {
  // A plugin may bring its own copy of `BaseCheck`, so that class is known by its name.
  const isDefaults = Object.hasOwn(object ?? {}, "constructor") && object?.constructor.name === BaseCheck.name;
  if (object === null || object === Object.prototype || isDefaults) return [];
  return [...Object.getOwnPropertyNames(object), ...membersOf(Object.getPrototypeOf(object))];
}
