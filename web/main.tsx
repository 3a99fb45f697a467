import "@fontsource-variable/inter";
import "./common/theme.css";
import "./common/controls.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { FIRST_EXAMPLE } from "./opening/examples.ts";
import { IS_EMBEDDED } from "./sharing/embedding.ts";
import { restore } from "./state/storage.ts";
import { initialWorkbench } from "./state/workbench.ts";

const start = (IS_EMBEDDED ? null : await restore()) ?? initialWorkbench(FIRST_EXAMPLE);
// From the clock, so that no two tabs give out the same id.
const initial = { ...start, nextId: Math.max(start.nextId, Date.now()) };
const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App initial={initial} />
    </StrictMode>,
  );
}
