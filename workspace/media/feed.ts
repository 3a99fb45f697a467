// The tensors that are made for a model, and what there is to say of them.
import type { Axis, DeclaredInput, Diagnostic, NamedTensor } from "../../wasm/api/types.ts";
import { counted } from "../wording/counts.ts";
import { declaredType } from "../wording/dimensions.ts";
import { plainError } from "../wording/model.ts";
import { elementCount } from "../wording/shapes.ts";
import { Unusable } from "./files.ts";

const INPUTS_LISTED = 4;
/** At four bytes each, well within what one file of tensors may take. */
const MOST_ELEMENTS = 2 ** 27;
const INT32 = { kind: "integer", signed: true, width: 32 } as const;
/** The core leaves the positions that it marks out of verdicts. */
const PADDING_NAME = "ulpscope.padding";

/** How samples are dealt out to runs. */
export interface Batch {
  readonly runs: number;
  /** The samples in one run. */
  readonly size: number;
}

/** For values that serve every run alike. */
export function once({ size }: Batch): Batch {
  return { runs: 1, size };
}

export function isCalled({ name }: DeclaredInput, pattern: RegExp): boolean {
  return pattern.test(String(name).toLowerCase());
}

export class Feed {
  readonly diagnostics: Diagnostic[] = [];
  readonly #declared: readonly DeclaredInput[];
  readonly #dimensions: Readonly<Record<string, number>>;
  readonly #filled: Set<string>;
  readonly #tensors: NamedTensor[] = [];

  /** `given` are the inputs that have values from elsewhere. */
  constructor(
    declared: readonly DeclaredInput[],
    dimensions: Readonly<Record<string, number>>,
    given: readonly string[],
  ) {
    this.#declared = declared;
    this.#dimensions = dimensions;
    this.#filled = new Set(given);
  }

  /** The inputs that have no value yet. */
  get open(): DeclaredInput[] {
    return this.#declared.filter(({ name }) => !this.#filled.has(String(name)));
  }

  has(pattern: RegExp): boolean {
    return this.#declared.some((input) => isCalled(input, pattern));
  }

  /** The size that the model fixes, or that the user has set. */
  sizeOf(axis: Axis | undefined): number | undefined {
    const dimension = axis?.dimension ?? "";
    return (
      axis?.size ??
      (Object.hasOwn(this.#dimensions, dimension) ? this.#dimensions[dimension] : undefined)
    );
  }

  /** The open input of that name if there is a name, or else `found`. */
  target(name: string | undefined, found: DeclaredInput | undefined, what: string): DeclaredInput {
    const input = name === undefined ? found : this.open.find((open) => String(open.name) === name);
    if (input) {
      return input;
    }
    const shown = this.open
      .slice(0, INPUTS_LISTED)
      .map((open) => `${open.name}, ${declaredType(open)}`);
    const takes = shown.length > 0 ? `It takes ${shown.join("; ")}` : "It has no input left";
    const lack = name === undefined ? `that looks like ${what}` : `called ${name}`;
    throw new Unusable("argument-mismatch", `the model has no input ${lack}. ${takes}`, {
      fix: "prepare the inputs as the model's own code does, and save them with np.savez",
    });
  }

  /** One sample to a run, unless the model wants more. `rank` is that of one sample. */
  batchFor({ name, axes }: DeclaredInput, rank: number, count: number): Batch {
    const wanted = axes && axes.length > rank ? this.sizeOf(axes[0]) : undefined;
    const size = axes ? Math.max(wanted ?? 1, 1) : count;
    const runs = Math.ceil(count / size);
    if (runs * size > count) {
      this.note(
        `${name} takes ${size} samples at a time, so the ${counted(count, "sample")} given repeat to fill ${runs * size} places`,
      );
    }
    return { runs, size };
  }

  /** To be called before the samples are made. */
  checkSize(count: number, shape: readonly number[]): void {
    if (count * elementCount(shape) > MOST_ELEMENTS) {
      const message = `${counted(count, "sample")} of ${shape.join(" × ")} pass the limit of 2^27 values`;
      throw new Unusable("limit-exceeded", message, { fix: "give fewer or smaller samples" });
    }
  }

  /** Each of `samples` has this shape. They repeat if the batch has more places. */
  fill(
    input: DeclaredInput,
    batch: Batch,
    shape: readonly number[],
    samples: readonly ArrayLike<number>[],
  ): void {
    const { name, axes, isFloat } = input;
    const hasBatchAxis = !axes || axes.length > shape.length;
    // Where the model fixes 1, the core takes samples along that axis, and batches the outputs so.
    const inRun = hasBatchAxis && (batch.runs === 1 || axes?.[0]?.size !== 1) ? [batch.size] : [];
    const leading = batch.runs > 1 ? [batch.runs, ...inRun] : inRun;
    this.#add(String(name), isFloat, leading, shape, samples);
  }

  /** One value throughout, in the input's whole shape. */
  fillWith({ name, isFloat }: DeclaredInput, shape: readonly number[], value: number): void {
    this.checkSize(1, shape);
    this.#add(String(name), isFloat, [], shape, [
      new Float64Array(elementCount(shape)).fill(value),
    ]);
  }

  /** Tells the core where samples of these lengths are padded. It returns whether any is. */
  markPadding({ runs, size }: Batch, length: number, ownLengths: readonly number[]): boolean {
    const isPadded = ownLengths.some((own) => own < length);
    if (isPadded) {
      const marks = ownLengths.map((own) => new Uint8Array(length).fill(1, own));
      this.#add(PADDING_NAME, false, [runs * size], [length], marks);
    }
    return isPadded;
  }

  #add(
    name: string,
    isFloat: boolean,
    leading: readonly number[],
    shape: readonly number[],
    samples: readonly ArrayLike<number>[],
  ): void {
    const [places, length] = [elementCount(leading), elementCount(shape)];
    this.checkSize(places, shape);
    const values = new (isFloat ? Float32Array : Int32Array)(places * length);
    for (let place = 0; place < places; place++) {
      values.set(samples[place % samples.length] ?? [], place * length);
    }
    const data = new Uint8Array(values.buffer);
    this.#tensors.push({
      name,
      dtype: isFloat ? "float32" : INT32,
      shape: [...leading, ...shape],
      data,
    });
    this.#filled.add(name);
  }

  /** The tensors that were made since the last call. */
  take(): NamedTensor[] {
    return this.#tensors.splice(0);
  }

  note(message: string, severity: Diagnostic["severity"] = "note", code = "input-reading"): void {
    this.diagnostics.push({ ...plainError(code, message), severity });
  }
}
