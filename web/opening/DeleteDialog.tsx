import "./opening.css";
import { type SubmitEvent, useState } from "react";
import { Button } from "react-aria-components";
import { sizeText } from "../../workspace/sharing/refusal.ts";
import { counted } from "../../workspace/wording/counts.ts";
import { FIRST_EXAMPLE } from "../state/examples.ts";
import { isSpare, worksOf } from "../state/keeping.ts";
import { contentsOf } from "../state/storage/revisions.ts";
import type { Action, Work, Workbench } from "../state/workbench.ts";
import { Sheet } from "../ui/Sheet.tsx";
import { describeWork } from "./describeWork.ts";

interface DeleteDialogProps {
  readonly state: Workbench;
  readonly onAction: (action: Action) => void;
  readonly onClose: () => void;
}

function sizeOf(work: Work): number {
  return [...contentsOf(work).values()].reduce((sum, { size }) => sum + size, work.text.length);
}

export function DeleteDialog({ state, onAction, onClose }: DeleteDialogProps) {
  const works = worksOf(state).filter((work) => !isSpare(work));
  const [ids, setIds] = useState<readonly number[]>([]);
  const toggle = (id: number) =>
    setIds(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]);
  const isAll = ids.length === works.length;

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (isAll) {
      onAction({ type: "open", file: FIRST_EXAMPLE, origin: "example" });
    }
    onAction({ type: "delete", ids });
    onClose();
  }

  return (
    <Sheet title="Delete works" onClose={onClose}>
      <form onSubmit={submit}>
        <p className="muted">
          This browser keeps each work that you have edited until you delete it here. That cannot be
          undone. Files on your disk are not touched.
        </p>
        <ul className="stored-works" aria-label="Works">
          {works.map((work) => (
            <li key={work.id}>
              <label>
                <input
                  type="checkbox"
                  checked={ids.includes(work.id)}
                  onChange={() => toggle(work.id)}
                />
                <span>
                  <strong>{work.name}</strong> {work === state.work && "(open)"}
                  <br />
                  <span className="muted">{describeWork(work)}</span>
                </span>
                <span className="muted">{sizeText(sizeOf(work))}</span>
              </label>
            </li>
          ))}
        </ul>
        <div className="sheet-row">
          <Button className="button primary" type="submit" isDisabled={ids.length === 0}>
            Delete {counted(ids.length, "work")}
          </Button>
          <Button className="button" onPress={() => setIds(isAll ? [] : works.map(({ id }) => id))}>
            {isAll ? "Select none" : "Select all"}
          </Button>
        </div>
      </form>
    </Sheet>
  );
}
