import { useCallback } from "react";
import type { Tensor } from "../../wasm/api/types.ts";
import { counted } from "../../workspace/wording/counts.ts";
import { shareText } from "../../workspace/wording/figures.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";
import type { Service } from "../workers/service.ts";
import { useAnswer } from "../workers/useAnswer.ts";

interface ChangedRowsProps {
  readonly bench: Bench;
  readonly classes: number;
  readonly row: number;
  readonly onChoose: (row: number) => void;
}

/** Steps through the rows that the selected column decides otherwise. */
export function ChangedRows({
  bench: { active, shown },
  classes,
  row,
  onChoose,
}: ChangedRowsProps) {
  const tensor = active?.outputs?.[shown.output]?.tensor;
  const reference = active?.references?.[shown.output]?.tensor;
  const rows = useAnswer(
    useCallback(
      async (core: Service) =>
        tensor && reference ? core.changedRows(tensor, reference, classes) : [],
      [tensor, reference, classes],
    ),
  );
  const next = rows?.find((other) => other > row) ?? rows?.[0];
  return (
    next !== undefined && (
      <SmallButton onPress={() => onChoose(next)}>
        Next of the {counted(rows?.length ?? 0, "row")} that {active?.title} changes
      </SmallButton>
    )
  );
}

interface ClassesProps {
  readonly bench: Bench;
  /** One row of scores for each column. */
  readonly rows: readonly (Tensor | undefined)[];
}

/** Each column's likeliest classes, side by side. */
export function Classes({ bench: { views, state }, rows }: ClassesProps) {
  const config = state.work.media?.files.find(({ name }) => /(^|\/)config\.json$/.test(name));
  const names = useAnswer(
    useCallback(async (core: Service) => config && core.classNames(config.content), [config]),
  );
  const guesses = useAnswer(useCallback((core: Service) => core.guesses(rows), [rows])) ?? [];
  const [expected = []] = guesses;

  function renderGuess(place: number, rank: number, colour: string) {
    const guess = guesses[place]?.[rank];
    if (!guess) {
      return rank === 0 && rows[place] && guesses[place] && <span className="bad">NaN</span>;
    }
    const name = names?.[guess.index] ?? `class ${guess.index}`;
    return (
      <div className="guess" title={name}>
        <span className="clipped">
          {guess.index === expected[rank]?.index ? name : <mark>{name}</mark>}
        </span>{" "}
        <span className="muted">{shareText(guess.probability)}</span>
        <div style={{ width: `${100 * Math.min(1, guess.probability)}%`, background: colour }} />
      </div>
    );
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it.
    <div className="scroller" tabIndex={0}>
      <table className="classes" aria-label="Top classes" style={{ minWidth: 130 * views.length }}>
        <thead>
          <tr>
            {views.map(({ key, title }) => (
              <th key={key} scope="col" className="clipped">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...expected.keys()].map((rank) => (
            <tr key={rank}>
              {views.map(({ key, place, colour }) => (
                <td key={key}>{renderGuess(place, rank, colour)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
