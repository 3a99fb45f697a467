import "./tokens.css";
import { useCallback } from "react";
import type { Continuation } from "../../workspace/media/continuations.ts";
import { shareText } from "../../workspace/wording/figures.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import type { Bench } from "../bench/useBench.ts";
import type { Service } from "../workers/service.ts";
import { useAnswer } from "../workers/useAnswer.ts";

interface LineProps {
  readonly views: readonly ColumnView[];
  readonly line: Continuation;
}

function Line({ views, line: { context, columns } }: LineProps) {
  const [expected = []] = columns;
  return (
    <table className="next-tokens">
      <caption>
        <span className="muted">after </span>
        <q>{context}</q>
      </caption>
      <thead>
        <tr>
          {views.map(({ key, title, colour }) => (
            <th key={key} scope="col" style={{ color: colour }}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {[...expected.keys()].map((rank) => (
          <tr key={rank}>
            {views.map(({ key, place }) => {
              const choice = columns[place]?.[rank];
              const token = <code>{choice?.text}</code>;
              return (
                <td key={key}>
                  {choice && choice.text !== expected[rank]?.text ? <mark>{token}</mark> : token}{" "}
                  <span className="muted">{choice && shareText(choice.probability)}</span>
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** How each column would go on with the text. It is empty without a tokenizer. */
export function NextTokens({ bench, output }: { readonly bench: Bench; readonly output: number }) {
  const { views, state } = bench;
  const files = state.work.media?.files;
  const lines = useAnswer(
    useCallback(
      (core: Service) =>
        core.continuations(
          files?.filter(({ kind }) => kind === "config") ?? [],
          views.map(({ outputs }) => outputs?.[output]?.nextTokens ?? []),
        ),
      [files, views, output],
    ),
  );
  if (!lines?.length) {
    return null;
  }
  return (
    <section className="panel tokens" aria-label="Next tokens">
      <div className="panel-heading">
        <h2>Next tokens</h2>
        <span className="muted">
          the likeliest first · underlined where the reference has another
        </span>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it. */}
      <div className="scroller" tabIndex={0}>
        {lines.map((line) => (
          <Line key={line.sample} views={views} line={line} />
        ))}
      </div>
    </section>
  );
}
