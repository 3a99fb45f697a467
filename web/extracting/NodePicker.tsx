import type { NodeName, NodeSummary } from "../../wasm/api/types.ts";
import { grouped } from "../../workspace/wording/counts.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import { scopesOf } from "../bench/modules.ts";
import { nodeTitle, shortened } from "../bench/nodes.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";

const CHIPS_SHOWN = 24;

interface NodePickerProps {
  readonly bench: Bench;
  readonly view: ColumnView;
  /** It stays among the chosen. */
  readonly first: NodeSummary;
  readonly chosen: readonly NodeName[];
  readonly onChange: (chosen: readonly NodeName[]) => void;
}

/** Grows a selection from one node, by a neighbour or a scope at a time. */
export function NodePicker({ bench, view, first, chosen, onChange }: NodePickerProps) {
  const nodes = [...bench.nodes.values()].filter(({ name }) => view.statistics.has(name));
  const members = new Set(chosen);
  const inside = nodes.filter(({ name }) => members.has(name));
  const operands = new Set(inside.flatMap(({ parents }) => parents));
  const neighbours = nodes.filter(
    ({ name, parents }) =>
      !members.has(name) && (operands.has(name) || parents.some((parent) => members.has(parent))),
  );

  const chip = (key: string, label: string, onPress: () => void, isDisabled = false) => (
    <SmallButton key={key} onPress={onPress} isDisabled={isDisabled}>
      {label}
    </SmallButton>
  );
  const title = (node: NodeSummary) => shortened(nodeTitle(node), 28);
  const add = (added: readonly NodeSummary[]) =>
    onChange([...new Set([...chosen, ...added.map(({ name }) => name)])]);
  const remove = ({ name }: NodeSummary) => onChange(chosen.filter((other) => other !== name));
  const addScope = (scope: string) => add(nodes.filter((node) => scopesOf(node).includes(scope)));

  return (
    <>
      <fieldset className="chips">
        <legend className="muted">Chosen</legend>
        {inside
          .slice(0, CHIPS_SHOWN)
          .map((node) =>
            chip(`${node.name}`, `− ${title(node)}`, () => remove(node), node.name === first.name),
          )}
        {inside.length > CHIPS_SHOWN && (
          <span className="muted">and {grouped(inside.length - CHIPS_SHOWN)} more</span>
        )}
      </fieldset>
      <fieldset className="chips">
        <legend className="muted">Add a neighbour or a scope</legend>
        {neighbours
          .slice(0, CHIPS_SHOWN)
          .map((node) => chip(`node ${node.name}`, `+ ${title(node)}`, () => add([node])))}
        {scopesOf(first).map((scope) =>
          chip(`scope ${scope}`, `+ All of ${scope}`, () => addScope(scope)),
        )}
      </fieldset>
    </>
  );
}
