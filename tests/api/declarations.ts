// TypeScript's declarations of the results, from the types that core/tasks/results describes.

const LEAVES = {
  boolean: "boolean",
  integer: "number",
  number: "number",
  string: "string",
  bytes: "Uint8Array",
  tensor: "Tensor",
  node: "NodeName",
};

/** One with no key is a base, whose fields stand beside the others. */
export interface Member {
  readonly type: Type;
  readonly key?: string;
  readonly comment?: string;
  readonly mayBeAbsent?: boolean;
}

export interface RecordType {
  readonly kind: "record";
  readonly members: readonly Member[];
  readonly name?: string;
  readonly comment?: string;
}

export type Type =
  | keyof typeof LEAVES
  | RecordType
  | { readonly kind: "list" | "nullable" | "outcome"; readonly content: Type }
  | { readonly kind: "choice"; readonly choices: readonly string[]; readonly name?: string };

const HEADING = `// Written from core/tasks/results by \`npm run declarations\`. Do not edit.
import type { Outcome, Tensor } from "./types.ts";

/** A node as its file names it: the id in an artifact, and a name in other formats. */
export type NodeName = number | string;`;

function documentation(comment = ""): string {
  const lines = comment.match(/\S.{0,90}(?=\s|$)/g) ?? [];
  if (lines.length > 1) {
    return `/**\n${lines.map((line) => ` * ${line}\n`).join("")} */\n`;
  }
  return comment && `/** ${comment} */\n`;
}

/** Unformatted. */
export function declarationsOf(answers: Readonly<Record<string, Type>>): string {
  const declared = new Map<string, string>();

  /** A base that has no name gives its own members. */
  function membersOf({ members }: RecordType): Member[] {
    return members.flatMap((member) => {
      const base = member.type as RecordType;
      return member.key || base.name ? [member] : membersOf(base);
    });
  }

  function spellRecord(record: RecordType): string {
    const members = membersOf(record);
    const bases = members.filter(({ key }) => !key).map(({ type }) => spell(type));
    const fields = members
      .filter(({ key }) => key)
      .map(({ key, type, comment, mayBeAbsent }) => {
        return `${documentation(comment)}readonly ${key}${mayBeAbsent ? "?" : ""}: ${spell(type)};\n`;
      });
    const body = `{\n${fields.join("")}}`;
    if (!record.name) {
      return `(${[...bases, ...(fields.length > 0 ? [body] : [])].join(" & ")})`;
    }
    const heading = bases.length > 0 ? `${record.name} extends ${bases.join(", ")}` : record.name;
    declared.set(
      record.name,
      `${documentation(record.comment)}export interface ${heading} ${body}`,
    );
    return record.name;
  }

  function spell(type: Type): string {
    if (typeof type === "string") {
      return LEAVES[type];
    }
    switch (type.kind) {
      case "record":
        return spellRecord(type);
      case "list":
        return `readonly (${spell(type.content)})[]`;
      case "nullable":
        return `${spell(type.content)} | null`;
      case "outcome":
        return `Outcome<${spell(type.content)}>`;
      case "choice": {
        const union = type.choices.map((choice) => JSON.stringify(choice)).join(" | ");
        if (type.name) {
          declared.set(type.name, `export type ${type.name} = ${union};`);
        }
        return type.name ?? union;
      }
    }
  }

  spell({
    kind: "record",
    name: "Answers",
    comment: "What each function of the core gives.",
    members: Object.entries(answers).map(([key, type]) => ({ key, type })),
  });
  return [HEADING, ...declared.values()].join("\n\n");
}
