// The Content Security Policy goes into the built HTML, so that it holds on any static host.
import { createHash } from "node:crypto";

/** The two style elements that React Aria adds: for presses, and for dialogs on iOS. */
const WIDGET_STYLES = [
  "@layer {\n  [data-react-aria-pressable] {\n    touch-action: pan-x pan-y pinch-zoom;\n  }\n}",
  "@layer {\n  * {\n    overscroll-behavior: contain;\n  }\n}",
];

/** @param {string} text */
function hashSource(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  `style-src 'self' ${WIDGET_STYLES.map(hashSource).join(" ")}`,
  "font-src 'self'",
  // The editor draws its marks with images in data addresses.
  "img-src 'self' data:",
  // A link may name a model on any host. The page asks before it fetches one.
  "connect-src 'self' https: http://localhost:* http://127.0.0.1:*",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** @returns {import("vite").Plugin} */
export function contentPolicy() {
  return {
    name: "content-policy",
    // Live reloading needs inline scripts and styles.
    apply: "build",
    transformIndexHtml: (html) =>
      html.replace(
        /<meta charset.*>/,
        `$&\n    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />`,
      ),
    // CodeMirror writes a style element, which the policy forbids, unless it is in a shadow tree.
    // There it adopts a style sheet, and that works for a document too.
    transform: {
      filter: { id: /node_modules\/style-mod\// },
      handler: (code) => code.replace("!root.head && root.adopted", "root.adopted"),
    },
  };
}
