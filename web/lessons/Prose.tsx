import { Fragment, useMemo } from "react";
import { type Piece, paragraphsOf, type Quote, quotesOf } from "../../workspace/lessons/markup.ts";
import type { Lesson } from "../../workspace/lessons/schema.ts";
import { setupAt } from "../../workspace/lessons/steps.ts";
import type { Service } from "../workers/service.ts";
import { useProbe } from "../workers/useAnswer.ts";

interface ProseProps {
  readonly text: string;
  /** Values are worked out from this step of the lesson, so a learner's edits cannot belie them. */
  readonly lesson: Lesson;
  readonly step: number;
  /** For a place where no paragraph may stand. */
  readonly isInline?: boolean;
}

export function Prose({ text, lesson, step, isInline }: ProseProps) {
  const { formula, parameters, columns } = setupAt(lesson, step);
  const paragraphs = useMemo(() => paragraphsOf(text), [text]);
  const quotes = useMemo(() => quotesOf(paragraphs), [paragraphs]);
  const answer = useProbe(
    useMemo(() => {
      const ask = (core: Service) => core.quote({ formula, parameters, columns }, quotes);
      return quotes.length > 0 ? ask : null;
    }, [formula, parameters, columns, quotes]),
  );

  function renderQuote(quote: Quote) {
    const value = answer?.ok ? answer.values[quotes.indexOf(quote)] : answer;
    if (value?.ok === false) {
      return (
        <span className="bad">
          [{quote.expression} in {quote.column}: {value.diagnostics[0]?.message}]
        </span>
      );
    }
    return (
      <span className="quoted" title={`${quote.expression} in ${quote.column}`}>
        {/* A line may break between numbers, but not at the sign of an exponent. */}
        {[...(value?.text ?? "…").split(/( )/).entries()].map(([place, word]) =>
          word === " " ? word : <span key={place}>{word}</span>,
        )}
      </span>
    );
  }
  function renderPiece(piece: Piece) {
    if (piece.kind === "quote") {
      return renderQuote(piece.quote);
    }
    return piece.kind === "code" ? <code>{piece.text}</code> : piece.text;
  }

  const Paragraph = isInline ? "span" : "p";
  return [...paragraphs.entries()].map(([number, pieces]) => (
    <Paragraph key={number}>
      {[...pieces.entries()].map(([place, piece]) => (
        <Fragment key={place}>{renderPiece(piece)}</Fragment>
      ))}
    </Paragraph>
  ));
}
