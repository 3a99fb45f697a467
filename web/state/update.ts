// What each action does to the workbench.
import type { Lesson } from "../../workspace/lessons/schema.ts";
import { hasTaskLimit, unlessEmpty } from "../../workspace/wording/measures.ts";
import { withoutRepeats } from "./columns.ts";
import { withoutOutdated } from "./defaults.ts";
import { withFilesReplaced } from "./files.ts";
import { adopting, inheriting, withDefaults } from "./inheriting.ts";
import { isSpare, worksOf } from "./keeping.ts";
import { atStep, followChange, followPanels, hasStrayed, putAwayBy, withOwnFix } from "./study.ts";
import {
  type Action,
  type Attachment,
  FRESH_VIEW,
  isOfReference,
  isWritten,
  type Loaded,
  lessonStart,
  NO_SELECTION,
  newWork,
  type Opened,
  type Selection,
  type Work,
  type Workbench,
} from "./workbench.ts";

function isCopy(older: Work, work: Loaded["work"]): boolean {
  const choicesOf = (any: Loaded["work"]) =>
    JSON.stringify({
      ...any,
      id: undefined,
      text: undefined,
      opened: undefined,
      inheritsFrom: undefined,
      offeredLimits: hasTaskLimit(any.offeredLimits) ? any.offeredLimits : undefined,
    });
  return older.text === work.text && choicesOf(older) === choicesOf(work);
}

function changeWork(state: Workbench, change: Partial<Work>): Workbench {
  return { ...state, work: followChange({ ...state.work, ...change, edited: true }) };
}

function dropsWithout({ drops }: Work, isGone: (file: Attachment) => boolean): Work["drops"] {
  return drops.map((files) => files.filter((file) => !isGone(file))).filter(({ length }) => length);
}

function switchTo(state: Workbench, work: Work): Workbench {
  const recent = [state.work, ...state.recent].filter(({ id }) => id !== work.id);
  // What a lesson has put away comes back with the next work.
  const usual = state.work.study ? [] : state.view.putAway;
  const putAway = work.study ? putAwayBy(work.study.lesson) : usual;
  const formerTab = isWritten(state.work) ? "graph" : state.view.tab;
  return {
    ...state,
    work,
    recent,
    selection: NO_SELECTION,
    view: {
      ...state.view,
      ...FRESH_VIEW,
      putAway,
      tab: isWritten(work) ? "source" : formerTab,
    },
    showsIndex: false,
  };
}

/** An unedited copy makes way, and hands on its id, by which the browser's history knows it. */
function load(state: Workbench, { work, selection, view }: Loaded): Workbench {
  const copy = worksOf(state).find((older) => !older.edited && isCopy(older, work));
  const opened = switchTo(state, { ...work, id: copy?.id ?? state.nextId });
  return {
    ...opened,
    nextId: state.nextId + 1,
    selection: { ...opened.selection, ...selection },
    view: { ...opened.view, ...view },
  };
}

function together(state: Workbench, actions: readonly Action[], opened?: Opened): Workbench {
  const after = actions.reduce(update, state);
  const isNew = after.nextId !== state.nextId;
  return isNew ? { ...after, work: { ...after.work, edited: false, opened } } : after;
}

function resumeLesson(state: Workbench, name: string, lesson: Lesson): Workbench {
  const begun = worksOf(state).find(
    ({ origin, study }) => origin === "lesson" && study?.name === name,
  );
  return begun ? switchTo(state, begun) : load(state, lessonStart(name, lesson));
}

function rename(state: Workbench, id: number, title: string): Workbench {
  const named = (work: Work) => (work.id === id ? { ...work, title: title || undefined } : work);
  return { ...state, work: named(state.work), recent: state.recent.map(named) };
}

function settleInherited(state: Workbench, isKept: boolean): Workbench {
  const work = { ...state.work, inheritsFrom: undefined, offeredLimits: undefined };
  return isKept
    ? { ...state, work }
    : select({ ...state, work: withDefaults(work) }, { column: null });
}

function deleteWorks(state: Workbench, ids: readonly number[]): Workbench {
  const stays = ({ id }: Work) => !ids.includes(id);
  const successor = state.recent.find((work) => stays(work) && !isSpare(work));
  const moved = !stays(state.work) && successor ? switchTo(state, successor) : state;
  return { ...moved, recent: moved.recent.filter(stays) };
}

