import "./panes.css";
import { createContext, type ReactNode, useContext, useEffect, useId, useState } from "react";
import { Group, Panel, Separator, usePanelRef } from "react-resizable-panels";
import { NARROW, useMedia } from "./useMedia.ts";
import { useSize } from "./useSize.ts";

const LEAST = { horizontal: 240, vertical: 90 };

interface Dividers {
  /** Where the user has put each, by its label, in percent. */
  readonly shares: Readonly<Record<string, number>>;
  readonly onMove: (shares: Dividers["shares"]) => void;
}

export const DividersContext = createContext<Dividers>({ shares: {}, onMove: () => {} });

interface SplitProps {
  /** Names the divider, and tells it from all others. */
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
  const [group, size] = useSize();
  const firstId = useId();
  const firstPanel = usePanelRef();
  const isSplit = Boolean(first && second) && !isNarrow;
  const room = orientation === "vertical" ? size.height : size.width;
  const { shares, onMove } = useContext(DividersContext);
  const isMoved = label in shares;
  const [start] = useState(shares[label] ?? share);

  useEffect(() => {
    if (isSplit && wanted && room > 0 && !isMoved) {
      firstPanel.current?.resize(Math.min(wanted, (room * share) / 100));
    }
  }, [isSplit, wanted, share, room, isMoved, firstPanel]);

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
      onLayoutChanged={(layout, { isUserInteraction }) => {
        if (isUserInteraction) {
          onMove({ ...shares, [label]: layout[firstId] ?? share });
        }
      }}
    >
      {first && (
        <Panel
          {...part}
          id={firstId}
          panelRef={firstPanel}
          defaultSize={isSplit ? `${start}%` : undefined}
        >
          {first}
        </Panel>
      )}
      {isSplit && <Separator className="divider" aria-label={label} />}
      {second && (
        <Panel {...part} defaultSize={isSplit ? `${100 - start}%` : undefined}>
          {second}
        </Panel>
      )}
    </Group>
  );
}
