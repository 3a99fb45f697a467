import { type BrowserContext, test as base, expect } from "@playwright/test";

/**
 * Records what a page must never do: break its Content Security Policy, or ask anything of an
 * origin that is not in `origins`.
 */
export async function guard(context: BrowserContext, origins: readonly string[]) {
  const faults: string[] = [];
  await context.exposeFunction("reportViolation", (fault: string) => faults.push(fault));
  await context.addInitScript(`
    addEventListener("securitypolicyviolation", (event) =>
      reportViolation(event.effectiveDirective + " blocked " + event.blockedURI));
  `);
  context.on("request", (request) => {
    const { protocol, origin } = new URL(request.url());
    if (protocol !== "data:" && !origins.includes(origin)) {
      faults.push(`a request for ${request.url()}`);
    }
  });
  return faults;
}

/** A test that has the user ask for another origin adds it to `origins`. */
export const test = base.extend<{ origins: string[] }>({
  origins: [
    async ({ context, baseURL }, use) => {
      const origins = [new URL(String(baseURL)).origin];
      const faults = await guard(context, origins);
      await use(origins);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});
