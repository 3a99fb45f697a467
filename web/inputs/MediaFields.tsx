import "./media.css";
import { type FormEvent, useId } from "react";
import { Button } from "react-aria-components";
import type { Diagnostic } from "../../wasm/api/types.ts";
import {
  PICTURE_SETTINGS,
  type PictureChoices,
  type PictureSetting,
} from "../../workspace/media/picture-choices.ts";
import { grouped } from "../../workspace/wording/counts.ts";
import type { Media } from "../state/workbench.ts";

const NAMES_SHOWN = 3;
const OFFERS: Partial<Record<PictureSetting, readonly string[]>> = {
  filter: ["nearest", "bilinear", "bicubic", "lanczos", "box", "hamming"],
  layout: ["nchw", "nhwc"],
  channels: ["rgb", "bgr", "grey"],
};

interface FieldsProps {
  readonly media: Media;
  readonly onChange: (change: Partial<Media>) => void;
}

/** Inputs are made on request and not at each key, since a run may take long. */
function submitting(take: (values: Record<string, string>) => void) {
  return (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    take(
      Object.fromEntries(
        [...new FormData(event.currentTarget)].map(([key, value]) => [key, String(value)]),
      ),
    );
  };
}

function TextForm({ media, onChange }: FieldsProps) {
  const id = useId();
  const text = media.text || (media.made?.sampleText ?? "");
  return (
    <form
      className="media-form"
      key={text}
      onSubmit={submitting((values) => onChange({ text: values.text }))}
    >
      <label htmlFor={id}>Text</label>
      <textarea
        id={id}
        name="text"
        rows={4}
        defaultValue={text}
        placeholder="Type what the model is to read"
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
          key === "Enter" && (ctrlKey || metaKey) && currentTarget.form?.requestSubmit()
        }
      />
      <div className="input-actions">
        <Button type="submit" className="button primary">
          Run on this text
        </Button>
        <span className="muted">Each line is a sample.</span>
      </div>
    </form>
  );
}

function PictureForm({
  media,
  onChange,
  inEffect,
}: FieldsProps & { readonly inEffect: Required<PictureChoices> }) {
  const id = useId();
  const keys = Object.keys(PICTURE_SETTINGS) as PictureSetting[];
  function apply(values: Record<string, string>) {
    const changed = keys
      .filter((key) => values[key] !== inEffect[key])
      .map((key) => [key, values[key]]);
    onChange({ picture: { ...media.picture, ...Object.fromEntries(changed) } });
  }
  return (
    <form
      className="media-form"
      aria-label="Pictures"
      key={JSON.stringify(inEffect)}
      onSubmit={submitting(apply)}
    >
      <div className="media-settings">
        {keys.map((key) => {
          const field = {
            id: id + key,
            name: key,
            defaultValue: inEffect[key],
            title: PICTURE_SETTINGS[key],
          };
          return [
            <label key="label" htmlFor={field.id}>
              {key}
            </label>,
            OFFERS[key] ? (
              <select key="field" {...field}>
                {OFFERS[key].map((offer) => (
                  <option key={offer}>{offer}</option>
                ))}
              </select>
            ) : (
              <input key="field" {...field} spellCheck={false} />
            ),
          ];
        })}
      </div>
      <div className="input-actions">
        <Button type="submit" className="button">
          Apply
        </Button>
        {media.picture && (
          <Button className="button" onPress={() => onChange({ picture: undefined })}>
            Reset
          </Button>
        )}
      </div>
    </form>
  );
}

function RateForm({ rate, onChange }: Pick<FieldsProps, "onChange"> & { readonly rate: number }) {
  return (
    <form
      className="fields"
      key={rate}
      onSubmit={submitting((values) => onChange({ sampleRate: Number(values.rate) || undefined }))}
    >
      <label>
        Sampling rate in Hz
        <input name="rate" type="number" defaultValue={rate} />
      </label>
      <Button type="submit" className="button">
        Apply
      </Button>
    </form>
  );
}

function Sources({ media: { files }, onChange }: FieldsProps) {
  const kinds = [...new Set(files.map(({ kind }) => kind))];
  return (
    <ul aria-label="Made from">
      {kinds.map((kind) => {
        const names = files.filter((file) => file.kind === kind).map(({ name }) => name);
        const more =
          names.length > NAMES_SHOWN ? ` and ${grouped(names.length - NAMES_SHOWN)} more` : "";
        const title = names.slice(0, NAMES_SHOWN).join(", ") + more;
        const remove = () =>
          onChange({
            files: files.filter((file) => file.kind !== kind),
            ...(kind === "config" && { text: undefined }),
          });
        return (
          <li key={kind}>
            <span>{title}</span>
            <Button className="button" aria-label={`Remove ${title}`} onPress={remove}>
              Remove
            </Button>
          </li>
        );
      })}
    </ul>
  );
}

/** The text, pictures or sound that the inputs are made from, and how. */
export function MediaFields({
  notes,
  ...props
}: FieldsProps & { readonly notes: readonly Diagnostic[] }) {
  const { made } = props.media;
  return (
    <>
      {made?.takesText && <TextForm {...props} />}
      {notes
        .filter(({ code }) => code !== "sample-text")
        .map(({ message }) => (
          <p key={message} className="muted media-note">
            {message}.
          </p>
        ))}
      {made?.picture && <PictureForm {...props} inEffect={made.picture} />}
      {made?.sampleRate && <RateForm rate={made.sampleRate} onChange={props.onChange} />}
      <Sources {...props} />
    </>
  );
}
