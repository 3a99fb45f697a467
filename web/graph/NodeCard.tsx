import type { ReactNode } from "react";
import { Button } from "react-aria-components";
import type { NodeSummary } from "../../wasm/api/types.ts";
import { errorText } from "../../workspace/wording/figures.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import { leafOf } from "../bench/modules.ts";
import { extentsText, nodeTitle, shortened } from "../bench/nodes.ts";
import { canBeKept } from "../bench/targets.ts";
import type { Bench } from "../bench/useBench.ts";
import { columnKey, nodePlan, withNodePlan } from "../state/columns.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { servantsOf } from "./boxes.ts";
import { isWeight, typeText } from "./labels.ts";

const MOST_CONSTANTS = 4;

const PRECISIONS = [
  { choice: null, title: "As the column" },
  { choice: "keep", title: "float32" },
  { choice: "bfloat16,compute=float32", title: "bfloat16" },
  { choice: "float16,compute=float32", title: "float16" },
  { choice: "float64", title: "float64" },
];

export interface NodeCardProps {
  readonly bench: Bench;
  readonly node: NodeSummary;
  /** The innermost scope around it that can be folded. */
  readonly scope: string | undefined;
  /** The button that cuts the node out. */
  readonly extract: (view: ColumnView, node: NodeSummary) => ReactNode;
  readonly onFold: (scope: string) => void;
}

function Precision({ bench, node }: Pick<NodeCardProps, "bench" | "node">) {
  const { active, columns, dispatch } = bench;
  const index = (active?.place ?? 0) - 1;
  const column = columns[index];
  const name = String(node.name);
  if (!column || !active) {
    return null;
  }
  // A node that has a precision of its own can always be given the column's again.
  if (
    active.comparison &&
    nodePlan(column, name) === null &&
    !canBeKept(active, bench, node.name)
  ) {
    return null;
  }
  const choose = (choice: string | null) => {
    const changed = withNodePlan(column, name, choice);
    // Two columns cannot be alike, so where one has these precisions already, that is shown.
    const twin = columns.map(columnKey).indexOf(columnKey(changed));
    if (twin >= 0) {
      bench.select({ column: twin + 1 });
    } else {
      dispatch({ type: "setColumns", columns: columns.with(index, changed), selected: index + 1 });
    }
  };
  return (
    <fieldset className="chips">
      <legend className="muted">Its precision in {active?.title}</legend>
      {PRECISIONS.map(({ choice, title }) => (
        <button
          key={title}
          type="button"
          className="button small"
          aria-pressed={nodePlan(column, name) === choice}
          onClick={() => choose(choice)}
        >
          {title}
        </button>
      ))}
    </fieldset>
  );
}

/** The graph draws weights inside their node, so this is the way to them. */
function Weights({ bench, node }: Pick<NodeCardProps, "bench" | "node">) {
  const servants = servantsOf([node], bench.nodes, (name) => bench.modules.servants.has(name));
  const isNumber = ({ parents, typeName }: NodeSummary) =>
    parents.length === 0 && typeName?.includes("float");
  const listed = servants.filter((each) => isWeight(each) || isNumber(each));
  return (
    listed.length > 0 && (
      <fieldset className="chips" aria-label="Its weights and constants">
        {listed.slice(0, MOST_CONSTANTS).map((weight) => (
          <SmallButton key={weight.name} onPress={() => bench.goTo(weight.name)}>
            {shortened(weight.label ?? String(weight.name), 24)}{" "}
            <span className="muted">{typeText(weight)}</span>
          </SmallButton>
        ))}
      </fieldset>
    )
  );
}

export function NodeCard({ bench, node, scope, extract, onFold }: NodeCardProps) {
  const { active, report } = bench;
  const statistics = active?.statistics.get(node.name);
  const problems = report?.diagnostics.filter(
    (diagnostic) => diagnostic.node === node.name && diagnostic.severity !== "note",
  );
  const facts = [
    typeof node.name === "number" ? `node ${node.name}` : node.label,
    typeof node.name === "string" && node.name !== nodeTitle(node) && node.name,
    node.description,
    `${node.typeName ?? ""} ${extentsText(node.shape)}`,
    statistics && `made ${errorText(statistics.errorMade)}, has ${errorText(statistics.error)}`,
  ];

  function showSource() {
    bench.goTo(node.name, problems?.[0] ?? node);
    bench.setView({ tab: "source" });
  }

  return (
    <section className="node-card" aria-label="Selected node">
      <div className="row node-card-heading">
        <h2>{nodeTitle(node)}</h2>
        <Button
          className="icon-button"
          aria-label="Deselect"
          onPress={() => bench.select({ node: null })}
        >
          ×
        </Button>
      </div>
      <p className="muted">{facts.filter(Boolean).join(" · ")}</p>
      {node.code && (
        <p>
          <code>{node.code}</code>
        </p>
      )}
      {problems?.slice(0, 1).map(({ code, message }) => (
        <p key={code} className="bad">
          ✕ {message}
        </p>
      ))}
      <Weights bench={bench} node={node} />
      {report?.prepared && <Precision bench={bench} node={node} />}
      <div className="chips">
        {!bench.isFormula && (
          <SmallButton onPress={() => bench.setView({ detail: "values" })}>Its values</SmallButton>
        )}
        <SmallButton onPress={showSource}>Show in source</SmallButton>
        {active && statistics && !bench.state.work.study && extract(active, node)}
        {scope !== undefined && (
          <SmallButton onPress={() => onFold(scope)}>Fold {leafOf(scope)}</SmallButton>
        )}
      </div>
    </section>
  );
}
