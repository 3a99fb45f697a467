import "./opening.css";
import { useState } from "react";
import { Button } from "react-aria-components";
import { sizeText } from "../../workspace/sharing/refusal.ts";
import { counted } from "../../workspace/wording/counts.ts";
import { FIRST_EXAMPLE } from "../state/examples.ts";
import { isSpare, worksOf } from "../state/keeping.ts";
import { contentsOf } from "../state/storage/revisions.ts";
import type { Action, Work, Workbench } from "../state/workbench.ts";
import { workTitle } from "../state/workbench.ts";
import { Sheet } from "../ui/Sheet.tsx";
import { describeWork } from "./describeWork.ts";

const LONGEST_TITLE = 200;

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

  function deleteChosen() {
    if (isAll) {
      onAction({ type: "open", file: FIRST_EXAMPLE, origin: "example" });
    }
    onAction({ type: "delete", ids });
    onClose();
  }

  return (
    <Sheet title="Rename or delete works" onClose={onClose}>
      <p className="muted">
        This browser keeps each work that you have edited or renamed until you delete it here. That
        cannot be undone. Files on your disk are not touched.
      </p>
      <ul className="stored-works" aria-label="Works">
        {works.map((work) => (
          <li key={work.id}>
            <input
              type="checkbox"
              aria-label={`Select ${workTitle(work)}`}
              checked={ids.includes(work.id)}
              onChange={() => toggle(work.id)}
            />
            <div>
              <input
                aria-label={`Name of ${work.name}`}
                defaultValue={workTitle(work)}
                placeholder={work.name}
                maxLength={LONGEST_TITLE}
                onChange={({ target }) =>
                  onAction({ type: "rename", id: work.id, title: target.value.trim() })
                }
              />
              <span className="muted">
                {work === state.work && "open · "}
                {describeWork(work)}
              </span>
            </div>
            <span className="muted">{sizeText(sizeOf(work))}</span>
          </li>
        ))}
      </ul>
      <div className="sheet-row">
        <Button className="button primary" onPress={deleteChosen} isDisabled={ids.length === 0}>
          Delete {counted(ids.length, "work")}
        </Button>
        <Button className="button" onPress={() => setIds(isAll ? [] : works.map(({ id }) => id))}>
          {isAll ? "Select none" : "Select all"}
        </Button>
      </div>
    </Sheet>
  );
}
