import { Fragment, type SubmitEvent, useId, useState } from "react";
import type { FormulaParameter } from "../../wasm/api/types.ts";
import { readNumber } from "../bench/positions.ts";
import { type Column, hasTwin } from "../state/columns.ts";
import { Button } from "../ui/buttons.tsx";

interface ColumnChoicesProps {
  readonly initial: Column;
  /** The result must differ from each of these. */
  readonly others: readonly Column[];
  readonly parameters: readonly FormulaParameter[];
  readonly outputs: readonly string[];
  readonly verb: string;
  readonly onDone: (column: Column) => void;
}

/** What sets a formula's column apart, other than its plan. */
export function ColumnChoices(props: ColumnChoicesProps) {
  const { initial, others, parameters, outputs, verb, onDone } = props;
  const id = useId();
  const [fault, setFault] = useState<string | null>(null);
  const given = new Map(Object.entries(initial.parameters ?? {}));

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    const typed = (name: string) => String(fields.get(name) ?? "").trim();
    const values = parameters
      .filter(({ name }) => typed(`=${name}`))
      .map(({ name }) => [name, readNumber(typed(`=${name}`))] as const);
    const column: Column = {
      ...initial,
      title: typed("title") || undefined,
      parameters: values.length > 0 ? Object.fromEntries(values) : undefined,
      output: typed("output") || undefined,
    };
    const [unread] = values.find(([, value]) => Number.isNaN(value)) ?? [];
    if (unread) {
      setFault(`${unread} needs a number, such as 1024 or 1e-4.`);
    } else if (hasTwin(column, others)) {
      setFault("Another column is the same. Give this one a parameter or an output of its own.");
    } else {
      onDone(column);
    }
  }

  return (
    <form onSubmit={submit} noValidate>
      <div className="settings">
        <label htmlFor={`${id}title`}>Title</label>
        <input
          id={`${id}title`}
          name="title"
          defaultValue={initial.title}
          placeholder="by its plan"
        />
        {parameters.map(({ name }) => (
          <Fragment key={name}>
            <label htmlFor={`${id}=${name}`}>
              <code>{name}</code>
            </label>
            <input
              id={`${id}=${name}`}
              name={`=${name}`}
              defaultValue={given.get(name)}
              placeholder="as the slider"
            />
          </Fragment>
        ))}
        {outputs.length > 1 && (
          <>
            <label htmlFor={`${id}output`}>Output</label>
            <select id={`${id}output`} name="output" defaultValue={initial.output ?? ""}>
              <option value="">{outputs[0]}</option>
              {[...new Set(outputs.slice(1))].map((name) => (
                <option key={name} value={name}>
                  {name}, in place of {outputs[0]}
                </option>
              ))}
            </select>
          </>
        )}
      </div>
      <p className="muted">
        A column with parameters or an output of its own is judged against float64 with the same.
      </p>
      <p role="alert" className="bad">
        {fault}
      </p>
      <Button isPrimary type="submit">
        {verb}
      </Button>
    </form>
  );
}
