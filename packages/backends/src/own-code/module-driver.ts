import { relative, sep } from "node:path";
import { DecGuardError } from "@decguard/contracts";
import { answersUnlessDefault, optionName, raceAbort } from "@decguard/contracts/internal";
import { adopt } from "../adopt.js";
import { LOAD_TIMEOUT_S } from "../deadline.js";
import type { Driver } from "../driver.js";
import { host } from "../host-pool.js";
import { folderKeeper } from "./folder-keeper.js";
import { findModule, moduleBackend } from "./load-module.js";
import { type CodeContext, sourceHash } from "./own-code.js";
import { environmentScrubber } from "./secrets.js";

/** `--module FILE[#export]`. The `Runner` that is given the driver closes it. */
export async function moduleDriver(specifier: string, { workers, answers, signal }: CodeContext): Promise<Driver> {
  const target = findModule(specifier);
  const { file, exported } = target;
  const inWorkingFolder = folderKeeper(file);
  const backend = await raceAbort(() => inWorkingFolder(() => moduleBackend(target, answers)), {
    signal,
    abortError: () => new DecGuardError("interrupted", "interrupted"),
    deadline: {
      ms: LOAD_TIMEOUT_S * 1000,
      error: () => new DecGuardError("plugin", `the module ${file} did not load within ${LOAD_TIMEOUT_S} s`),
    },
  });
  const declared = backend.capabilities?.answers;
  if (answers && declared && answers !== declared) {
    await backend.close?.();
    const option = optionName("answers");
    throw new DecGuardError("usage", `${option} is ${answers}, but the backend in ${file} says ${declared}`);
  }

  // Made after the module has loaded, which may have read a `.env` file.
  const local = adopt(backend, undefined, environmentScrubber());
  const driver = workers === undefined ? local : host(local, workers, { module: target, answers });
  const module = relative(".", file).replaceAll(sep, "/") + (exported === "default" ? "" : `#${exported}`);
  return {
    ...driver,
    capabilities: { ...driver.capabilities, ...answersUnlessDefault({ answers }) },
    call: (...given) => inWorkingFolder(() => driver.call(...given)),
    close: () => inWorkingFolder(async () => driver.close?.()),
    describe() {
      const { model, model_version, details } = driver.describe();
      return {
        name: "module",
        provider: "module",
        model: model ?? module,
        model_version,
        details: { ...details, module },
      };
    },
    identity: () => ({ module, source: sourceHash(target.source), says: local.identity() }),
  };
}
