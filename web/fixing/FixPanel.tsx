import "./fixing.css";
import { type FormEvent, useEffect, useRef } from "react";
import type { Fix } from "../../wasm/api/types.ts";
import { grouped } from "../../workspace/wording/counts.ts";
import { errorText } from "../../workspace/wording/figures.ts";
import { describeCost, keptNode } from "../../workspace/wording/fixes.ts";
import { nodeTitle, shortened } from "../bench/nodes.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";
import type { FixSearch } from "./useFixSearch.ts";

const NAMES_SHOWN = 12;
const MOST_TRIALS = 1_000_000;

interface FixPanelProps {
  readonly bench: Bench;
  readonly search: FixSearch;
  /** The focus would otherwise vanish with the panel. */
  readonly onLeave: () => void;
}

function progressText({ soFar: fix, request }: FixSearch): string {
  if (!fix) {
    return "Starting from the cause…";
  }
  const trials = `Trial ${grouped(fix.trials + 1)} of at most ${grouped(request.budget)}.`;
  return fix.passed
    ? `${trials} The best so far keeps ${grouped(fix.keep.length)}, for an error of ${errorText(fix.relativeError)}.`
    : `${trials} No set meets the limit yet.`;
}

function keptTitle({ nodes }: Bench, name: string): string {
  const node = keptNode(nodes, name);
  if (!node) {
    return shortened(name, 28);
  }
  const title = shortened(nodeTitle(node), 28);
  return name === node.unquantised ? `without ${title}` : title + name.slice(`${node.name}`.length);
}

function Kept({ bench, fix }: { readonly bench: Bench; readonly fix: Fix }) {
  const unlisted = fix.keep.length - NAMES_SHOWN;
  return (
    <fieldset className="chips" aria-label="Kept in float32">
      {fix.keep.slice(0, NAMES_SHOWN).map((name) => (
        <SmallButton
          key={name}
          onPress={() => bench.goTo(keptNode(bench.nodes, name)?.name ?? null)}
        >
          ◆ {keptTitle(bench, name)}
        </SmallButton>
      ))}
      {unlisted > 0 && <span className="muted">and {grouped(unlisted)} more</span>}
    </fieldset>
  );
}

function Budget({ search }: Pick<FixPanelProps, "search">) {
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    search.repeat(Number(new FormData(event.currentTarget).get("budget")));
  }
  return (
    <form className="flow fix-budget muted" onSubmit={submit}>
      <label>
        Budget in trials{" "}
        <input
          name="budget"
          type="number"
          required
          min={1}
          max={MOST_TRIALS}
          defaultValue={search.request.budget}
        />
      </label>
      <button type="submit" className="button small">
        {search.isOver ? "Search again" : "Restart"}
      </button>
    </form>
  );
}

export function FixPanel({ bench, search, onLeave }: FixPanelProps) {
  const { request, isOver, soFar: fix, failure } = search;
  const isFound = fix?.passed === true;
  const state = isOver ? (isFound ? "found" : "missed") : "searching";
  const heading = { searching: "Looking for a fix", found: "✓ A fix", missed: "! No fix" }[state];
  const outcome = failure ?? fix?.message ?? "The search was cancelled before its first trial.";

  // The search was asked for a moment ago, and the way to cancel it is here.
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!isOver) {
      panel.current?.focus();
    }
  }, [isOver]);

  function dismiss() {
    onLeave();
    search.dismiss();
  }

  return (
    <section ref={panel} className="fix" aria-label="Fix" data-state={state} tabIndex={-1}>
      <div className="flow fix-row">
        <p>
          <span role="status">
            <strong>
              {heading} for {request.title}:
            </strong>{" "}
            {isOver && outcome}
          </span>{" "}
          {isOver ? isFound && describeCost(fix).join(" ") : progressText(search)}
        </p>
        {!isOver && <progress aria-label="Search" max={request.budget} value={fix?.trials} />}
        <SmallButton onPress={isOver ? dismiss : search.stop}>
          {isOver ? "Dismiss" : isFound ? "Take the best so far" : "Cancel the search"}
        </SmallButton>
      </div>
      <div className="flow fix-row">
        {isOver && isFound && <Kept bench={bench} fix={fix} />}
        {fix?.result !== "minimal" && fix?.result !== "impossible" && <Budget search={search} />}
      </div>
    </section>
  );
}
