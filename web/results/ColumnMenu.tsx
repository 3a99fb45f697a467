import "./columns.css";
import { useRef, useState } from "react";
import { Popover } from "react-aria-components";
import type { ColumnView } from "../bench/columnViews.ts";
import type { Bench } from "../bench/useBench.ts";
import { type Column, columnOf, hasTwin, withPlan } from "../state/columns.ts";
import { referenceFiles } from "../state/workbench.ts";
import { type Choice, ChoiceMenu } from "../ui/ChoiceMenu.tsx";
import { Calibration } from "./Calibration.tsx";
import { ColumnChoices } from "./ColumnChoices.tsx";
import { PlanEditor } from "./PlanEditor.tsx";

interface ColumnMenuProps {
  readonly bench: Bench;
  readonly view: ColumnView;
}

/** The plan, the column's other choices, those of a copy, or a copy with fixed scales. */
type Editing = "plan" | "choices" | "copy" | "scales";

function choicesFor(
  { bench, view }: ColumnMenuProps,
  onEdit: (editing: Editing) => void,
  onLeave: () => void,
): Choice[] {
  const { columns, dispatch } = bench;
  const index = view.place - 1;
  const column = columns[index];
  const set = (changed: readonly Column[], selected: number | null) =>
    dispatch({ type: "setColumns", columns: changed, selected });
  const choice = (title: string, onChoose: () => void) => ({ key: title, title, onChoose });
  const remove = (act: () => void) =>
    choice("Remove", () => {
      act();
      onLeave();
    });

  if (view.kind === "reference") {
    const ids = referenceFiles(bench.state.work).map(({ id }) => id);
    const detach = () => dispatch({ type: "detach", ids });
    return ids.length > 0 ? [choice("Measure against this file itself", detach)] : [];
  }
  if (!column) {
    const isDropped = bench.state.work.observed.length > 0;
    return isDropped ? [remove(() => dispatch({ type: "observe", files: [] }))] : [];
  }
  const { parameters = [], outputs = [] } = bench.report ?? {};
  const canVary = bench.isFormula && (parameters.length > 0 || outputs.length > 1);
  const others = columns.toSpliced(index, 1);
  const move = (to: number) => () => set(others.toSpliced(to, 0, column), to + 1);
  const united = { ...column, ...columnOf(column.plan), ranges: undefined };
  const reunite = () => set(columns.with(index, united), null);
  return [
    choice("Select", () => bench.select({ column: view.place })),
    { ...choice("Change the plan…", () => onEdit("plan")), detail: column.plan },
    ...(bench.isFormula ? [choice("Title, parameters and output…", () => onEdit("choices"))] : []),
    ...(canVary ? [choice("Add a variation…", () => onEdit("copy"))] : []),
    ...(view.canBeCalibrated && view.subject
      ? [choice("Fix its scales from these inputs…", () => onEdit("scales"))]
      : []),
    ...(hasTwin(united, columns)
      ? []
      : [choice("Give every node the column's precision", reunite)]),
    ...(index > 0 ? [choice("Move left", move(index - 1))] : []),
    ...(index < others.length ? [choice("Move right", move(index + 1))] : []),
    remove(() => set(others, null)),
  ];
}

/** A column's title, which opens all that can be done with it. */
export function ColumnMenu(props: ColumnMenuProps) {
  const { bench, view } = props;
  const { columns } = bench;
  const cell = useRef<HTMLDivElement>(null);
  const [editing, setEditing] = useState<Editing | null>(null);
  // The focus would otherwise vanish with the column.
  const leave = () =>
    cell.current?.closest<HTMLElement>('[tabindex="0"]')?.focus({ preventScroll: true });
  const choices = bench.isHidden ? [] : choicesFor(props, setEditing, leave);
  const column = columns[view.place - 1];
  const others = columns.toSpliced(view.place - 1, 1);

  function put(changed: Column) {
    const isCopy = editing === "copy" || editing === "scales";
    const place = isCopy ? view.place + 1 : view.place;
    const replaced = isCopy ? 0 : 1;
    setEditing(null);
    bench.dispatch({
      type: "setColumns",
      columns: columns.toSpliced(place - 1, replaced, changed),
      selected: place,
    });
  }

  return (
    <div ref={cell} className="column-name">
      {choices.length > 0 ? <ChoiceMenu label={view.title} choices={choices} /> : view.title}
      {column && (
        <Popover
          className="popover plan-editor"
          aria-label={`Change ${view.title}`}
          triggerRef={cell}
          isOpen={editing !== null}
          onOpenChange={() => setEditing(null)}
        >
          {editing === "scales" && view.subject && (
            <Calibration subject={view.subject} column={column} others={columns} onDone={put} />
          )}
          {editing === "plan" && (
            <PlanEditor
              initial={column.plan}
              isTaken={(plan) => hasTwin(withPlan(column, plan), others)}
              verb="Change"
              onDone={(plan) => put(withPlan(column, plan))}
            />
          )}
          {(editing === "choices" || editing === "copy") && (
            <ColumnChoices
              initial={editing === "copy" ? { ...column, title: undefined } : column}
              others={editing === "copy" ? columns : others}
              parameters={bench.report?.parameters ?? []}
              outputs={bench.report?.outputNames ?? []}
              verb={editing === "copy" ? "Add" : "Change"}
              onDone={put}
            />
          )}
        </Popover>
      )}
    </div>
  );
}
