// The likeliest classes of one row of scores, for the eye.
import * as v from "valibot";
import type { Engine, Tensor } from "../../wasm/api/types.ts";
import { numbersOf } from "./elements.ts";

const RANKS = 5;

export interface Guess {
  readonly index: number;
  readonly probability: number;
}

/** Narrow formats leave a sum of probabilities some way from 1, so the reference decides. */
function isDistribution(row: Float64Array): boolean {
  const sum = row.reduce((so, score) => so + score, 0);
  return row.every((score) => score >= 0) && Math.abs(sum - 1) < 1e-3;
}

function softmax(row: Float64Array): Float64Array {
  const top = row.reduce((most, score) => Math.max(most, score));
  const powers = row.map((score) => Math.exp(score - top));
  const sum = powers.reduce((so, power) => so + power, 0);
  return powers.map((power) => power / sum);
}

/** The reference's row comes first. A row with a NaN has no guesses. */
export function guessesIn(engine: Engine, rows: readonly (Tensor | undefined)[]): Guess[][] {
  const scores = rows.map((row) => (row ? numbersOf(engine, row) : new Float64Array()));
  const areShares = scores[0] !== undefined && isDistribution(scores[0]);
  return scores.map((row) => {
    const shares = areShares || row.length === 0 ? row : softmax(row);
    const guesses = Array.from(shares, (probability, index) => ({ index, probability }));
    return shares.some(Number.isNaN)
      ? []
      : guesses.sort((one, other) => other.probability - one.probability).slice(0, RANKS);
  });
}

/** The rows, of so many classes, whose likeliest class is not the reference's. */
export function changedRows(engine: Engine, tensor: Tensor, reference: Tensor, classes: number) {
  const [own, wanted] = [numbersOf(engine, tensor), numbersOf(engine, reference)];
  function topOf(numbers: Float64Array, row: number): number {
    const scores = numbers.subarray(row * classes, (row + 1) * classes);
    return scores.indexOf(scores.reduce((most, score) => Math.max(most, score)));
  }
  const rows = Array.from({ length: wanted.length / classes }, (_, row) => row);
  return rows.filter((row) => topOf(own, row) !== topOf(wanted, row));
}

const NamedClasses = v.object({ id2label: v.record(v.string(), v.string()) });

/** By their numbers, as a config.json of Hugging Face has them. */
export async function classNamesIn(config: Blob): Promise<Record<string, string>> {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), NamedClasses), await config.text());
  return parsed.success ? parsed.output.id2label : {};
}
