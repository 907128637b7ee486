import { capitalize, RECASE } from "../text/letter-case.js";
import type { Property } from "./property.js";

type Form = (label: string, position: number) => string;

/** A to Z, then AA. */
function letters(position: number): string {
  return (position < 26 ? "" : letters(Math.floor(position / 26) - 1)) + String.fromCharCode(65 + (position % 26));
}

const STYLES = {
  upper: RECASE.upper,
  lower: RECASE.lower,
  capitalized: capitalize,
  lettered: (label, position) => `${letters(position)}) ${label}`,
  numbered: (label, position) => `${position + 1}. ${label}`,
  quoted: (label) => `"${label}"`,
  bracketed: (label) => `[${label}]`,
} satisfies Record<string, Form>;

export const labelFormat: Property<"label_format"> = {
  changes: "labels",
  nothingToChange: "no style or alias changes the labels and keeps them apart",
  *generate({ labels, random }, { styles, aliases = {} }) {
    const forms: Form[] = styles.map((style) => STYLES[style]);
    const aliasesOf = new Map(Object.entries(aliases));
    for (let nth = 0; [...aliasesOf.values()].some((names) => nth < names.length); nth++) {
      forms.push((label) => aliasesOf.get(label)?.[nth] ?? label);
    }
    for (const form of random.shuffle(forms)) {
      const steps = labels.map((label, position) => ({ op: "rename" as const, label, to: form(label, position) }));
      if (new Set(steps.map(({ to }) => to)).size === labels.length)
        yield steps.filter(({ label, to }) => label !== to);
    }
  },
};
