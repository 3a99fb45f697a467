// Changes one part of a plan's spelling. The core judges the result.

/** A bias and an encoding belong to the format before them. */
function partsOf(text: string): string[] {
  return text.split(/,(?!bias=|encoding=)/);
}

const isFor = (key: string) => (part: string) => part.split("=")[0]?.trim() === key;

export function baseOf(text: string): string {
  return partsOf(text)[0] ?? "";
}

export function withBase(text: string, base: string): string {
  return partsOf(text).with(0, base).join(",");
}

/** Empty if it is not set. A switch that is on gives its own name. */
export function settingOf(text: string, key: string): string {
  const part = partsOf(text).slice(1).find(isFor(key)) ?? "";
  return part.slice(part.indexOf("=") + 1);
}

/** `true` and `false` are for switches. An empty value takes the setting away. */
export function withSetting(text: string, key: string, value: string | boolean): string {
  const [base, ...settings] = partsOf(text);
  const place = settings.findIndex(isFor(key));
  const spelled = value ? [value === true ? key : `${key}=${value}`] : [];
  const changed = place < 0 ? [...settings, ...spelled] : settings.toSpliced(place, 1, ...spelled);
  return [base || "declared", ...changed].join(",");
}
