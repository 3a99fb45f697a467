/** Random, since tabs share one storage and cannot agree on a counter. */
export function uniqueId(): number {
  const [bits = 0n] = crypto.getRandomValues(new BigUint64Array(1));
  return Number(BigInt.asUintN(52, bits));
}
