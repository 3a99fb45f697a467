import { defineConfig } from "vite";

// One flat folder of a few files, which Node loads sooner than the many that they are made of.
export default defineConfig({
  publicDir: false,
  build: {
    ssr: "cli/main.ts",
    outDir: "dist/cli",
    target: "node20",
    reportCompressedSize: false,
    rolldownOptions: { external: ["#core"], output: { chunkFileNames: "[name]-[hash].js" } },
  },
});
