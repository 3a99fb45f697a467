import { defineConfig } from "@playwright/test";
import { findChromium } from "./tools/support/chromium.js";

export default defineConfig({
  testDir: "tests/browser",
  forbidOnly: true,
  fullyParallel: true,
  workers: "100%",
  reporter: "list",
  // Only a hang should fail a test, and never a slow or busy machine.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  // The tests see the production build, served as a user serves it. Playwright turns the named
  // group into the environment variable that holds its base address.
  webServer: {
    command: "node dist/cli/main.js serve --port 0",
    wait: { stdout: /(?<playwright_test_base_url>http:\S+)/ },
  },
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findChromium(),
      // A page lives for seconds, so only the hottest functions repay a second compilation.
      args: ["--js-flags=--wasm-tiering-budget=200000000"],
    },
  },
});
