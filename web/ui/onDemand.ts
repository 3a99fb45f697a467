import { type ComponentType, lazy } from "react";

/** A component that is downloaded when it is first drawn. It must stand in a `Boundary`. */
export function onDemand<Props>(load: () => Promise<ComponentType<Props>>) {
  return lazy(async () => ({ default: await load() }));
}
