import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./common/theme.css";
import "./common/controls.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
}
