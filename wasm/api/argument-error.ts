/** A wrong call to the library, as opposed to a faulty file. */
export class ArgumentError extends Error {
  override readonly name = "ArgumentError";
}
