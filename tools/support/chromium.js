import { Failure } from "./failure.js";
import { findProgram } from "./programs.js";

const USUAL_NAMES = [
  // Chromium without its windows, which runs the tests in a fifth less time.
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/** The browser for the tests: the one that ULPSCOPE_CHROMIUM names, or else one on PATH. */
export function findChromium() {
  const setting = process.env.ULPSCOPE_CHROMIUM;
  const found = findProgram(setting ? [setting] : USUAL_NAMES);
  if (found) {
    return found;
  }
  throw new Failure(
    setting
      ? `ULPSCOPE_CHROMIUM is "${setting}", which is not a program.`
      : "The browser tests need Chromium or Chrome, and neither is on PATH.\n" +
          "Install one (on Debian: apt-get install chromium), or set ULPSCOPE_CHROMIUM to its path.",
  );
}
