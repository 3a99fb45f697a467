// What the package exports as "ulpscope/media".
export type { MediaFile } from "./files.ts";
export { type MadeInputs, type MediaRequest, makeInputs } from "./inputs.ts";
export type { PictureChoices } from "./picture-choices.ts";
export { loadTokenizer, type Tokenizer, type Tokens } from "./tokenizer.ts";
