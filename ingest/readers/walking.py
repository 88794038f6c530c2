"""Walks folders and zips down to the bytes of each file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ingest.readers import limits
from ingest.readers.loading import check_file, is_zip, refusal_of, regular
from ingest.readers.passwords import Password, is_locked_workbook, open_workbook
from ingest.readers.source import LockedError, Refusal, composed
from ingest.readers.zips import Allowance, Zip
from records.errors import RingtraceError

_SYSTEMS = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", ".ds_store", "icon\r", "$recycle.bin"}
_SYSTEMS |= {"system volume information"}


@dataclass(frozen=True)
class Opened:
    path: Path  # `case.zip/folder/a.txt` for a member of a zip
    content: bytes
    encrypted: bytes | None = None  # what came, where a password opened it


@dataclass
class Walk:
    password: Password | None = None
    on_skip: Callable[[Refusal], object] | None = None
    _seen: set[Path] = field(default_factory=set)

    def through(self, paths: Sequence[Path]) -> Iterator[Opened | Refusal]:
        for path in paths:
            found = False
            for result in self._visit(path, 0):
                found = True
                yield result
            if not found and not any(f.is_file() for f in self._seen if f.is_relative_to(path.resolve())):
                yield Refusal(
                    path, "the folder holds no files" if path.is_dir() else "no such file or folder"
                )

    def _visit(self, path: Path, depth: int) -> Iterator[Opened | Refusal]:
        wanted = None
        try:
            if not path.exists():
                holder = next((above for above in path.parents if is_zip(above) and above.is_file()), None)
                path, wanted = (holder, path) if holder else (path, None)
            # Before resolving, which treats a missing file or a loop of links differently by version.
            path.stat()
            if (real := (wanted or path).resolve()) in self._seen:
                return
            self._seen.add(real)
            if path.is_dir():
                limits.check(depth, limits.FOLDER_DEPTH, "folders above it", "give it by name")
                for child in sorted(path.iterdir(), key=lambda child: composed(child.name)):
                    if not self._skips(child, [child.name]):
                        yield from self._visit(child, depth + 1)
            else:
                check_file(path, regular(path))
                yield from self._open(Opened(path, path.read_bytes()), wanted, 0, None)
        except (OSError, RingtraceError) as error:
            yield refusal_of(path, error)

    def _open(
        self, file: Opened, wanted: Path | None, depth: int, allowance: Allowance | None
    ) -> Iterator[Opened | Refusal]:
        """`wanted` is the one member, or folder of members, that was asked for."""
        if is_zip(file.path):
            yield from self._unzip(file, wanted, depth + 1, allowance)
        elif is_locked_workbook(file.content):
            plain = open_workbook(file.path, file.content, self.password)
            yield Opened(file.path, plain, file.encrypted or file.content)
        else:
            yield file

    def _unzip(
        self, file: Opened, wanted: Path | None, depth: int, allowance: Allowance | None
    ) -> Iterator[Opened | Refusal]:
        if depth > limits.ZIP_DEPTH:
            raise RingtraceError(f"zips lie more than {limits.ZIP_DEPTH} deep in one another; unpack them")
        allowance = allowance or Allowance(limits.unpacked_from(len(file.content)))
        archive, found = Zip(file.path, file.content, allowance, self.password), False
        locked: list[LockedError] = []
        for member in archive.members:
            path = file.path.joinpath(*member.parts)
            if wanted and not (path.is_relative_to(wanted) or wanted.is_relative_to(path)):
                continue
            if self._skips(path, member.parts):
                continue
            found = True
            try:
                check_file(path, member.info.file_size)
                try:
                    content = archive.read(member)
                except LockedError as error:
                    locked.append(error)
                    continue
                encrypted = archive.still_locked(member) if member.locked else None
                yield from self._open(Opened(path, content, encrypted), wanted, depth, allowance)
            except RingtraceError as error:
                yield refusal_of(path, error)
        if locked:
            raise LockedError(locked[0].wrong, files=len(locked))
        if not found:
            raise RingtraceError(f"the zip holds no {wanted.name if wanted else 'files'}")

    def _skips(self, path: Path, names: Sequence[str]) -> bool:
        cause = next(filter(None, map(_litter, names)), None)
        if cause and self.on_skip:
            self.on_skip(Refusal(path, cause))
        return cause is not None


def _litter(name: str) -> str | None:
    if name.lower() in _SYSTEMS or name.startswith("._"):
        return "the system made it for itself"
    if name.startswith(("~$", ".~lock")):
        return "it only marks a document as open"
    return "it is hidden" if name.startswith(".") else None
