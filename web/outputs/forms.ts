// How an output can be shown other than as numbers. What it is, the core or the user has said.
import type { OutputKind } from "../../wasm/api/types.ts";
import { elementCount } from "../../workspace/wording/shapes.ts";
import type { Bench } from "../bench/useBench.ts";
import type { Plane } from "../workers/rendering.ts";

/** In pixels. Anything narrower is sooner a list than a map. */
const SHORTEST_SIDE = 8;
const COLOUR_CHANNELS = [1, 3];

/** The tensor is a sequence of parts of `size` elements, of which one is shown at a time. */
export type Form = { readonly size: number } & (
  | { readonly as: "sound" | "classes" }
  | { readonly as: "plane"; readonly plane: Plane }
);

function planeOf(content: Plane["content"], shape: readonly number[]): Form | null {
  const [last = 0, second = 0, third = 1] = shape.toReversed();
  const isChannelsLast =
    content === "picture" && shape.length > 2 && COLOUR_CHANNELS.includes(last);
  const hasChannels = content === "scores" || (content === "picture" && third === 3);
  const plane = isChannelsLast
    ? { content, isChannelsLast, width: second, height: third, channels: last }
    : { content, isChannelsLast, width: last, height: second, channels: hasChannels ? third : 1 };
  return Math.min(plane.width, plane.height) >= (content === "picture" ? 1 : SHORTEST_SIDE)
    ? { as: "plane", plane, size: plane.width * plane.height * plane.channels }
    : null;
}

export function formOf(kind: OutputKind, shape: readonly number[]): Form | null {
  const extents = shape.slice(0, shape.findLastIndex((extent) => extent > 1) + 1);
  const row = extents.at(-1);
  if (row === undefined || elementCount(shape) === 0) {
    return null;
  }
  switch (kind) {
    case "sound":
      return { as: "sound", size: row };
    case "picture":
      return planeOf("picture", shape);
    case "classes":
      return shape.length > 2 ? planeOf("classes", shape) : null;
    case "scores":
      if (extents.length > 3) {
        return shape.length === 4 ? planeOf("scores", shape) : null;
      }
      return { as: "classes", size: row };
    default:
      return null;
  }
}

/** Of the chosen output, once the reference has run. */
export function formOfOutput({ views, shown }: Bench): Form | null {
  const output = views[0]?.outputs?.[shown.output];
  return output ? formOf(output.kind, output.tensor.shape) : null;
}
