import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import { type RefObject, useEffect, useMemo, useState } from "react";
import type { Point } from "./layout.ts";

/** Below this, names cannot be read, and thousands of boxes would be drawn at once. */
export const LEAST_SCALE = 0.15;

/** Dragging and the wheel pan. Pinching, and the wheel with Ctrl, zoom. */
export function useViewport(surface: RefObject<HTMLElement | null>) {
  const [transform, setTransform] = useState(zoomIdentity);
  const controls = useMemo(() => {
    const behaviour = zoom<HTMLElement, unknown>()
      .scaleExtent([LEAST_SCALE, 2.5])
      .clickDistance(4)
      .wheelDelta(({ deltaY }: WheelEvent) => -Math.max(-30, Math.min(30, deltaY)) / 100)
      .filter((event: MouseEvent) => (event.type === "wheel" ? event.ctrlKey : !event.button))
      .on("zoom", (event: D3ZoomEvent<HTMLElement, unknown>) => setTransform(event.transform));
    const target = () => select(surface.current as HTMLElement);
    return {
      attach: () => target().call(behaviour).on("dblclick.zoom", null),
      panBy: (x: number, y: number) => {
        const { k } = target().property("__zoom");
        behaviour.translateBy(target(), x / k, y / k);
      },
      zoomBy: (factor: number) => behaviour.scaleBy(target(), factor),
      centre: ({ x, y }: Point, scale: number) => {
        behaviour.scaleTo(target(), scale);
        behaviour.translateTo(target(), x, y);
      },
    };
  }, [surface]);

  useEffect(() => {
    const selection = controls.attach();
    const pan = (event: WheelEvent) => {
      event.preventDefault();
      if (!event.ctrlKey) {
        controls.panBy(-event.deltaX, -event.deltaY);
      }
    };
    selection.on("wheel.pan", pan, { passive: false });
    return () => void selection.on(".zoom .pan", null);
  }, [controls]);

  return { transform, ...controls };
}
