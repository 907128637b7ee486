import { providerSchemas } from "@decguard/backends/internal";
import { backendsOf, formatPath, isObject, type LoadedContract, type Path } from "@decguard/contracts/internal";

/** `${MODEL}` anywhere in a text, or `$MODEL` as all of it. */
const VARIABLE = /\$\{(?<braced>[A-Za-z_]\w*)[^}]*\}|^\$(?<bare>[A-Z_][A-Z0-9_]*)$/;

/**
 * Many configuration files fill in such variables, and a contract does not. The text may be meant as it stands, as in
 * a prompt about shell scripts, so it is pointed out and not refused.
 */
export function noteUnfilledVariables({ contract }: LoadedContract, onNotice?: (message: string) => void): void {
  for (const [name, config] of backendsOf(contract)) {
    const at = name === "default" ? ["backend"] : ["backends", name];
    for (const { path, variable } of variablesIn(config, [])) {
      onNotice?.(noticeOf([...at, ...path], variable) + remedyFor(path, variable, config.provider));
    }
  }
  const source = contract.properties.paraphrase?.source;
  for (const { path, variable } of variablesIn(source, ["properties", "paraphrase", "source"])) {
    onNotice?.(noticeOf(path, variable));
  }
}

const noticeOf = (path: Path, variable: string) =>
  `${formatPath(path)} seems to name the variable ${variable}, but a contract fills in none, so it is sent as it stands`;

function remedyFor([setting]: Path, variable: string, provider: string): string {
  const shape = providerSchemas.get(provider)?.shape ?? {};
  const [reader] = [`${setting}_env`, `${setting}_from_env`].filter((name) => Object.hasOwn(shape, name));
  if (reader === undefined) return "";
  return `; to read it from the environment, use ${reader}${setting === "model" ? `: ${variable}` : ""}`;
}

function* variablesIn(value: unknown, path: Path): Iterable<{ path: Path; variable: string }> {
  if (typeof value === "string") {
    const { braced, bare } = VARIABLE.exec(value)?.groups ?? {};
    const variable = braced ?? bare;
    if (variable) yield { path, variable };
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* variablesIn(item, [...path, index]);
  } else if (isObject(value)) {
    for (const [key, item] of Object.entries(value)) yield* variablesIn(item, [...path, key]);
  }
}
