import { counted, whole } from "@decguard/metrics/internal/figures";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Cases } from "../../src/html/cases/data.js";
import { type Filter, ID, valuesOf } from "../../src/html/cases/filter.js";
import { focusOn, More } from "../more.js";
import { Case, columnsOf } from "./case-row.js";
import { Chips, Controls } from "./controls.js";
import { Downloads } from "./downloads.js";
import { Finder, type Found } from "./finder.js";
import { useFilter } from "./use-filter.js";

const FIRST_ROWS = 15;
/** A browser takes seconds to lay out many more. */
const MOST_AT_ONCE = 2000;

export function CaseTable({ cases }: { cases: Cases }) {
  const { facets, rows } = cases;
  const place = useRef<HTMLDivElement>(null);
  const count = useRef<HTMLSpanElement>(null);
  const [filter, setFilter] = useFilter(() => {
    place.current?.closest("section")?.scrollIntoView();
    focusOn(count.current);
  });
  const finder = useMemo(() => new Finder(cases), [cases]);
  const all = useMemo(() => finder.find([]), [finder]);
  const found = useMemo(() => finder.find(filter), [finder, filter]);

  // More rows are asked for under one filter, and another starts afresh.
  const [grown, setGrown] = useState<{ filter: Filter; from: number; to: number }>();
  const shown = Math.min(found.rows.length, grown?.filter === filter ? grown.to : FIRST_ROWS);
  useLayoutEffect(() => {
    if (grown) focusOn(place.current?.querySelectorAll("tr.case")[grown.from]);
  }, [grown]);

  const hasConfidence = rows.some(({ answer }) => answer.confidence !== null);
  const columns = columnsOf(
    rows.some(({ baseline }) => baseline),
    hasConfidence,
  );
  const total = found.rows.length + found.leftOut;
  const everyCase = counted(all.rows.length + all.leftOut, "case");
  // A chip vanishes when it is pressed, and the focus must not go with it.
  const removeChip = (next: Filter) => {
    setFilter(next);
    focusOn(count.current);
  };

  return (
    <div class="case-table" ref={place}>
      <Controls {...{ facets, finder, filter, setFilter, hasConfidence }} />
      <div class="found">
        <span role="status" ref={count}>
          {total === 0 ? "No case matches" : filter.length > 0 ? `${whole(total)} of ${everyCase}` : everyCase}
        </span>
        <Chips facets={facets} filter={filter} setFilter={removeChip} />
        {found.rows.length > 0 && <Downloads rows={found.rows} />}
      </div>
      <Shortfall found={found} elsewhere={cases.elsewhere} />
      {shown > 0 && (
        <table class="rows stacks cases">
          <thead>
            <tr>
              {["case", "outcome", "input"].map((name) => (
                <th scope="col">{name}</th>
              ))}
              {columns.map(({ name, isNumber }) => (
                <th scope="col" class={isNumber ? "number" : "text"}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {found.rows.slice(0, shown).map((row) => (
              <Case key={row.id} {...{ row, cases, columns }} startsOpen={valuesOf(filter, ID).length > 0} />
            ))}
          </tbody>
        </table>
      )}
      {found.rows.length > FIRST_ROWS && (
        <More
          shown={shown}
          total={found.rows.length}
          mostAtOnce={MOST_AT_ONCE}
          show={(to) => setGrown({ filter, from: shown, to })}
        />
      )}
      {cases.isMasked && <p class="note">Personal data is masked, also in the downloads.</p>}
    </div>
  );
}

/** What the page cannot show of the cases that were asked for. */
function Shortfall({ found: { rows, leftOut, unsearched }, elsewhere }: { found: Found; elsewhere: string }) {
  if (leftOut + unsearched === 0) return null;
  const what =
    leftOut > 0
      ? `To stay small, this page holds ${whole(rows.length)} of these ${whole(rows.length + leftOut)}, and so does a download.`
      : `The search did not see ${counted(unsearched, "case")} that this page leaves out to stay small.`;
  return <p class="shortfall">{`${what} ${elsewhere}`}</p>;
}
