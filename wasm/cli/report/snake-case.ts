/** The library's data with the command line's keys. Tensors are left out: `run` prints those. */
export function inSnakeCase(value: unknown): unknown {
  if (Array.isArray(value)) {
    return value.map(inSnakeCase);
  }
  if (typeof value !== "object" || value === null) {
    return value;
  }
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key]) => key !== "tensor")
      .map(([key, item]) => [
        key === "typeName" ? "type" : key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
        inSnakeCase(item),
      ]),
  );
}
