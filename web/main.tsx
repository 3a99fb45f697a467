import "@fontsource-variable/inter";
import "./common/theme.css";
import "./common/controls.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { FIRST_EXAMPLE } from "./opening/examples.ts";
import { restore } from "./state/storage.ts";
import { initialWorkbench } from "./state/workbench.ts";

const initial = (await restore()) ?? initialWorkbench(FIRST_EXAMPLE);
const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App initial={initial} />
    </StrictMode>,
  );
}
