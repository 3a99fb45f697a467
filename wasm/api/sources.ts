// The core holds only the model used last, and reads another one again when its turn comes. So
// nothing needs freeing, and memory does not wait for the garbage collector, which cannot see how
// full the module is.
import type { Core, HeldFiles, ModelFiles, Source } from "#core";
import { unwrap } from "./boundary.ts";

/** Stands for a model. It gets a copy of the model's files when another model takes its place. */
export interface Ticket {
  copy?: ModelFiles;
}

export interface SourceKeeper {
  /** The caller may reuse its buffers afterwards. */
  open(files: ModelFiles): Ticket;
  sourceOf(ticket: Ticket): Source;
}

export function sourceKeeper(core: Core): SourceKeeper {
  let current: { ticket: Ticket; files: HeldFiles; source: Source } | undefined;

  function evict(): void {
    if (current) {
      current.ticket.copy ??= unwrap(core.copyOut(current.files));
      current.files.delete();
      current.source.delete();
      current = undefined;
    }
  }

  function read(ticket: Ticket, given: ModelFiles): Source {
    evict();
    const files = unwrap(core.hold(given));
    try {
      current = { ticket, files, source: unwrap(core.read(files)) };
    } catch (error) {
      files.delete();
      throw error;
    }
    return current.source;
  }

  return {
    open(files) {
      const ticket = {};
      read(ticket, files);
      return ticket;
    },
    // Any ticket but the current one has been through an eviction.
    sourceOf: (ticket) =>
      current?.ticket === ticket ? current.source : read(ticket, ticket.copy as ModelFiles),
  };
}
