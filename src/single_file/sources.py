"""Reads the files of the core with all that they include, a kernel once for each SIMD level."""
from __future__ import annotations

from pathlib import Path
from typing import Iterator

from tokens import Line, read_lines

ROOT = Path(__file__).resolve().parents[2]
PUBLIC = ROOT / "include"


class Source:
    """One copy of a file. `level` is empty for a file that every SIMD level shares."""

    def __init__(self, path: Path, level: str, is_ours: bool) -> None:
        self.path = path
        self.level = level
        self.is_ours = is_ours
        self.lines: list[Line] = []
        self.includes: dict[Line, Source] = {}

    def closure(self) -> list[Source]:
        """This file and all that it includes, directly or not, each after its own headers."""
        seen, order = set(), []

        def visit(source: Source) -> None:
            if source not in seen:
                seen.add(source)
                for header in source.includes.values():
                    visit(header)
                order.append(source)

        visit(self)
        return order


def is_guarded(path: Path) -> bool:
    lines = (line for line in read_lines(path.read_text(encoding="utf-8")) if line.words)
    return [line.directive for line, _ in zip(lines, range(2))] == ["ifndef", "define"]


class Reader:
    """Read the shared files first: a header that none of them includes is copied for each level."""

    def __init__(self, cglm: Path) -> None:
        self.cglm = cglm.resolve() / "cglm"
        self.sources: dict[tuple[Path, str], Source] = {}

    def locate(self, line: Line, includer: Path) -> Path | None:
        """The file that a line includes, unless it is the system's."""
        if line.directive != "include":
            return None
        name = line.operand[1:-1]
        places = [ROOT / "src" / name, PUBLIC / name]
        if line.operand.startswith('"'):
            places.insert(0, includer.parent / name)
        if name.startswith("cglm/"):
            places.append(self.cglm.parent / name)
        return next((place.resolve() for place in places if place.is_file()), None)

    def splice(self, source: Source, path: Path) -> Iterator[Line]:
        """The lines of `path`. A file without a guard, such as a table, becomes part of them."""
        for line in read_lines(path.read_text(encoding="utf-8")):
            header = self.locate(line, path)
            if header and source.is_ours and not is_guarded(header):
                yield from self.splice(source, header)
                continue
            if header:
                source.includes[line] = self.read(header, source.level)
            yield line

    def read(self, path: Path, level: str = "") -> Source:
        is_ours = self.cglm not in path.parents
        if (path, "") in self.sources or not is_ours or PUBLIC in path.parents:
            level = ""
        if (path, level) not in self.sources:
            source = self.sources[path, level] = Source(path, level, is_ours)
            source.lines = list(self.splice(source, path))
        return self.sources[path, level]
