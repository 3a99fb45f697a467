import { counted } from "../../workspace/wording/counts.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";

/** Shows how long work is going, and asks before work that would take minutes. */
export function ActivityBar({ bench }: { readonly bench: Bench }) {
  const { evaluation, views, done, timeLeft, isCancelled, cancel, proceed } = bench;
  const activity = evaluation?.activity;
  const offer = (text: string, verb: string) => (
    <div className="row activity notice">
      <span role="status">{text}</span>
      <SmallButton isPrimary onPress={proceed}>
        {verb}
      </SmallButton>
    </div>
  );

  if (isCancelled) {
    return offer("Cancelled. The columns that had finished are kept.", "Resume");
  }
  if (!activity || activity.stage === "finished") {
    const hasCrashed = views.some(({ failure }) => failure[0]?.code === "crash");
    return hasCrashed && offer("A column could not be run.", "Try again");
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
