import "./panes.css";
import { type ReactNode, useEffect, useRef } from "react";
import { Group, Panel, Separator, usePanelRef } from "react-resizable-panels";
import { NARROW, useMedia } from "./useMedia.ts";

const LEAST = { horizontal: 240, vertical: 90 };

interface SplitProps {
  /** Names the divider. */
  readonly label: string;
  readonly orientation: keyof typeof LEAST;
  /** Of the first part, in percent. */
  readonly share: number;
  /** In pixels. Until the divider is moved, the first part takes this much, up to its share. */
  readonly wanted?: number;
  readonly first: ReactNode;
  readonly second: ReactNode;
}

/** Two parts with a divider that can be dragged. Either may be absent. */
export function Split({ label, orientation, share, wanted, first, second }: SplitProps) {
  const isNarrow = useMedia(NARROW);
  const group = useRef<HTMLDivElement>(null);
  const firstPanel = usePanelRef();
  const isMoved = useRef(false);
  const isSplit = Boolean(first && second) && !isNarrow;

  useEffect(() => {
    const room = group.current?.[orientation === "vertical" ? "clientHeight" : "clientWidth"];
    if (isSplit && wanted && room && !isMoved.current) {
      firstPanel.current?.resize(Math.min(wanted, (room * share) / 100));
    }
  }, [isSplit, wanted, share, orientation, firstPanel]);

  if (isNarrow) {
    return (
      <div className="unsplit">
        {first}
        {second}
      </div>
    );
  }
  const part = { className: "split-part", minSize: LEAST[orientation] };
  return (
    <Group
      className="split"
      elementRef={group}
      orientation={orientation}
      onLayoutChanged={(_, { isUserInteraction }) => {
        isMoved.current ||= isUserInteraction;
      }}
    >
      {first && (
        <Panel {...part} panelRef={firstPanel} defaultSize={isSplit ? `${share}%` : undefined}>
          {first}
        </Panel>
      )}
      {isSplit && <Separator className="divider" aria-label={label} />}
      {second && (
        <Panel {...part} defaultSize={isSplit ? `${100 - share}%` : undefined}>
          {second}
        </Panel>
      )}
    </Group>
  );
}
