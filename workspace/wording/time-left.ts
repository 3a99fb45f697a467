import { counted } from "./counts.ts";

// Before this much has passed and is done, the pace says little.
const LEAST_SECONDS = 2;
const LEAST_DONE = 0.05;

/**
 * "about 20 seconds left", at the pace so far. It is empty while there is no telling. A search
 * counts against its budget, and so may end early.
 */
export function timeLeft(done: number, secondsSpent: number, mayEndEarly = false): string {
  if (secondsSpent < LEAST_SECONDS || done < LEAST_DONE || done >= 1) {
    return "";
  }
  const seconds = (secondsSpent * (1 - done)) / done;
  const amount =
    seconds > 90
      ? counted(Math.round(seconds / 60), "minute")
      : counted(5 * Math.ceil(seconds / 5), "second");
  return `${mayEndEarly ? "up to" : "about"} ${amount} left`;
}
