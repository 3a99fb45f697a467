import { counted } from "../../workspace/wording/counts.ts";
import type { Bench } from "../bench/useBench.ts";
import { unmeasuredKeys } from "../bench/useNodes.ts";
import { SmallButton } from "../ui/buttons.tsx";

/** Shows how long work is going, and asks before work that would take minutes. */
export function ActivityBar({ bench }: { readonly bench: Bench }) {
  const { evaluation, views, done, timeLeft, isCancelled, cancel, proceed } = bench;
  const activity = evaluation?.activity;
  const offer = (text: string, verb: string, onPress = proceed) => (
    <div className="row activity notice">
      <span role="status">{text}</span>
      <SmallButton isPrimary onPress={onPress}>
        {verb}
      </SmallButton>
    </div>
  );

  if (isCancelled) {
    return offer("Cancelled. The columns that had finished are kept.", "Resume");
  }
  if (!activity || activity.stage === "finished") {
    const hasCrashed = views.some(({ failure }) => failure[0]?.code === "crash");
    if (hasCrashed) {
      return offer("A column could not be run.", "Try again");
    }
    const keys = unmeasuredKeys(bench, views);
    const text = "Nodes are measured in the columns that fail, and in any that you select.";
    return keys.length > 0 && offer(text, "Measure all", () => bench.watch(keys));
  }
  if (activity.stage === "asking") {
    const minutes = counted(Math.round(activity.seconds / 60), "minute");
    const advice = "Fewer columns or a smaller batch would be quicker.";
    return offer(`By its size, this model may take about ${minutes}. ${advice}`, "Run it");
  }
  const keys = "keys" in activity ? activity.keys : [];
  const title = views
    .filter(({ runKey }) => runKey !== null && keys.includes(runKey))
    .map((view) => view.title)
    .join(", ");
  const text = {
    run: `Running ${title}…`,
    cause: `Finding the cause in ${title}…`,
    nodes: `Measuring the nodes of ${title}…`,
    observed: "Comparing the observed outputs…",
  }[activity.stage];
  return (
    <div className="row activity">
      <span role="status">{text}</span>
      <progress aria-label="Progress" value={done} />
      {timeLeft && <span className="muted">{timeLeft}</span>}
      <SmallButton onPress={cancel}>Cancel</SmallButton>
    </div>
  );
}
