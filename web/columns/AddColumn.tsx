import "./columns.css";
import { type SubmitEvent, useState } from "react";
import {
  Button,
  DialogTrigger,
  FieldError,
  Input,
  Label,
  Popover,
  Text,
  TextField,
} from "react-aria-components";
import { describeCrash } from "../core/evaluate.ts";
import type { Service } from "../core/service.ts";
import { useAnswer } from "../core/useAnswer.ts";
import { assistant } from "../core/workers.ts";
import { BitStrip } from "./BitStrip.tsx";

interface AddColumnProps {
  /** The plans that have a column already. */
  readonly shown: readonly string[];
  readonly onAdd: (plan: string) => void;
}

const listFormats = (core: Service) => core.formats();

function TypedPlan({ shown, onAdd }: AddColumnProps) {
  const [text, setText] = useState("");
  const [fault, setFault] = useState<string | null>(null);

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    const parsed = await assistant.call((core) => core.parsePlan(text.trim())).catch(describeCrash);
    if (typeof parsed === "string") {
      setFault(parsed);
    } else if (!parsed.ok) {
      setFault(parsed.diagnostics.map(({ message }) => message).join(" "));
    } else if (shown.includes(parsed.plan)) {
      setFault(`${parsed.plan} has a column already.`);
    } else {
      onAdd(parsed.plan);
    }
  }

  function edit(value: string) {
    setText(value);
    setFault(null);
  }

  return (
    <form onSubmit={submit}>
      <TextField
        className="typed-plan"
        value={text}
        onChange={edit}
        isInvalid={fault !== null}
        validationBehavior="aria"
        autoFocus
      >
        <Label>Plan</Label>
        <Input spellCheck={false} autoCapitalize="off" autoComplete="off" />
        <Button className="button primary" type="submit">
          Add
        </Button>
        <Text slot="description" className="muted">
          Any format, such as <code>e5m6</code> or <code>e4m3,bias=11</code>
        </Text>
        <div role="alert">
          <FieldError>{fault}</FieldError>
        </div>
      </TextField>
    </form>
  );
}

export function AddColumn({ shown, onAdd }: AddColumnProps) {
  const [isOpen, setOpen] = useState(false);
  const formats = useAnswer(listFormats) ?? [];
  const offered = [{ name: "declared", format: null }, ...formats].filter(
    ({ name }) => !shown.includes(name),
  );

  function add(plan: string) {
    setOpen(false);
    onAdd(plan);
  }

  return (
    <DialogTrigger isOpen={isOpen} onOpenChange={setOpen}>
      <Button className="button">+ Add column</Button>
      <Popover className="popover add-column" placement="bottom end" aria-label="Add a column">
        <TypedPlan shown={shown} onAdd={add} />
        <ul>
          {offered.map(({ name, format }) => (
            <li key={name}>
              <Button className="named-format" onPress={() => add(name)}>
                {name} {format && <BitStrip format={format} />}
              </Button>
            </li>
          ))}
        </ul>
      </Popover>
    </DialogTrigger>
  );
}
