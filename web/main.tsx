import "@fontsource-variable/inter";
import "./ui/theme.css";
import "./ui/controls.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { IS_EMBEDDED, IS_SERVED } from "./state/embedding.ts";
import { FIRST_EXAMPLE } from "./state/examples.ts";
import { openDatabase } from "./state/storage/database.ts";
import { openNotes } from "./state/storage/notes.ts";
import { restore, type Upgrade } from "./state/storage/restore.ts";
import { initialWorkbench } from "./state/workbench.ts";
import { submitOnClick } from "./ui/submitting.ts";
import { assistant } from "./workers/workers.ts";

// A copy of the page under another path of the same host has work of its own.
const place = `ulpscope ${location.pathname}`;
const fresh = initialWorkbench(FIRST_EXAMPLE);
const upgrade: Upgrade = (work) => assistant.call((core) => core.upgradeWork(work));
const { state, keeper } =
  IS_EMBEDDED || IS_SERVED
    ? { state: fresh, keeper: null }
    : await restore(fresh, openDatabase(place), openNotes(place, window), upgrade);
document.addEventListener("click", submitOnClick, { capture: true });
const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App initial={state} keeper={keeper} />
    </StrictMode>,
  );
}
