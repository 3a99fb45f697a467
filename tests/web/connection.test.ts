import { expect, onTestFinished, test, vi } from "vitest";
import { Connection } from "../../web/workers/connection.ts";

/** The service of each worker is its serial number. */
function connect() {
  const stopped: number[] = [];
  let started = 0;
  const connection = new Connection(() => {
    const service = ++started;
    return { service, failure: new Promise<never>(() => {}), stop: () => stopped.push(service) };
  });
  return { connection, stopped, nextWorker: () => connection.call(async (serial) => serial) };
}

test("a result that went stale is dropped, and its worker kept", async () => {
  const { connection, nextWorker } = connect();
  const controller = new AbortController();
  const call = connection.call(async () => controller.abort("stale"), controller.signal);
  await expect(call).rejects.toBe("stale");
  expect(await nextWorker()).toBe(1);
});

test("work that went stale in the queue is never started", async () => {
  const work = vi.fn();
  await expect(connect().connection.call(work, AbortSignal.abort("stale"))).rejects.toBe("stale");
  expect(work).not.toHaveBeenCalled();
});

test("a worker that is stuck in stale work is replaced", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { connection, stopped, nextWorker } = connect();
  const controller = new AbortController();
  const endless = connection.call(() => {
    controller.abort("stale");
    return new Promise(() => {});
  }, controller.signal);
  await Promise.all([expect(endless).rejects.toBe("stale"), vi.runAllTimersAsync()]);
  expect(stopped).toEqual([1]);
  expect(await nextWorker()).toBe(2);
});

test("a worker that crashes is replaced", async () => {
  const { connection, stopped, nextWorker } = connect();
  await expect(connection.call(() => Promise.reject("out of memory"))).rejects.toBe(
    "out of memory",
  );
  expect(stopped).toEqual([1]);
  expect(await nextWorker()).toBe(2);
});
