import { listOf, quote } from "@decguard/contracts/internal";
import { amounts, type Columns, faultIn } from "./columns.js";

/** The feature that a column such as `shap_income` is the contribution of, if its name begins with `prefix`. */
export function attributedFeature(column: string, prefix: string | undefined): string | undefined {
  if (prefix === undefined || !column.toLowerCase().startsWith(prefix.toLowerCase())) return undefined;
  return column.slice(prefix.length).replace(/^[\s._:-]+/, "") || undefined;
}

/** Feature → its contribution to each row, from those of `names` that begin with `prefix`. Throws if there is none. */
export function readAttributions(file: Columns, names: readonly string[], prefix: string | undefined) {
  if (prefix === undefined) return undefined;
  const columns = new Map<string, string>();
  for (const name of names) {
    const feature = attributedFeature(name, prefix);
    if (feature === undefined) continue;
    const twin = columns.get(feature);
    if (twin) throw faultIn(file, `${quote(twin)} and ${quote(name)} are both contributions of ${quote(feature)}`);
    columns.set(feature, name);
  }
  if (columns.size === 0) {
    throw faultIn(file, `no column begins with ${quote(prefix)} (attributions) among ${listOf(names.map(quote), 30)}`);
  }
  return {
    columns: [...columns.values()],
    contributions: Object.fromEntries([...columns].map(([feature, name]) => [feature, amounts(file, name)])),
  };
}
