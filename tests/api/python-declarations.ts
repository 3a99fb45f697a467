// The Python package's classes of results, from the types that core/tasks/results describes.
import type { Member, RecordType, Type } from "./declarations.ts";

/** The functions of the core whose answers the package gives as they are. */
const ANSWERS = [
  "summary",
  "nodes",
  "check",
  "calibrate",
  "run",
  "compare",
  "matchSums",
  "tune",
  "tuneWeights",
  "sensitivity",
];

const LEAVES = {
  boolean: "bool",
  integer: "int",
  number: "float",
  string: "str",
  bytes: "bytes",
  tensor: "np.ndarray",
  node: "NodeName",
};

const HEADING = `"""Written from core/tasks/results by \`npm run declarations\`. Do not edit."""

# ruff: noqa: E501
# fmt: off

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

# A node as its file names it: the id in an artifact, and a name in other formats.
NodeName: TypeAlias = int | str


class Record:
    """Any result, or part of one."""`;

/** As the command line's JSON has it. */
function attributeOf(key: string): string {
  const renamed: Readonly<Record<string, string>> = { typeName: "type", passed: "ok" };
  return renamed[key] ?? key.replace(/[A-Z]/g, "_$&").toLowerCase();
}

function documentation(comment = ""): string[] {
  return comment ? [`"""${comment.replace(/"$/, '" ')}"""`] : [];
}

/** A base's fields stand among the class's own, so that no order of bases is needed. */
function fieldsOf({ members }: RecordType): Member[] {
  return members.flatMap((member) => (member.key ? [member] : fieldsOf(member.type as RecordType)));
}

export function pythonDeclarationsOf(answers: Readonly<Record<string, Type>>): string {
  const declared = new Map<string, string>();

  function spellRecord(record: RecordType, name: string): string {
    const fields = fieldsOf(record).flatMap(({ key = "", type, comment, mayBeAbsent }) => {
      const spelling = spell(type, name + key.charAt(0).toUpperCase() + key.slice(1));
      const field = `${attributeOf(key)}: ${spelling}${mayBeAbsent ? " | None = None" : ""}`;
      return [field, ...documentation(comment)];
    });
    const body = [...documentation(record.comment), ...fields].map((line) => `    ${line}`);
    const heading = ["@dataclass(frozen=True, kw_only=True)", `class ${name}(Record):`];
    declared.set(name, [...heading, ...body].join("\n"));
    return name;
  }

  /** A record that has no name takes that of its place. */
  function spell(type: Type, place: string): string {
    if (typeof type === "string") {
      return LEAVES[type];
    }
    switch (type.kind) {
      case "record":
        return spellRecord(type, type.name ?? place);
      case "list":
        return `Sequence[${spell(type.content, `${place}Item`)}]`;
      case "nullable":
        return `${spell(type.content, place)} | None`;
      case "outcome":
        return spell(type.content, place);
      case "choice":
        return `Literal[${type.choices.map((choice) => JSON.stringify(choice)).join(", ")}]`;
    }
  }

  for (const [name, type] of Object.entries(answers)) {
    if (ANSWERS.includes(name)) {
      spell(type, name);
    }
  }
  return `${[HEADING, ...declared.values()].join("\n\n\n")}\n`;
}
