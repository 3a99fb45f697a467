// clang and clang-tidy report an unused constant or using-declaration only in the main file of a
// translation unit, and a .cpp file that is compiled with its folder is not one.
import fs from "node:fs";
import { Failure } from "../support/failure.js";
import { inRoot } from "../support/paths.js";

/** These begin a line only at the scope of a namespace. */
const DECLARATIONS = [
  /^using (?:\w+::)+(\w+);/gm,
  /^(?:static )?(?:inline |constexpr |const )[^=;({]*?(?<![:\w])(\w+)(?: =|[;{[])/gm,
];

/**
 * The constants and using-declarations of a .cpp file that nothing in it mentions.
 * @param {string} text
 */
export function findUnusedNames(text) {
  const code = text.replace(/^\s*\/\/.*$/gm, "");
  return DECLARATIONS.flatMap((pattern) => [...code.matchAll(pattern)])
    .filter(([declaration, name]) => {
      const unqualified = new RegExp(String.raw`(?<!\w|::|[\w)\]]\.|->)${name}\b`);
      return !unqualified.test(code.replace(declaration, ""));
    })
    .map(([, name]) => name);
}

/** @param {readonly string[]} files */
export function checkUnusedNames(files) {
  const faults = files
    .filter((file) => file.endsWith(".cpp"))
    .flatMap((file) =>
      findUnusedNames(fs.readFileSync(inRoot(file), "utf8")).map(
        (name) => `${file} does not use ${name}`,
      ),
    );
  if (faults.length > 0) {
    throw new Failure(faults.join("\n"));
  }
}
