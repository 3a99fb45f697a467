import { StreamLanguage } from "@codemirror/language";
import { tokenAt } from "./tokens.ts";

const TOKENS: readonly (readonly [RegExp, string | null])[] = [
  [/^\/\/.*/, "comment"],
  [/^"(?:[^"\\]|\\.)*"?/, "string"],
  [/^[%@^#][\w.$#-]+/, "variableName"],
  [/^tensor<[^>]*>/, "typeName"],
  [/^(?:(?:stablehlo|chlo|mhlo|func)\.\w+|module|return)\b/, "keyword"],
  [/^-?(?:0x[\da-f]+|\d+\.?\d*(?:e[-+]?\d+)?)/i, "number"],
  [/^[\w.]+/, null],
];

export const stablehlo = StreamLanguage.define({ token: tokenAt(TOKENS) });
