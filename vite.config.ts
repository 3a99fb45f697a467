import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { contentPolicy } from "./tools/vite/content-policy.js";
import { englishOnly } from "./tools/vite/english-only.js";

export default defineConfig({
  root: "web",
  // Relative addresses let any static host serve the page under any path.
  base: "./",
  plugins: [react(), contentPolicy(), englishOnly()],
  worker: {
    format: "es",
    // Emscripten's loader imports this only when it runs in Node.
    rolldownOptions: { external: ["module"] },
  },
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    reportCompressedSize: false,
    // What the first screen needs is one file, which compresses better than the twenty it would be.
    rolldownOptions: {
      output: { codeSplitting: { groups: [{ name: "page", tags: ["$initial"] }] } },
    },
    chunkSizeWarningLimit: 1000,
  },
});
