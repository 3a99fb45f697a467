import { defineConfig } from "@playwright/test";
import { findChromium } from "./tools/support/chromium.js";

export default defineConfig({
  testDir: "tests/browser",
  forbidOnly: true,
  fullyParallel: true,
  reporter: "list",
  // Only a hang should fail a test, and never a slow or busy machine.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium() },
  },
});
