import type { ENTRIES } from "./entries.js";
import type { Use } from "./metric.js";

// What catalogue.ts works out at run time, for the compiler: a new entry types its own gates and fields.

type Entries = typeof ENTRIES;
export type MetricKey = keyof Entries;

/** A member of an entry, or `Default` if the entry leaves it out. */
type Member<Key extends MetricKey, Name extends string, Default> =
  Entries[Key] extends Record<Name, infer Value> ? Value : Default;

type KeysIn<U extends Use> = {
  [Key in MetricKey]: Entries[Key] extends { notIn: readonly (infer Lacking)[] }
    ? U extends Lacking
      ? never
      : Key
    : Key;
}[MetricKey];

type OwnName<Key extends MetricKey> = Entries[Key] extends { twin: { name: infer Name extends string } } ? Name : Key;

type NameIn<Key extends MetricKey, U extends Use> = string &
  (U extends "check" | "drift" ? Member<Key, "nameInLogs", OwnName<Key>> : OwnName<Key>);

type EitherName<Key extends MetricKey> = NameIn<Key, "test" | "check">;

type IfHigher<Key extends MetricKey, Then, Else> = Entries[Key]["better"] extends "higher" ? Then : Else;

type GateIn<Key extends MetricKey, U extends Use> = U extends "diff" | "drift"
  ? `max_${(string & Member<Key, "changeName", never>) | `${EitherName<Key>}_${IfHigher<Key, "drop", "increase">}`}`
  : `${IfHigher<Key, "min", "max">}_${EitherName<Key>}`;

/** Gate → the kind of limit that it takes. */
export type GateKinds<U extends Use> = {
  [Key in KeysIn<U> as GateIn<Key, U>]: Entries[Key] extends { perLabel: true } ? "by label" : "number";
};

/** The names of the metrics that have one value. */
export type MetricNameIn<U extends Use> = {
  [Key in KeysIn<U>]: Entries[Key] extends { perLabel: true } ? never : NameIn<Key, U>;
}[KeysIn<U>];

type PathIn<U extends "test" | "check"> = {
  [Key in KeysIn<U>]: Entries[Key] extends { perLabel: true }
    ? never
    : Entries[Key] extends { path: Record<U, infer Path> }
      ? Path
      : `${Entries[Key]["section"]}.${NameIn<Key, U>}`;
}[KeysIn<U>];

type SectionOf<Path> = Path extends `${infer Section}.${string}` ? Section : never;
type FieldOf<Path, Section extends string> = Path extends `${Section}.${infer Field}` ? Field : never;

/** The catalogue's values as a test or a production report holds them under `metrics`. */
export type StoredValues<U extends "test" | "check"> = {
  [Section in SectionOf<PathIn<U>>]: Record<FieldOf<PathIn<U>, Section>, number | null>;
};
