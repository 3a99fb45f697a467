import { useState } from "react";
import { ComboBox, Input, ListBox, ListBoxItem, Popover } from "react-aria-components";
import type { NodeName, NodeSummary } from "../../wasm/api/types.ts";
import { extentsText, nodeTitle } from "../bench/nodes.ts";

const MOST_MATCHES = 30;

/** A node of exactly that name comes first. */
function search(nodes: readonly NodeSummary[], query: string): NodeSummary[] {
  const wanted = query.trim().toLowerCase();
  const isExact = (node: NodeSummary) =>
    [String(node.name), nodeTitle(node)].some((name) => name.toLowerCase() === wanted);
  return nodes
    .filter((node) =>
      `${node.name} ${node.label ?? ""} ${nodeTitle(node)} ${node.description}`
        .toLowerCase()
        .includes(wanted),
    )
    .toSorted((left, right) => Number(isExact(right)) - Number(isExact(left)))
    .slice(0, MOST_MATCHES);
}

interface NodeSearchProps {
  readonly nodes: readonly NodeSummary[];
  readonly onFind: (name: NodeName) => void;
}

export function NodeSearch({ nodes, onFind }: NodeSearchProps) {
  const [query, setQuery] = useState("");
  const matches = query ? search(nodes, query) : [];

  function find(node: NodeSummary | undefined) {
    if (node) {
      setQuery("");
      onFind(node.name);
    }
  }

  return (
    <ComboBox
      className="node-search"
      aria-label="Find a node"
      items={matches.map((node, id) => ({ id, node }))}
      inputValue={query}
      onInputChange={setQuery}
      selectedKey={null}
      onSelectionChange={(id) => find(matches[Number(id ?? -1)])}
      allowsCustomValue
    >
      <Input
        placeholder="Find a node"
        onKeyDown={({ key, currentTarget }) => {
          if (key === "Enter" && !currentTarget.hasAttribute("aria-activedescendant")) {
            find(matches[0]);
          }
        }}
      />
      <Popover className="popover" placement="bottom start">
        <ListBox<{ id: number; node: NodeSummary }> className="menu">
          {({ node }) => (
            <ListBoxItem className="menu-item" textValue={nodeTitle(node)}>
              {nodeTitle(node)}{" "}
              <span className="muted">
                {node.kind} · {extentsText(node.shape)}
              </span>
            </ListBoxItem>
          )}
        </ListBox>
      </Popover>
    </ComboBox>
  );
}