/** A learner's own changes are set aside as a work of their own, unless the step is to undo them. */
function goToStep(state: Workbench, step: number, study = state.work.study): Workbench {
  const { work, recent, nextId } = state;
  if (!study) {
    return state;
  }
  const isSameStep = step === work.study?.step;
  const isUndoing = isSameStep && study === work.study;
  const edited = work.edited || step > 0 || study.lesson !== work.study?.lesson;
  const moved = {
    ...state,
    work: { ...atStep(work, study, step), edited },
    selection: isSameStep ? state.selection : NO_SELECTION,
  };
  return hasStrayed(work) && !isUndoing
    ? { ...moved, recent: [{ ...work, id: nextId }, ...recent], nextId: nextId + 1 }
    : moved;
}

function select(state: Workbench, change: Partial<Selection>): Workbench {
  const { node, output } = { ...state.selection, ...change };
  const isSameTensor = node === state.selection.node && output === state.selection.output;
  const element = isSameTensor ? state.selection.element : 0;
  return { ...state, selection: { ...state.selection, element, ...change } };
}

export function update(state: Workbench, action: Action): Workbench {
  switch (action.type) {
    case "open":
      return load(state, { work: inheriting(newWork(0, action.file, action.origin), state.work) });
    case "load":
      return load(state, action);
    case "together":
      return together(state, action.actions, action.opened);
    case "delete":
      return deleteWorks(state, action.ids);
    case "openLesson":
      return load(state, lessonStart(action.name, action.lesson));
    case "resumeLesson":
      return resumeLesson(state, action.name, action.lesson);
    case "acceptFix":
      return { ...state, work: withOwnFix(state.work) };
    case "rename":
      return rename(state, action.id, action.title);
    case "settleInherited":
      return settleInherited(state, action.isKept);
    case "adoptLimits":
      return { ...state, work: adopting(state.work, action.limits) };
    case "showIndex":
      return { ...state, showsIndex: action.isShown };
    case "reveal": {
      const { work } = state;
      const study = work.study && {
        ...work.study,
        prediction: action.prediction,
        isRevealed: true,
      };
      const edited = work.edited || action.prediction !== null;
      return { ...state, work: { ...work, study, edited } };
    }
    case "goToStep":
      return goToStep(state, action.step, action.study);
    case "setParameters":
      return changeWork(state, { parameters: action.parameters });
    case "reopen": {
      const work = state.recent.find(({ id }) => id === action.id);
      return work ? switchTo(state, work) : state;
    }
    case "edit": {
      const { text, parameters } = state.work;
      const current = parameters && { parameters: withoutOutdated(parameters, text, action.text) };
      return changeWork(state, { text: action.text, ...current });
    }
    case "attach": {
      const names = action.files.map(({ name }) => name);
      // A reference replaces the last one whole, and its files may have the names of the model's.
      const isReference = action.files.some(isOfReference);
      const earlier = dropsWithout(state.work, (file) =>
        isOfReference(file) ? isReference : !isReference && names.includes(file.name),
      );
      return changeWork(state, { drops: [...earlier, action.files] });
    }
    case "setMedia": {
      const { media, files } = action;
      const earlier = dropsWithout(
        state.work,
        ({ id }) => state.work.media?.made?.ids.includes(id) === true,
      );
      return changeWork(state, { media, drops: files.length > 0 ? [...earlier, files] : earlier });
    }
    case "detach":
      return changeWork(state, {
        drops: dropsWithout(state.work, ({ id }) => action.ids.includes(id)),
      });
    case "replaceFiles":
      return { ...state, work: withFilesReplaced(state.work, action.files) };
    case "observe":
      return changeWork(state, { observed: action.files });
    case "setDimension": {
      const { [action.name]: _, ...others } = state.work.dimensions;
      const dimensions = action.size === null ? others : { ...others, [action.name]: action.size };
      return changeWork(state, { dimensions });
    }
    case "setRecipe":
      return changeWork(state, { recipe: action.recipe });
    case "setScale":
      return changeWork(state, { scale: action.scale });
    case "setLimit":
      return changeWork(state, { limit: action.limit });
    case "setMeasures":
      return changeWork(state, { measures: unlessEmpty(action.measures) });
    case "reseed":
      return changeWork(state, { seed: state.work.seed + 1 });
    case "setColumns": {
      const columns = action.columns && withoutRepeats(action.columns);
      return select(changeWork(state, { columns }), { column: action.selected });
    }
    case "select":
      return select(state, action.selection);
    case "view": {
      const work = followPanels(state.work, action.view.putAway);
      return { ...state, work, view: { ...state.view, ...action.view } };
    }
  }
}
