// Where the graph is looked at, as it is folded, unfolded and asked for its nodes.
import { type RefObject, useEffectEvent, useLayoutEffect, useRef } from "react";
import type { NodeName } from "../../wasm/api/types.ts";
import { centreOf, touches } from "./geometry.ts";
import type { Rectangle } from "./nesting.ts";
import type { Placed } from "./useLayout.ts";
import { useViewport } from "./useViewport.ts";

const MARGIN = 24;
const READABLE_SCALE = 0.85;
/** Smaller print is worth it if the whole graph then fits. */
const SMALL_SCALE = 0.68;

export interface Scene extends Placed {
  /** It is brought into sight whenever it changes. */
  readonly focus: NodeName | undefined;
  /** The focus is centred whenever this changes. */
  readonly request: object | null;
  readonly width: number;
  readonly height: number;
}

/** What holds still on the screen while the layout changes around it. */
interface Anchor {
  readonly node: NodeName;
  readonly scope?: string;
  readonly isSeries?: boolean;
}

function rectangleOf({ drawing, layout }: Placed, { node, scope }: Anchor): Rectangle | undefined {
  const frame = layout.frames.find((each) => each.scope === scope);
  return frame ?? layout.boxes[drawing.places.get(node) ?? -1];
}

/** The least move that shows a span on the screen, or else as much as fits of its start. */
function moveInto(start: number, length: number, room: number): number {
  return Math.max(MARGIN - start, Math.min(0, room - MARGIN - start - length));
}

export function useCamera(surface: RefObject<HTMLElement | null>, scene: Scene) {
  const { drawing, layout, focus, request, width, height } = scene;
  const { transform, centre, panBy, zoomBy } = useViewport(surface);
  const { x, y, k } = transform;
  const inSight = (margin: number) => ({
    left: -x / k - margin,
    top: -y / k - margin,
    right: (width - x) / k + margin,
    bottom: (height - y) / k + margin,
  });

  /** A graph too long to fit is shown from its top. Gives whether all of it is seen. */
  function fit(least: number) {
    const room = { x: width - MARGIN, y: height - MARGIN };
    const scale = Math.max(least, Math.min(1, room.x / layout.width, room.y / layout.height));
    const start = layout.boxes[drawing.parents.findIndex(({ length }) => length > 0)];
    const across = start && layout.width * scale > width ? centreOf(start).x : 0;
    centre({ x: across, y: Math.min(layout.height, room.y / scale) / 2 }, scale);
    return layout.height * scale <= height && layout.width * scale <= width;
  }

  function show(place: number, always: boolean) {
    const box = layout.boxes[place];
    if (box && (always || !touches(inSight(-box.height / 2), centreOf(box)))) {
      const scale = Math.max(k, READABLE_SCALE);
      const around = layout.frames.filter(({ scope }) =>
        drawing.boxes[place]?.frames.includes(scope),
      );
      // Across, it is the largest thing around the box that fits the view.
      const whole = { ...box, left: -layout.width / 2, width: layout.width };
      const framed = [whole, ...around].find((each) => each.width * scale <= width) ?? box;
      const down = Math.max(centreOf(box).y, (height / 2 - MARGIN) / scale);
      centre({ x: centreOf(framed).x, y: down }, scale);
    }
  }

  const seen = useRef<Scene | null>(null);
  const anchor = useRef<Anchor | null>(null);
  const isClicked = useRef(false);
  const follow = useEffectEvent(() => {
    const before = seen.current;
    seen.current = scene;
    const isAsked = before?.request !== request;
    // A click changes the focus too, but what was clicked is in sight already.
    if (isAsked || (before?.focus !== focus && !isClicked.current)) {
      anchor.current = null;
    }
    isClicked.current = false;
    const from = before && anchor.current && rectangleOf(before, anchor.current);
    const to = anchor.current && rectangleOf(scene, anchor.current);
    if (before && from && to) {
      const across = (centreOf(from).x - centreOf(to).x) * k + (width - before.width) / 2;
      const down = (from.top - to.top) * k;
      const [left, top] = [x + across + to.left * k, y + down + to.top * k];
      const isNarrower = to.width * k + 2 * MARGIN < width;
      // A series that has been unfolded goes on below its first block.
      const length = anchor.current?.isSeries ? Infinity : to.height * k;
      panBy(
        across + (isNarrower ? moveInto(left, to.width * k, width) : 0),
        down + moveInto(top, length, height),
      );
      return;
    }
    const isChanged =
      before?.layout !== layout || before.width !== width || before.height !== height;
    const isWhole = isChanged && (fit(SMALL_SCALE) || fit(READABLE_SCALE));
    const place = focus === undefined ? undefined : drawing.places.get(focus);
    if (place !== undefined && !isWhole) {
      show(place, isChanged || isAsked);
    }
  });
  useLayoutEffect(() => {
    if (width > 0) {
      follow();
    }
  }, [layout, focus, request, width, height]);

  const hold = (held: Anchor) => {
    anchor.current = held;
    isClicked.current = true;
  };
  return { transform, inSight, fit, show, hold, zoomBy };
}
