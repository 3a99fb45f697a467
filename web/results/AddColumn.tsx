import "./columns.css";
import { useState } from "react";
import { DialogTrigger, Popover } from "react-aria-components";
import type { Bench } from "../bench/useBench.ts";
import { type Column, columnKey, REFERENCE_PLAN } from "../state/columns.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { PlanEditor } from "./PlanEditor.tsx";

type OnFiles = (files: readonly File[]) => void;

export interface AddColumnProps {
  readonly bench: Bench;
  readonly onObserved: OnFiles;
  readonly onReference: OnFiles;
}

export function AddColumn({ bench, onObserved, onReference }: AddColumnProps) {
  const { columns, dispatch } = bench;
  const [isOpen, setOpen] = useState(false);
  const taken = [REFERENCE_PLAN, ...columns.map(columnKey)];

  function add(column: Column) {
    setOpen(false);
    dispatch({ type: "setColumns", columns: [...columns, column], selected: columns.length + 1 });
  }
  function fileField(label: string, onFiles: OnFiles) {
    function take(files: FileList | null) {
      setOpen(false);
      onFiles([...(files ?? [])]);
    }
    return (
      <label className="observed-file">
        {label}
        <input type="file" multiple onChange={({ target }) => take(target.files)} />
      </label>
    );
  }

  return (
    <DialogTrigger isOpen={isOpen} onOpenChange={setOpen}>
      <SmallButton>+ Add column</SmallButton>
      <Popover className="popover plan-editor" placement="bottom end" aria-label="Add a column">
        <PlanEditor
          initial=""
          isTaken={(column) => taken.includes(columnKey(column))}
          verb="Add"
          onDone={add}
        >
          {fileField("Or outputs observed on your device", onObserved)}
          {!bench.isFormula && fileField("Or the original model, as the reference", onReference)}
        </PlanEditor>
      </Popover>
    </DialogTrigger>
  );
}
