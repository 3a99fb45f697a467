// A paste outside any field is often a slip of the hand, so it acts only if it is plainly meant.

import { isFetchable, isWebAddress, routeInText } from "../../workspace/sharing/addresses.ts";
import type { Column } from "../state/columns.ts";
import type { Action, Work } from "../state/workbench.ts";
import type { Advisor } from "./advisor.ts";
import { readDropped } from "./readDropped.ts";
import { type Opening, refusal } from "./readFiles.ts";

const NAME = "pasted text";

/** What was pasted outside any field. */
export function pasted({ target, clipboardData }: ClipboardEvent): { files: File[]; text: string } {
  const isInField = target instanceof Element && target.closest("input, textarea, .cm-editor");
  return clipboardData && !isInField
    ? { files: [...clipboardData.files], text: clipboardData.getData("text/plain") }
    : { files: [], text: "" };
}

/** Null for a model, a link, a lesson or a plan. */
async function doubtAbout(text: string, actions: readonly Action[], core: Advisor) {
  const has = (wanted: Action["type"]) => actions.some(({ type }) => type === wanted);
  if (has("attach")) {
    return { text: "The pasted text holds numbers, and no model.", title: "Use it as inputs" };
  }
  if (has("observe")) {
    return { text: "The pasted text holds numbers, and no model.", title: "Use it as outputs" };
  }
  return has("open") && !(await core.isModel(text))
    ? { text: "The pasted text is not a model, so nothing has changed.", title: "Open it anyway" }
    : null;
}

/** `columns` are those of the work that is `open`, with its defaults filled in. */
export async function readPasted(
  text: string,
  open: Work,
  columns: readonly Column[],
  core: Advisor,
): Promise<Opening> {
  const address = text.trim();
  if (/^\S+$/.test(address) && isWebAddress(address) && !routeInText(address)) {
    return isFetchable(address)
      ? { actions: [], complaints: [], address }
      : refusal(
          "A pasted address is opened only if it begins with https://, and holds no password.",
        );
  }
  const opening = await readDropped([new File([text], NAME)], open, columns, core);
  const actions = opening.actions.map((action) =>
    action.type === "open" ? { ...action, origin: "paste" as const } : action,
  );
  const doubt = await doubtAbout(text, actions, core);
  if (!doubt) {
    return { ...opening, actions };
  }
  const question = { text: doubt.text, answers: [{ title: doubt.title, actions }] };
  return { ...opening, actions: [], question };
}
