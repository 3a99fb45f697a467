import { Failure } from "./failure.js";

/**
 * Says what is about to happen, does it, and says how long it took if that was noticeable.
 * @param {string} title
 * @param {() => unknown} work
 */
export async function step(title, work) {
  console.log(`\n==> ${title}`);
  const start = performance.now();
  try {
    await work();
  } catch (error) {
    throw error instanceof Failure ? new Failure(`${title}: ${error.message}`) : error;
  }
  const seconds = Math.round((performance.now() - start) / 1000);
  if (seconds >= 3) {
    console.log(`    ${title} took ${seconds} s`);
  }
}
