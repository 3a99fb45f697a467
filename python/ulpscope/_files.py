"""Files that the core reads and writes, since it does no I/O of its own."""

import contextlib
import mmap
import os
import secrets
import stat
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path

from ulpscope._native import core
from ulpscope._records import Refused, build
from ulpscope.options import PathLike
from ulpscope.results import Diagnostic


class File:
    """Bytes in memory, under a name for messages."""

    def __init__(self, name: str, content: bytes | mmap.mmap) -> None:
        self.name = name
        self.content = content

    def request(self) -> dict[str, object]:
        return {"path": self.name, "bytes": self.content}

    def as_input(self) -> dict[str, object]:
        return self.request()

    def __reduce__(self) -> tuple[type["File"], tuple[str, bytes]]:
        """A pickled result takes its files along, since a mapping cannot leave the process."""
        self.require_unchanged()
        return File, (self.name, bytes(self.content))

    def require_unchanged(self) -> None:
        pass

    def is_at(self, path: Path) -> bool:
        return False


class MappedFile(File):
    """It outlasts its name, so the file may be deleted or replaced, but not written into."""

    def __init__(self, path: PathLike, name: str | None = None) -> None:
        with Path(path).open("rb") as stream:
            self._descriptor = os.dup(stream.fileno())
            weakref.finalize(self, os.close, self._descriptor)
            self._status = os.fstat(self._descriptor)
            self._is_mapped = stat.S_ISREG(self._status.st_mode) and self._status.st_size > 0
            content = (
                mmap.mmap(self._descriptor, 0, access=mmap.ACCESS_READ)
                if self._is_mapped
                else stream.read()
            )
        super().__init__(name or os.fspath(path), content)

    def request(self) -> dict[str, object]:
        return super().request() | {"descriptor": self._descriptor if self._is_mapped else None}

    def require_unchanged(self) -> None:
        now, then = os.fstat(self._descriptor), self._status
        if self._is_mapped and (now.st_size, now.st_mtime_ns) != (then.st_size, then.st_mtime_ns):
            raise ValueError(f"{self.name} has changed since it was opened")

    def is_at(self, path: Path) -> bool:
        return path.exists() and os.path.samestat(path.stat(), self._status)


def external_data(model: Path, location: str) -> list[File]:
    path = model.parent / location
    if not path.is_file():
        return []
    places = {"data": path, "folder": model.parent, "model": model}
    real = {key: list(place.resolve().parts) for key, place in places.items()}
    if unsafe := core.find_unsafe_link(location, real):
        raise Refused([build(Diagnostic, unsafe, file=os.fspath(model))])
    return [MappedFile(path, location)]


class Drafts:
    """New files, which take their places only once all of them are whole."""

    def __init__(self, sources: list[File], cleanup: contextlib.ExitStack) -> None:
        self._sources = sources
        self._cleanup = cleanup
        self.places: dict[Path, Path] = {}
        self._held: list[object] = []

    def create(self, path: Path, size: int) -> dict[str, object]:
        """One for the core to write, and then to read back."""
        draft, append = self._open(path, size)
        file = MappedFile(draft, path.name)
        request = file.request() | {"append": append}
        self._held += [file, request]
        return request

    def write(self, path: Path, content: bytes) -> None:
        _, append = self._open(path, len(content))
        append(content)

    def _open(self, path: Path, size: int) -> tuple[Path, Callable[[bytes], None]]:
        if any(source.is_at(path) for source in self._sources):
            raise ValueError(f"writing {path} would overwrite a file that this result was made of")
        if path.exists() and not path.is_file():
            raise ValueError(f"cannot write {path}: it is not a regular file")
        target = path.resolve()
        if not target.parent.is_dir():
            raise FileNotFoundError(f"cannot write {path}: there is no folder {path.parent}")
        draft = target.with_name(f".ulpscope-{secrets.token_hex(8)}")
        stream = self._cleanup.enter_context(draft.open("xb"))
        self._cleanup.callback(draft.unlink, missing_ok=True)
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        stream.truncate(size)
        self.places[draft] = target

        def append(content: bytes) -> None:
            stream.write(content)
            stream.flush()

        return draft, append


@contextlib.contextmanager
def drafts_beside(sources: list[File]) -> Iterator[Drafts]:
    with contextlib.ExitStack() as cleanup:
        drafts = Drafts(sources, cleanup)
        yield drafts
        # A model comes before its external data, and is the last to appear.
        for draft, target in reversed(drafts.places.items()):
            draft.replace(target)
