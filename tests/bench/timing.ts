export type Work = () => unknown;

const LEAST_TURNS = 5;
const LEAST_SECONDS = 1.5;

async function secondsOf(work: Work): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

type Times<Works> = { [Place in keyof Works]: number };

/** They take turns, so that a busy moment cannot favour one. */
async function bestTimes(works: readonly Work[], goesOn: (turn: number) => boolean) {
  const best = works.map(() => Number.POSITIVE_INFINITY);
  for (let turn = 0; goesOn(turn); turn += 1) {
    for (const [place, work] of works.entries()) {
      best[place] = Math.min(best[place] ?? 0, await secondsOf(work));
    }
  }
  return best;
}

/** The best time of each, in seconds. The first turns let V8 compile. */
export async function race<const Works extends readonly Work[]>(...works: Works) {
  const end = performance.now() + 1000 * LEAST_SECONDS;
  const goesOn = (turn: number) => turn < LEAST_TURNS || performance.now() < end;
  return (await bestTimes(works, goesOn)) as Times<Works>;
}

/** The same for work that takes seconds. */
export async function bestOf<const Works extends readonly Work[]>(turns: number, ...works: Works) {
  return (await bestTimes(works, (turn) => turn < turns)) as Times<Works>;
}
