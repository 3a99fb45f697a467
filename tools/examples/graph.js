/** @typedef {{ id: number, kind: string, parents: number[], shape: number[], dtype: string }} Node */

/** @param {number} value */
function float32Word(value) {
  const [word = 0] = new Uint32Array(Float32Array.of(value).buffer);
  return `0x${word.toString(16).padStart(8, "0")}`;
}

/**
 * JSON on one line, with a space after each comma and colon.
 * @param {unknown} value
 */
function inline(value) {
  return JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => (comma ? ", " : ""));
}

/**
 * Short lines, which fit the page's source panel.
 * @param {Node} node
 */
function nodeText({ id, kind, parents, shape, dtype, ...rest }) {
  const groups = [
    { id, kind },
    { parents },
    { shape, dtype },
    ...Object.entries(rest).map(([key, value]) => ({ [key]: value })),
  ];
  return `  {${groups.map((group) => inline(group).slice(1, -1)).join(",\n   ")}}`;
}

/** Builds a version 2 artifact. It checks nothing, so that it can also build a faulty one. */
export class Graph {
  /** @type {Node[]} */
  #nodes = [];
  /** @type {{ dtype: string, shape: number[], bits: string[] }[]} */
  #arguments = [];

  /**
   * The node takes its shape and type from its first parent, unless `fields` gives them.
   * @param {string} kind
   * @param {Node[]} parents
   * @param {object} [fields]
   * @returns {Node}
   */
  add(kind, parents, fields = {}) {
    const { shape = [], dtype = "float32" } = parents[0] ?? {};
    const id = this.#nodes.length;
    const node = { id, kind, parents: parents.map((parent) => parent.id), shape, dtype, ...fields };
    this.#nodes.push(node);
    return node;
  }

  /**
   * A float32 input, and the argument that is stored for it.
   * @param {number[]} shape
   * @param {number[]} values
   */
  input(shape, values) {
    this.#arguments.push({ dtype: "float32", shape, bits: values.map(float32Word) });
    return this.add("input", [], { shape });
  }

  /**
   * @param {Node} parent
   * @param {number[]} shape
   */
  broadcast(parent, shape) {
    return this.add("broadcast_to", [parent], { shape, from_shape: parent.shape, to_shape: shape });
  }

  /**
   * @param {Node} parent
   * @param {string} dtype
   */
  cast(parent, dtype) {
    return this.add("custom", [parent], { dtype, primitive: "cast", rounding: "nearestEven" });
  }

  /**
   * A linear layer with random weights that keep the scale of its operand.
   * @param {Node} parent
   * @param {number} width
   * @param {import("./random.js").Random} random
   */
  linear(parent, width, random) {
    const depth = parent.shape.at(-1) ?? 1;
    return this.add("linear", [parent], {
      shape: parent.shape.with(-1, width),
      in_dim: depth,
      out_dim: width,
      weight: Array.from({ length: width }, () => random.values(depth, 1 / Math.sqrt(depth))),
      bias: random.values(width, 0.1),
    });
  }

  /** @param {Node[]} outputs */
  text(outputs) {
    const inputs = this.#nodes.filter((node) => node.kind === "input");
    return [
      "{",
      ' "format": "torchlean.ir.v2",',
      ` "input_ids": ${inline(inputs.map((node) => node.id))},`,
      ` "output_ids": ${inline(outputs.map((node) => node.id))},`,
      ' "nodes": [',
      this.#nodes.map(nodeText).join(",\n"),
      " ],",
      ' "arguments": [',
      this.#arguments.map((tensor) => `  ${inline(tensor)}`).join(",\n"),
      " ]",
      "}",
      "",
    ].join("\n");
  }
}
