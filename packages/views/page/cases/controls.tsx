import { whole } from "@decguard/metrics/internal/figures";
import type { Facet } from "../../src/html/cases/data.js";
import {
  AT_LEAST,
  BELOW,
  type Condition,
  type Filter,
  namesIn,
  SEARCH,
  valuesOf,
} from "../../src/html/cases/filter.js";
import { isolated } from "../../src/html/markup/words.js";
import { shorten } from "../../src/inert.js";
import type { Finder } from "./finder.js";
import type { SetFilter } from "./use-filter.js";

interface Props {
  facets: Facet[];
  finder: Finder;
  filter: Filter;
  setFilter: SetFilter;
}

const LONGEST_CAPTION = 120;
const RANGE_TITLES = new Map([
  [AT_LEAST, "confidence from"],
  [BELOW, "confidence below"],
]);

/** The filter with other values for one name. */
function withValues(filter: Filter, name: string, values: string[]): Filter {
  return [...filter.filter(([other]) => other !== name), ...values.map((value): Condition => [name, value])];
}

export function captionOf(facet: Facet | undefined, position: number | null | undefined): string | undefined {
  return typeof position === "number" ? (facet?.captions ?? facet?.values)?.[position] : undefined;
}

export function Controls({ hasConfidence, ...props }: Props & { hasConfidence: boolean }) {
  const { facets, filter, setFilter } = props;
  const typed = (name: string) => ({
    value: valuesOf(filter, name).join(" "),
    onInput({ currentTarget: { value } }: { currentTarget: HTMLInputElement }) {
      setFilter(withValues(filter, name, value === "" ? [] : [value]), "replace");
    },
  });
  const end = { type: "number", min: 0, max: 1, step: "any" } as const;
  return (
    <div class="tools">
      <input type="search" aria-label="Search cases" placeholder="Search inputs, ids and metadata" {...typed(SEARCH)} />
      <Outcomes {...props} />
      <div class="choices">
        {facets.map(
          (facet, place) =>
            place > 0 && !facet.isQuiet && facet.values.length > 0 && <Choice {...props} facet={facet} place={place} />,
        )}
        {hasConfidence && (
          <div class="range">
            <span aria-hidden="true">confidence</span>
            <input {...end} aria-label={RANGE_TITLES.get(AT_LEAST)} placeholder="from" {...typed(AT_LEAST)} />
            <input {...end} aria-label={RANGE_TITLES.get(BELOW)} placeholder="below" {...typed(BELOW)} />
          </div>
        )}
      </div>
    </div>
  );
}

function Outcomes({ facets: [facet], finder, filter, setFilter }: Props) {
  const present = finder.counts([], 0);
  if (!facet || present.size < 2) return null;
  const counts = finder.counts(filter, 0);
  const chosen = valuesOf(filter, facet.name);
  const button = (values: string[], caption: string | undefined, count: number, isPressed: boolean) => (
    <button type="button" aria-pressed={isPressed} onClick={() => setFilter(withValues(filter, facet.name, values))}>
      {caption} <span>{whole(count)}</span>
    </button>
  );
  const all = [...counts.values()].reduce((sum, count) => sum + count, 0);
  return (
    <fieldset aria-label="Outcome">
      {button([], "all", all, chosen.length === 0)}
      {facet.values.map(
        (value, position) =>
          present.has(position) &&
          button([value], captionOf(facet, position), counts.get(position) ?? 0, chosen.includes(value)),
      )}
    </fieldset>
  );
}

/** It offers the values that some case has under the other conditions. */
function Choice({ facet, place, finder, filter, setFilter }: Props & { facet: Facet; place: number }) {
  const counts = finder.counts(filter, place);
  const chosen = valuesOf(filter, facet.name);
  const [only] = chosen;
  const current = chosen.length === 1 && only !== undefined ? facet.values.indexOf(only) : -1;
  const choose = (position: string) => {
    const value = position === "any" ? undefined : facet.values[Number(position)];
    setFilter(withValues(filter, facet.name, value === undefined ? [] : [value]));
  };
  return (
    <label>
      <span>{facet.title}</span>
      <select
        value={chosen.length === 0 ? "any" : String(current)}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        <option value="any">any</option>
        {chosen.length > 0 && current < 0 && <option value="-1">{chosen.join(" or ")}</option>}
        {facet.values.map(
          (value, position) =>
            (counts.has(position) || position === current) && (
              <option key={value} value={position}>
                {`${isolated(shorten(captionOf(facet, position) ?? value, LONGEST_CAPTION))} (${whole(counts.get(position) ?? 0)})`}
              </option>
            ),
        )}
      </select>
    </label>
  );
}

/** Each part of the filter in words, as a button that removes it. */
export function Chips({ facets, filter, setFilter }: Omit<Props, "finder">) {
  const names = namesIn(filter);
  const chip = (name: string) => {
    const facet = facets.find((each) => each.name === name);
    const title = facet?.title ?? RANGE_TITLES.get(name) ?? name;
    const values = valuesOf(filter, name).map((value) => captionOf(facet, facet?.values.indexOf(value)) ?? value);
    const text = shorten(values.join(" or "), LONGEST_CAPTION);
    return (
      <button
        type="button"
        class="chip"
        aria-label={`Remove the filter ${title} ${text}`}
        onClick={() => setFilter(withValues(filter, name, []))}
      >
        <bdi class="name">{title}</bdi> <bdi>{text}</bdi>
      </button>
    );
  };
  return (
    <>
      {names.map(chip)}
      {names.length > 1 && (
        <button type="button" class="plain" onClick={() => setFilter([])}>
          Clear all
        </button>
      )}
    </>
  );
}
