import "./panes.css";
import { useEffect, useState } from "react";

const OUTWARDS = "M9 2h5v5M14 2 9.5 6.5M7 14H2V9M2 14l4.5-4.5";
const INWARDS = "M14 7H9V2M9 7l5-5M2 9h5v5M7 9l-5 5";

/** Lets the panel in whose bar it stands fill the window. Escape, or a new `key`, ends that. */
export function FillButton({ title }: { readonly title: string }) {
  const [isFilling, setFilling] = useState(false);
  useEffect(() => {
    // A menu or the editor that uses the key for itself stops it, or marks it as handled.
    const leave = ({ key, defaultPrevented }: KeyboardEvent) => {
      if (key === "Escape" && !defaultPrevented) {
        setFilling(false);
      }
    };
    window.addEventListener("keydown", leave);
    return () => window.removeEventListener("keydown", leave);
  }, []);
  return (
    <button
      type="button"
      className="icon-button fill"
      title={isFilling ? "Back to all panels (Esc)" : "Fill the window"}
      aria-label={`Fill the window with the ${title}`}
      aria-pressed={isFilling}
      onClick={() => setFilling(!isFilling)}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={isFilling ? INWARDS : OUTWARDS} />
      </svg>
    </button>
  );
}
