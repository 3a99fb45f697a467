import { Component, type ReactNode, Suspense } from "react";

interface BoundaryProps {
  readonly children: ReactNode;
  /** Shows nothing while it waits, as suits a dialog or a button. */
  readonly isQuiet?: boolean;
}

/** Waits for a panel that loads late, and keeps its failure from blanking the whole page. */
export class Boundary extends Component<BoundaryProps> {
  override state = { hasFailed: false };

  static getDerivedStateFromError() {
    return { hasFailed: true };
  }

  override render() {
    if (this.state.hasFailed) {
      return (
        <p className="prose" role="alert">
          This panel could not be shown. Reloading the page keeps your work.
        </p>
      );
    }
    const { children, isQuiet } = this.props;
    const notice = isQuiet ? null : <p className="prose muted">Loading…</p>;
    return <Suspense fallback={notice}>{children}</Suspense>;
  }
}
