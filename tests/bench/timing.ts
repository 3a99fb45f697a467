export type Work = () => unknown;

const LEAST_TURNS = 5;
const LEAST_SECONDS = 1.5;

async function secondsOf(work: Work): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/**
 * The best time of each, in seconds. They take turns, so that a busy moment cannot favour one, and
 * the first turns let V8 compile.
 */
export async function race<const Works extends readonly Work[]>(...works: Works) {
  const best = works.map(() => Number.POSITIVE_INFINITY);
  const end = performance.now() + 1000 * LEAST_SECONDS;
  for (let turn = 0; turn < LEAST_TURNS || performance.now() < end; turn += 1) {
    for (const [place, work] of works.entries()) {
      best[place] = Math.min(best[place] ?? 0, await secondsOf(work));
    }
  }
  return best as { [Place in keyof Works]: number };
}
