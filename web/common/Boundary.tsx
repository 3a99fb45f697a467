import { Component, type ReactNode, Suspense } from "react";

/** Waits for a panel that loads late, and keeps its failure from blanking the whole page. */
export class Boundary extends Component<{ readonly children: ReactNode }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError() {
    return { hasFailed: true };
  }

  override render() {
    return this.state.hasFailed ? (
      <p className="prose" role="alert">
        This panel could not be shown. Reloading the page keeps your work.
      </p>
    ) : (
      <Suspense fallback={<p className="prose muted">Loading…</p>}>{this.props.children}</Suspense>
    );
  }
}
