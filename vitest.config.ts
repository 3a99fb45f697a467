import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/{api,cli,media,sharing,web}/**/*.test.ts"],
    maxWorkers: "100%",
    // Only a hang should fail a test, and never a slow or busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Emscripten's module is loaded by Node itself, as it is for a user.
    server: { deps: { external: [/\/dist\//] } },
  },
});
