/** A usage error in a call, as opposed to a faulty file. */
export class ArgumentError extends Error {
  override readonly name = "ArgumentError";
}
