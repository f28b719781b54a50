import { defineConfig } from "vite";

export default defineConfig({
  logLevel: "warn",
  build: {
    outDir: "../../dist/console",
    emptyOutDir: true,
    license: { fileName: "licenses.md" },
    // The content security policy allows no data: address.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 700,
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    // "use client" in React libraries means nothing without server rendering.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
