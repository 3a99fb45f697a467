import { type ComponentType, lazy } from "react";
import { Boundary } from "./Boundary.tsx";

type Loader<Props> = () => Promise<ComponentType<Props>>;

/** A component that is downloaded when it is first drawn. */
export function onDemand<Props extends object>(load: Loader<Props>, { isQuiet = false } = {}) {
  const Loaded = lazy(async () => ({ default: await load() }));
  return (props: Props) => (
    <Boundary isQuiet={isQuiet}>
      <Loaded {...props} />
    </Boundary>
  );
}

export function quietOnDemand<Props extends object>(load: Loader<Props>) {
  return onDemand(load, { isQuiet: true });
}
