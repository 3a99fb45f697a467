import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import type { Bench } from "../bench/useBench.ts";
import { plottedSection } from "../formulas/vectors.ts";
import { Inspector } from "../inspector/Inspector.tsx";
import { useRanking } from "../layers/useRanking.ts";
import { useSizeSearch } from "../sizes/useSizeSearch.ts";
import type { Detail } from "../state/workbench.ts";
import { Boundary } from "../ui/Boundary.tsx";
import { FillButton } from "../ui/FillButton.tsx";
import { Split } from "../ui/Split.tsx";
import { chosenView, detailViews } from "./details.tsx";

/** A lesson may have put them all away. */
export function hasDetails({ state, isHidden, shows, shown }: Bench): boolean {
  const hasPlot = shows("plot") && plottedSection(shown) !== undefined;
  const isAnyOut = hasPlot || shows("errors") || shows("range") || shows("inspector");
  return !isHidden && (isAnyOut || !state.work.study);
}

export function DetailsPanel({ bench }: { readonly bench: Bench }) {
  const { state, shows, setView, destination } = bench;
  // They are kept here, so that they outlast a look at another tab.
  const ranking = useRanking(bench, state.view.detail === "layers");
  const sizeSearch = useSizeSearch(bench);
  const views = detailViews(bench, ranking, sizeSearch);
  const chosen = chosenView(bench, views);
  if (!chosen) {
    return <Inspector bench={bench} />;
  }
  // A teacher who has put the inspector out means it to be seen.
  const isInspecting =
    shows("inspector") && (state.view.isInspecting ?? state.work.study !== undefined);
  return (
    <Tabs
      className="panel details"
      data-detail={chosen.id}
      selectedKey={chosen.id}
      onSelectionChange={(id) => setView({ detail: id as Detail })}
    >
      <div className="bar">
        <TabList className="tabs" aria-label="Details">
          {views.map(({ id, title }) => (
            <Tab key={id} id={id}>
              {title}
            </Tab>
          ))}
        </TabList>
        {shows("inspector") && (
          <button
            type="button"
            className="button small toggle"
            aria-pressed={isInspecting}
            onClick={() => setView({ isInspecting: !isInspecting, detail: chosen.id })}
          >
            Inspector
          </button>
        )}
        <FillButton key={destination?.serial} title="details" />
      </div>
      <TabPanel key={chosen.id} id={chosen.id} className="stacked">
        <Split
          label="Width of the inspector"
          orientation="horizontal"
          share={48}
          first={
            <div className="stacked detail">
              <Boundary>{chosen.content}</Boundary>
            </div>
          }
          second={
            isInspecting && (
              <Boundary>
                <Inspector bench={bench} />
              </Boundary>
            )
          }
        />
      </TabPanel>
    </Tabs>
  );
}
