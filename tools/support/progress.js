/**
 * Says what is about to happen, does it, and says how long it took if that was noticeable.
 * @param {string} title
 * @param {() => void} work
 */
export function step(title, work) {
  console.log(`\n==> ${title}`);
  const start = performance.now();
  work();
  const seconds = Math.round((performance.now() - start) / 1000);
  if (seconds >= 3) {
    console.log(`    took ${seconds} s`);
  }
}
