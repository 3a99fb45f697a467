/** Seeded, and free of the host's maths library, so that every machine writes the same files. */
export class Random {
  #state;

  /** @param {number} seed From 1 to 2^31 - 2. */
  constructor(seed) {
    this.#state = seed;
  }

  /** Park and Miller's minimal standard generator, mapped to (-1, 1). */
  #uniform() {
    this.#state = (this.#state * 48271) % 2147483647;
    return this.#state / 2 ** 30 - 1;
  }

  /**
   * Roughly normal values, with three decimals so that they are easy to read and edit.
   * @param {number} count
   * @param {number} deviation
   */
  values(count, deviation) {
    return Array.from({ length: count }, () => {
      const unit = this.#uniform() + this.#uniform() + this.#uniform();
      return Math.round(unit * deviation * 1000) / 1000;
    });
  }
}
