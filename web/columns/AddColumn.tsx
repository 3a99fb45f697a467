import "./columns.css";
import { useState } from "react";
import { Button, DialogTrigger, Popover } from "react-aria-components";
import type { Bench } from "../app/useBench.ts";
import { type Column, columnKey, REFERENCE_PLAN } from "../state/columns.ts";
import { PlanEditor } from "./PlanEditor.tsx";

interface AddColumnProps {
  readonly bench: Bench;
  readonly onObserved: (files: readonly File[]) => void;
}

export function AddColumn({ bench, onObserved }: AddColumnProps) {
  const { columns, dispatch } = bench;
  const [isOpen, setOpen] = useState(false);
  const taken = [REFERENCE_PLAN, ...columns.map(columnKey)];

  function add(column: Column) {
    setOpen(false);
    dispatch({ type: "setColumns", columns: [...columns, column], selected: columns.length + 1 });
  }
  function observe(files: FileList | null) {
    setOpen(false);
    onObserved([...(files ?? [])]);
  }

  return (
    <DialogTrigger isOpen={isOpen} onOpenChange={setOpen}>
      <Button className="button small">+ Add column</Button>
      <Popover className="popover plan-editor" placement="bottom end" aria-label="Add a column">
        <PlanEditor
          initial=""
          isTaken={(column) => taken.includes(columnKey(column))}
          verb="Add"
          onDone={add}
        >
          <label className="observed-file">
            Or outputs observed on your device
            <input type="file" multiple onChange={({ target }) => observe(target.files)} />
          </label>
        </PlanEditor>
      </Popover>
    </DialogTrigger>
  );
}
