import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import type { NodeName } from "../../wasm/api/types.ts";
import { leafOf } from "../bench/modules.ts";
import { shortened } from "../bench/nodes.ts";
import { Button } from "../ui/buttons.tsx";
import { useSize } from "../ui/useSize.ts";
import type { Appearance } from "./appearance.ts";
import type { Box } from "./boxes.ts";
import { BOX_WIDTH, centreOf, pathOf, touches } from "./geometry.ts";
import { type Scene, useCamera } from "./useCamera.ts";
import { LEAST_SCALE } from "./useViewport.ts";

/** In characters. The mark of a node that is set apart is as wide as three. */
const TITLE_LENGTH = 18;

interface CanvasProps extends Omit<Scene, "width" | "height"> {
  readonly appearanceOf: (box: Box) => Appearance;
  readonly selected: NodeName | undefined;
  readonly onChoose: (box: Box) => void;
  readonly onFold: (scope: string) => void;
}

/** Draws only what is in sight, so that its cost does not grow with the graph. */
export function Canvas({ appearanceOf, selected, onChoose, onFold, ...scene }: CanvasProps) {
  const { drawing, labels, layout, focus } = scene;
  const [frame, size] = useSize();
  const surface = useRef<HTMLFieldSetElement>(null);
  const { transform, inSight, fit, show, hold, zoomBy } = useCamera(surface, { ...scene, ...size });
  const { x, y, k } = transform;
  const near = inSight(BOX_WIDTH);
  const selectedPlace = selected === undefined ? undefined : drawing.places.get(selected);
  /** The keyboard's place goes by a node, and so outlasts the box that the node was in. */
  const [cursor, setCursor] = useState<{ node?: NodeName; focus?: NodeName }>({});
  const at = cursor.focus === focus ? (cursor.node ?? focus) : (focus ?? cursor.node);
  const stop = (at === undefined ? undefined : drawing.places.get(at)) ?? 0;
  const hasKeyboard = useRef(false);

  function fold(scope: string) {
    const node = drawing.boxes.find(({ frames }) => frames.includes(scope))?.nodes[0].name;
    if (node !== undefined) {
      hold({ node, scope });
      onFold(scope);
    }
  }
  function choose(box: Box) {
    const node = box.nodes[0].name;
    setCursor({ node, focus });
    hold({ node, scope: box.scopes[0], isSeries: box.scopes.length > 1 });
    onChoose(box);
  }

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
    const box = drawing.boxes[next ?? -1];
    const around = drawing.boxes[stop]?.frames.at(-1);
    hasKeyboard.current = event.key !== "Tab";
    if (next !== undefined && box) {
      event.preventDefault();
      setCursor({ node: box.nodes[0].name, focus });
      show(next, false);
    } else if (event.key === "-" && around !== undefined) {
      fold(around);
    }
  }
  // A box that is folded or unfolded goes away, and would take the focus with it.
  const stopKey = drawing.boxes[stop]?.key;
  useEffect(() => {
    const { activeElement, body } = document;
    if (
      hasKeyboard.current &&
      (activeElement === body || surface.current?.contains(activeElement))
    ) {
      surface.current?.querySelector<HTMLElement>(`[data-place="${stop}"]`)?.focus();
    }
  }, [stop, stopKey]);

  function renderBox(box: Box, place: number) {
    const [rectangle, label] = [layout.boxes[place], labels[place]];
    // The box that has the keyboard's focus must outlast the step to the next.
    const hasFocus = document.activeElement?.getAttribute("data-place") === String(place);
    if (
      !rectangle ||
      !label ||
      !(place === stop || hasFocus || touches(near, centreOf(rectangle)))
    ) {
      return null;
    }
    const { name, title, lines, weights } = label;
    const { role, badge, heat, isSetApart } = appearanceOf(box);
    const isNode = box.scopes.length === 0;
    const facts = [name, ...lines, weights].filter(Boolean);
    return (
      <button
        key={box.key}
        type="button"
        className="box"
        title={facts.join("\n")}
        aria-label={[...facts, badge, isSetApart && "own precision"].filter(Boolean).join(", ")}
        aria-pressed={isNode ? place === selectedPlace : undefined}
        aria-expanded={isNode ? undefined : false}
        tabIndex={place === stop ? 0 : -1}
        data-place={place}
        data-role={role}
        data-repeats={box.scopes.length > 1}
        style={{
          ...rectangle,
          backgroundColor: role
            ? undefined
            : `color-mix(in srgb, var(--heat) ${heat * 100}%, var(--surface))`,
        }}
        onClick={() => choose(box)}
        onKeyDown={move}
      >
        <strong>
          {isSetApart ? `◆ ${shortened(title, TITLE_LENGTH - 3)}` : shortened(title, TITLE_LENGTH)}
        </strong>
        {lines.map((line) => (
          <span key={line}>{line}</span>
        ))}
        {weights && <span className="weights">{weights}</span>}
        {badge && <small>{badge}</small>}
      </button>
    );
  }

  const frames = layout.frames.filter(({ left, top, width, height }) =>
    touches(near, { x: left, y: top }, { x: left + width, y: top + height }),
  );
  const wires = layout.wires.filter(({ points }) =>
    points.some((point, index) => touches(near, point, points[index + 1])),
  );
  const ofSelected = wires.filter(({ ends }) => ends.includes(selectedPlace ?? -1));
  // Titles may have scrolled away, so the modules around the middle of the view are named too.
  const middle = (inSight(0).top + inSight(0).bottom) / 2;
  const trail = frames.filter(({ top, height }) => top < inSight(0).top && middle < top + height);
  return (
    <div className="canvas" ref={frame}>
      <fieldset className="surface" ref={surface} aria-label="Nodes of the graph">
        <div className="plane" style={{ transform: `translate(${x}px, ${y}px) scale(${k})` }}>
          {frames.map(({ scope, depth, ...rectangle }) => (
            <div key={scope} className="frame" data-shaded={depth % 2 === 0} style={rectangle} />
          ))}
          <svg aria-hidden="true" width={1} height={1}>
            <path d={wires.map(pathOf).join("")} />
            <path className="selected" d={ofSelected.map(pathOf).join("")} />
          </svg>
          {frames.map(({ scope, left, top }) => (
            <button
              key={scope}
              type="button"
              className="frame-title"
              title={`Fold ${scope}`}
              aria-label={`Fold the module ${scope}`}
              tabIndex={-1}
              style={{ left, top }}
              onClick={() => fold(scope)}
            >
              {leafOf(scope)}
            </button>
          ))}
          {drawing.boxes.map(renderBox)}
        </div>
      </fieldset>
      {trail.length > 0 && (
        <p className="clipped trail">{trail.at(-1)?.scope.replaceAll("/", " › ")}</p>
      )}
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
