/** Characters that would move the cursor, recolour the terminal or reorder the text around them. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Text from a file, fit to stand on one line of a terminal or a report. */
export function harmless(text: string): string {
  return text.replace(CONTROLS, (character) =>
    character === "\t" ? "  " : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
