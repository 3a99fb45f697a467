import "./opening.css";
import { Button } from "react-aria-components";

interface ComplaintsProps {
  readonly complaints: readonly string[];
  readonly onDismiss: () => void;
}

/** Says which files were left unopened. */
export function Complaints({ complaints, onDismiss }: ComplaintsProps) {
  if (complaints.length === 0) {
    return null;
  }
  return (
    <div className="complaints" role="alert">
      <p>{complaints.join(" ")}</p>
      <Button className="button" onPress={onDismiss}>
        Dismiss
      </Button>
    </div>
  );
}
