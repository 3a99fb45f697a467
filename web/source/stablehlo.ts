import { StreamLanguage } from "@codemirror/language";

const TOKENS: readonly (readonly [RegExp, string | null])[] = [
  [/^\/\/.*/, "comment"],
  [/^"(?:[^"\\]|\\.)*"?/, "string"],
  [/^[%@^#][\w.$#-]+/, "variableName"],
  [/^tensor<[^>]*>/, "typeName"],
  [/^(?:(?:stablehlo|chlo|mhlo|func)\.\w+|module|return)\b/, "keyword"],
  [/^-?(?:0x[\da-f]+|\d+\.?\d*(?:e[-+]?\d+)?)/i, "number"],
  [/^[\w.]+/, null],
];

/** For colour only. The core has the parser. */
export const stablehlo = StreamLanguage.define({
  token(stream) {
    const found = TOKENS.find(([pattern]) => stream.match(pattern));
    if (!found) {
      stream.next();
    }
    return found?.[1] ?? null;
  },
});
