import { Button, Input, Label, NumberField } from "react-aria-components";
import type { Bench } from "../bench/useBench.ts";
import { ChoiceMenu } from "../ui/ChoiceMenu.tsx";

const DISTRIBUTIONS = [
  {
    kind: "",
    title: "Suited to the model",
    detail: "Weights are scaled, and roots get positives.",
  },
  { kind: "normal", title: "Normal", detail: "Mean 0, with the spread as its deviation." },
  { kind: "uniform", title: "Uniform", detail: "Between 0 and the spread." },
  { kind: "ones", title: "Ones", detail: "Every element is the spread." },
  { kind: "ramp", title: "Ramp", detail: "0, 1, 2 and so on, times the spread." },
] as const;

/** How float inputs are made up. */
export function Generation({ bench }: { readonly bench: Bench }) {
  const { state, dispatch } = bench;
  const [chosen = "", scale = "1"] = state.work.recipe?.split(":") ?? [];
  const choose = (kind: string, factor: string | number) =>
    dispatch({ type: "setRecipe", recipe: kind ? `${kind}:${factor}` : null });
  const choices = DISTRIBUTIONS.map(({ kind, title, detail }) => ({
    key: title,
    title,
    detail,
    onChoose: () => choose(kind, scale),
  }));
  const label = DISTRIBUTIONS.find(({ kind }) => kind === chosen)?.title ?? chosen;
  return (
    <fieldset className="fields">
      <legend>Random values</legend>
      <ChoiceMenu label={label} choices={choices} />
      {chosen && (
        <NumberField
          value={Number(scale)}
          formatOptions={{ maximumSignificantDigits: 17 }}
          onChange={(factor) => choose(chosen, Number.isNaN(factor) ? 1 : factor)}
        >
          <Label>Spread</Label>
          <Input />
        </NumberField>
      )}
      <Button className="button" onPress={() => dispatch({ type: "reseed" })}>
        Draw again
      </Button>
    </fieldset>
  );
}
