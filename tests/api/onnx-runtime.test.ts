// Standard, fused and quantised operators, with ONNX Runtime as the judge.
import { expect, test } from "vitest";
import { FILTER_CALLS, RECURRENT_CALLS } from "../fixtures/flow-calls.ts";
import { type Calls, FUSED_CALLS } from "../fixtures/fused-calls.ts";
import { type Answer, Draws, oneNode, peerAnswers } from "../fixtures/peer.ts";
import { INTEGER_CALLS, QUANTISED_CALLS } from "../fixtures/quantised-calls.ts";
import * as standard from "../fixtures/standard-calls.ts";
import { accepted, engine, numbersOf } from "./results.ts";

const SEEDS = Array.from({ length: 20 }, (_, seed) => seed + 1);

function ownAnswers(model: Uint8Array): Answer[] {
  return accepted(engine.load(model).run()).outputs.map((output) => ({
    type: engine.typeName(output.dtype),
    shape: output.shape,
    numbers: numbersOf(output).map((number) =>
      output.dtype === "float32" ? Math.fround(number) : number,
    ),
  }));
}

/** `slack` says how far a number may lie from that of ONNX Runtime's answer. */
function agreeOn(calls: Calls, slack: (answer: Answer) => number) {
  test.each(Object.entries(calls))("%s agrees with ONNX Runtime", async (operator, draw) => {
    for (const seed of SEEDS) {
      const model = oneNode(operator, draw(new Draws(seed)));
      const wanted = await peerAnswers(model);
      const got = ownAnswers(model);
      const types = (answers: Answer[]) => answers.map(({ type, shape }) => `${type}[${shape}]`);
      expect(types(got), `seed ${seed}`).toEqual(types(wanted));
      for (const [place, answer] of wanted.entries()) {
        const own = got[place]?.numbers ?? [];
        const errors = answer.numbers.map((number, i) => Math.abs(number - Number(own[i])));
        expect(Math.max(...errors), `seed ${seed}, output ${place}`).toBeLessThanOrEqual(
          slack(answer),
        );
      }
    }
  });
}

/** Floats differ by the order of their sums, and that can move a code by one step. */
function roundingSlack({ type, numbers }: Answer): number {
  if (type === "float32") {
    return 2e-5 * Math.max(...numbers.map(Math.abs));
  }
  return type.endsWith("int8") ? 1 : 0;
}

agreeOn(standard.ELEMENTWISE_CALLS, roundingSlack);
agreeOn(standard.REDUCING_CALLS, roundingSlack);
agreeOn(standard.MOVING_CALLS, roundingSlack);
agreeOn(standard.SAMPLING_CALLS, roundingSlack);
agreeOn(standard.SIGNAL_CALLS, roundingSlack);
agreeOn(FUSED_CALLS, roundingSlack);
agreeOn(QUANTISED_CALLS, roundingSlack);
agreeOn(INTEGER_CALLS, () => 0);
// ONNX Runtime approximates its gates, with an error that is not relative.
agreeOn(RECURRENT_CALLS, () => 1e-5);
agreeOn(FILTER_CALLS, () => 0);
