import { counted, figure, fineFigure } from "@decguard/metrics/internal/figures";
import { useState } from "preact/hooks";
import { type Answer, type CaseRow, type Cases, PROBABILITY_STEPS } from "../../src/html/cases/data.js";
import { LONG_WORD, nameParts, RIGHT_TO_LEFT_RUN } from "../../src/html/markup/words.js";
import { printable, shorten } from "../../src/inert.js";
import { captionOf } from "./controls.js";

/** What a closed row shows of each part. */
const WIDTHS = { id: 60, input: 240, remark: 160, cell: 120 };
const LABELS_IN_VIEW = 6;

export interface Column {
  name: string;
  isNumber?: boolean;
  cell(row: CaseRow): string;
}

const answerText = ({ selected, error }: Answer) => selected ?? error?.kind ?? "";

export function columnsOf(isDiff: boolean, hasConfidence: boolean): Column[] {
  const expected: Column = { name: "expected", cell: (row) => row.expected ?? "" };
  const sure = ({ confidence }: Answer) => (confidence === null ? "" : figure(confidence));
  const both = (side: Answer | undefined) => (side ? `${answerText(side)} ${sure(side)}`.trim() : "");
  if (isDiff) {
    return [
      expected,
      { name: "baseline", cell: (row) => both(row.baseline) },
      { name: "candidate", cell: (row) => both(row.answer) },
    ];
  }
  const confidence: Column = { name: "confidence", isNumber: true, cell: (row) => sure(row.answer) };
  return [
    expected,
    { name: "answered", cell: (row) => answerText(row.answer) },
    ...(hasConfidence ? [confidence] : []),
  ];
}

const textOf = (value: unknown, indent?: number) =>
  typeof value === "string" ? value : JSON.stringify(value, null, indent);
const brief = (value: unknown, part: keyof typeof WIDTHS) => printable(shorten(textOf(value), WIDTHS[part]));
/** All of a value, on its own lines. */
const inFull = (value: unknown) => textOf(value, 2).split("\n").map(printable).join("\n");
const withBreaks = (text: string) =>
  nameParts(text).map((part, index) => [
    index > 0 && <wbr />,
    LONG_WORD.test(part) ? <span class="long">{part}</span> : part,
  ]);
/** A right-to-left label must not change places with the confidence that follows it. */
const breakable = (text: string) =>
  text
    .split(RIGHT_TO_LEFT_RUN)
    .map((part, index) => (index % 2 === 1 ? <bdi>{withBreaks(part)}</bdi> : withBreaks(part)));

interface Props {
  row: CaseRow;
  cases: Cases;
  columns: Column[];
}

export function Case({ row, cases, columns, startsOpen }: Props & { startsOpen: boolean }) {
  const [isToggled, setToggled] = useState(false);
  const isOpen = isToggled !== startsOpen;
  const { id, input, metadata, answer, baseline, positions } = row;
  const outcome = positions[0] ?? 0;
  const error = answer.error ?? baseline?.error;
  const tags = Object.entries(metadata).map(([key, value]) => `${key}=${textOf(value)}`);
  const remark = [...(error ? [error.message] : []), ...tags].join(" · ");
  return (
    <>
      <tr class="case">
        <th scope="row">
          <button type="button" aria-expanded={isOpen} onClick={() => setToggled(!isToggled)}>
            <bdi>{brief(id, "id")}</bdi>
          </button>
        </th>
        <td>
          <span class={`status ${cases.tones[outcome]}`}>{captionOf(cases.facets[0], outcome)}</span>
        </td>
        <td class="input">
          <bdi>{brief(input, "input")}</bdi>
          {remark && <small>{brief(remark, "remark")}</small>}
        </td>
        {columns.map(({ name, isNumber, cell }) => (
          <td class={isNumber ? "number" : "text"} data-head={name}>
            {cell(row) === "" ? null : breakable(brief(cell(row), "cell"))}
          </td>
        ))}
      </tr>
      {isOpen && (
        <tr class="opened">
          <td colSpan={3 + columns.length}>
            <div>
              <Details row={row} cases={cases} />
              {row.distribution && <Distribution row={row} steps={row.distribution} labels={cases.labels} />}
            </div>
          </td>
        </tr>
      )}
    </>
  );
}

function Details({ row, cases: { facets } }: Omit<Props, "columns">) {
  const { id, input, metadata, answer, baseline, positions } = row;
  const route = facets.findIndex(({ name }) => name === "route");
  const own = Object.entries({
    id: id.length > WIDTHS.id ? id : undefined,
    input,
    error: answer.error?.message,
    "baseline error": baseline?.error?.message,
    route: captionOf(facets[route], positions[route]),
  }).filter(([, value]) => value !== undefined);
  return (
    <dl>
      {[...own, ...Object.entries(metadata)].map(([name, value]) => (
        <>
          <dt>{printable(name)}</dt>
          <dd>
            <bdi>{inFull(value)}</bdi>
          </dd>
        </>
      ))}
    </dl>
  );
}

/** The likeliest labels first. The expected one and the answer are always among those shown. */
function Distribution({ row, steps, labels }: { row: CaseRow; steps: number[]; labels: string[] }) {
  const [isWhole, setWhole] = useState(false);
  const all = labels
    .map((label, position) => ({ label, p: (steps[position] ?? 0) / PROBABILITY_STEPS }))
    .sort((a, b) => b.p - a.p);
  const rolesOf = (label: string) =>
    [label === row.expected && "expected", label === row.answer.selected && "answered"].filter(Boolean);
  const first = all.filter(({ label }, rank) => rank < LABELS_IN_VIEW || rolesOf(label).length > 0);
  return (
    <div class="chances">
      <ul aria-label="The probability of each label">
        {(isWhole ? all : first).map(({ label, p }) => (
          <li>
            <span>
              <bdi>{withBreaks(printable(label))}</bdi> <small>{rolesOf(label).join(", ")}</small>
            </span>
            <span class="number">{fineFigure(p)}</span>
            <svg aria-hidden="true">
              <rect y="25%" height="50%" rx="2" width={`${100 * p}%`} />
            </svg>
          </li>
        ))}
      </ul>
      {first.length < all.length && (
        <button type="button" class="plain" onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Only the likeliest" : `All ${counted(all.length, "label")}`}
        </button>
      )}
    </div>
  );
}
