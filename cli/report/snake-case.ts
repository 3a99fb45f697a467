function converted(value: unknown): unknown {
  if (Array.isArray(value)) {
    return value.map(converted);
  }
  return typeof value === "object" && value !== null ? inSnakeCase(value) : value;
}

/** The library's data with the command line's keys. Tensors are left out: `run` prints those. */
export function inSnakeCase(data: object): object {
  return Object.fromEntries(
    Object.entries(data)
      .filter(([key]) => key !== "tensor")
      .map(([key, item]) => [
        key === "typeName" ? "type" : key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
        converted(item),
      ]),
  );
}
