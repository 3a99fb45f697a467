// Doing several things at once, so that no core idles.
import { AsyncLocalStorage } from "node:async_hooks";
import { Failure } from "./failure.js";

/** @typedef {() => unknown} Job */

/** @type {AsyncLocalStorage<{ isAside?: boolean, yields?: boolean }>} */
const manner = new AsyncLocalStorage();

/** How the job that is running wants its programs started. */
export const currentManner = () => manner.getStore() ?? {};

/**
 * @param {readonly Job[]} jobs
 * @returns {Job}
 */
export function inTurn(...jobs) {
  return async () => {
    for (const job of jobs) {
      await job();
    }
  };
}

/**
 * The first job has the terminal, and a program of the others prints once it has ended. Each job
 * runs to its end, so that every failure is reported and nothing is left running.
 * @param {readonly Job[]} jobs
 * @returns {Job}
 */
export function sideBySide(...jobs) {
  return async () => {
    const results = await Promise.allSettled(
      jobs.map(async (job, index) =>
        index === 0 ? job() : manner.run({ ...currentManner(), isAside: true }, job),
      ),
    );
    const errors = results.flatMap((result) => (result.status === "rejected" ? result.reason : []));
    if (errors.length > 0) {
      const unexpected = errors.find((error) => !(error instanceof Failure));
      throw unexpected ?? new Failure(errors.map(({ message }) => message).join("\n"));
    }
  };
}

/**
 * The job runs at a low priority, so that it does not slow the tests that wait for a page.
 * @param {Job} job
 * @returns {Job}
 */
export function yielding(job) {
  return () => manner.run({ ...currentManner(), yields: true }, job);
}
