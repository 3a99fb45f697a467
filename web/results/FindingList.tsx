import { Button } from "react-aria-components";
import type { Place } from "../source/marks.ts";
import type { Finding } from "./findings.ts";

interface FindingListProps {
  readonly findings: readonly Finding[];
  readonly onGoTo: (place: Place) => void;
}

export function FindingList({ findings, onGoTo }: FindingListProps) {
  if (findings.length === 0) {
    return null;
  }
  return (
    <ul className="findings" aria-label="Findings">
      {findings.map(({ plans, text, node, place }) => (
        <li key={text}>
          <p>
            <strong>{plans.join(", ")}:</strong> {text}
          </p>
          {place?.line != null && (
            <Button className="button" onPress={() => onGoTo(place)}>
              Show {node === null ? `line ${place.line}` : `node ${node}`}
            </Button>
          )}
        </li>
      ))}
    </ul>
  );
}
