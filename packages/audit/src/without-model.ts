import { adapted } from "./adapted-check.js";
import type { Check, CheckResult } from "./base-check.js";

/** The flag of a check that needed the model when none was at hand. It is judged as a risk is. */
export const NOT_RUN = "NOT_RUN";

/**
 * The check, for answers that are on record. It is offered a `decide` all the same, since without one it might skip, or
 * do half of its work and pass. The first call ends it as `NOT_RUN`.
 */
export function withoutModel(check: Check): Check {
  const { name, category, blocking, required } = check;
  const notRun: CheckResult = {
    check: name,
    category: category ?? "validation",
    metadata: {},
    flag: NOT_RUN,
    detail: "Not run: the check asks the model, which only an unsharded decguard test can do.",
    blocking: required || (blocking ?? true),
  };
  return adapted(check, {
    run: (context, options) =>
      new Promise((resolve, reject) => {
        function decide(): Promise<never> {
          resolve([notRun]);
          return new Promise(() => {});
        }
        Promise.resolve(check.run({ ...context, decide }, options)).then(resolve, reject);
      }),
  });
}
