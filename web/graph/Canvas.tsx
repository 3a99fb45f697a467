import { type KeyboardEvent, useEffect, useEffectEvent, useRef, useState } from "react";
import type { NodeName } from "../../wasm/api/types.ts";
import { shortened } from "../bench/nodes.ts";
import { Button } from "../ui/buttons.tsx";
import { useSize } from "../ui/useSize.ts";
import type { Appearance } from "./appearance.ts";
import type { Box } from "./boxes.ts";
import { BOX, pathOf, touches } from "./geometry.ts";
import type { Placed } from "./useLayout.ts";
import { LEAST_SCALE, useViewport } from "./useViewport.ts";

/** In characters. The mark of a node that is set apart is as wide as three. */
const TITLE_LENGTH = 14;

const MARGIN = 12;
const READABLE_SCALE = 0.8;
/** Smaller print is worth it if the whole graph then fits. */
const SMALL_SCALE = 0.65;

interface CanvasProps extends Placed {
  readonly appearanceOf: (box: Box) => Appearance;
  readonly selected: NodeName | undefined;
  /** It is kept in sight. */
  readonly focus: NodeName | undefined;
  /** The focus is centred whenever this changes. */
  readonly request: object | null;
  readonly onChoose: (box: Box) => void;
}

/** Draws only what is in sight, so that its cost does not grow with the graph. */
export function Canvas(props: CanvasProps) {
  const { drawing, layout, appearanceOf, selected, focus, request, onChoose } = props;
  const [frame, { width, height }] = useSize();
  const surface = useRef<HTMLFieldSetElement>(null);
  const { transform, centre, zoomBy } = useViewport(surface);
  const { x, y, k } = transform;
  const focusPlace = focus === undefined ? undefined : drawing.places.get(focus);
  const selectedPlace = selected === undefined ? undefined : drawing.places.get(selected);
  const [cursor, setCursor] = useState(0);
  const stop = cursor < drawing.boxes.length ? cursor : 0;
  const inSight = (margin: number) => ({
    left: -x / k - margin,
    top: -y / k - margin,
    right: (width - x) / k + margin,
    bottom: (height - y) / k + margin,
  });

  /** A graph too long to fit is shown from its top. */
  function fit(least: number) {
    const room = { x: width - 2 * MARGIN, y: height - 2 * MARGIN };
    const scale = Math.max(least, Math.min(1, room.x / layout.width, room.y / layout.height));
    const start = layout.centres[drawing.parents.findIndex(({ length }) => length > 0)];
    const across = layout.width * scale > width ? (start?.x ?? 0) : 0;
    centre({ x: across, y: Math.min(layout.height, room.y / scale) / 2 }, scale);
    return layout.height * scale <= height && layout.width * scale <= width;
  }

  function show(place: number, always: boolean) {
    const point = layout.centres[place];
    setCursor(place);
    if (point && (always || !touches(inSight(-BOX.height / 2), point))) {
      centre(point, Math.max(k, READABLE_SCALE));
    }
  }

  const seen = useRef<{ request: object | null; layout: object } | null>(null);
  const follow = useEffectEvent(
    (place: number | undefined, now: NonNullable<typeof seen.current>) => {
      const before = seen.current;
      seen.current = now;
      const isAsked = before !== null && before.request !== now.request;
      const isNew = before?.layout !== now.layout;
      const isLost = !layout.centres.some((point) => touches(inSight(0), point));
      const isWhole = (!before || (isNew && isLost)) && (fit(SMALL_SCALE) || fit(READABLE_SCALE));
      if (place !== undefined && !isWhole) {
        show(place, isAsked || isNew);
      }
    },
  );
  const isVisible = width > 0;
  useEffect(() => {
    if (isVisible) {
      follow(focusPlace, { request, layout });
    }
  }, [isVisible, focusPlace, request, layout]);

  function move(event: KeyboardEvent) {
    const child = drawing.parents.findIndex((parents) => parents.includes(stop));
    const next = {
      ArrowUp: drawing.parents[stop]?.[0],
      ArrowDown: child,
      ArrowLeft: stop - 1,
      ArrowRight: stop + 1,
      Home: 0,
      End: drawing.boxes.length - 1,
    }[event.key];
    if (next !== undefined && drawing.boxes[next]) {
      event.preventDefault();
      show(next, false);
    }
  }
  useEffect(() => {
    if (surface.current?.contains(document.activeElement)) {
      surface.current.querySelector<HTMLElement>(`[data-place="${stop}"]`)?.focus();
    }
  }, [stop]);

  function renderBox(box: Box, place: number) {
    const point = layout.centres[place];
    // The box that has the keyboard's focus must outlast the step to the next.
    const hasFocus = document.activeElement?.getAttribute("data-place") === String(place);
    if (!point || !(place === stop || hasFocus || touches(inSight(BOX.width), point))) {
      return null;
    }
    const { title, kind, detail, role, badge, heat, isSetApart } = appearanceOf(box);
    return (
      <button
        key={box.key}
        type="button"
        className="box"
        title={`${title}\n${kind}\n${detail}`}
        aria-label={[title, kind, detail, badge, isSetApart && "own precision"]
          .filter(Boolean)
          .join(", ")}
        aria-pressed={box.scope === null ? place === selectedPlace : undefined}
        aria-expanded={box.scope === null ? undefined : false}
        tabIndex={place === stop ? 0 : -1}
        data-place={place}
        data-role={role}
        style={{
          ...BOX,
          left: point.x - BOX.width / 2,
          top: point.y - BOX.height / 2,
          backgroundColor: role
            ? undefined
            : `color-mix(in srgb, var(--heat) ${heat * 100}%, var(--surface))`,
        }}
        onClick={() => onChoose(box)}
        onKeyDown={move}
      >
        <strong>
          {isSetApart ? `◆ ${shortened(title, TITLE_LENGTH - 3)}` : shortened(title, TITLE_LENGTH)}
        </strong>
        <span>{kind}</span>
        <span>{detail}</span>
        {badge && <small>{badge}</small>}
      </button>
    );
  }

  const edges = layout.edges.filter(({ points }) =>
    points.some((point, index) => touches(inSight(BOX.width), point, points[index + 1])),
  );
  const ofSelected = edges.filter(({ from, to }) => from === selectedPlace || to === selectedPlace);
  return (
    <div className="canvas" ref={frame}>
      <fieldset className="surface" ref={surface} aria-label="Nodes of the graph">
        <div className="plane" style={{ transform: `translate(${x}px, ${y}px) scale(${k})` }}>
          <svg aria-hidden="true" width={1} height={1}>
            <path d={edges.map(pathOf).join("")} />
            <path className="selected" d={ofSelected.map(pathOf).join("")} />
          </svg>
          {drawing.boxes.map(renderBox)}
        </div>
      </fieldset>
      <div className="zoom">
        <Button aria-label="Zoom in" onPress={() => zoomBy(1.3)}>
          +
        </Button>
        <Button aria-label="Zoom out" onPress={() => zoomBy(1 / 1.3)}>
          −
        </Button>
        <Button onPress={() => fit(LEAST_SCALE)}>Fit</Button>
      </div>
    </div>
  );
}
