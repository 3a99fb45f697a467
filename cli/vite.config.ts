import { defineConfig } from "vite";

// One flat folder of a few files, which Node loads sooner than the many that they are made of.
export default defineConfig({
  publicDir: false,
  build: {
    ssr: true,
    outDir: "dist/cli",
    target: "node20",
    reportCompressedSize: false,
    rolldownOptions: {
      input: ["cli/main.ts", "cli/threads/helper.ts"],
      external: ["#core"],
      output: { chunkFileNames: "[name]-[hash].js" },
    },
  },
});
