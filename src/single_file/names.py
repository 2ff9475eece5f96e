"""Gives each name that is private to a file a spelling that no other file uses.

Every branch of a conditional counts, since one output serves all platforms.
"""
from collections import Counter
from dataclasses import dataclass, field

from declarations import declared, members
from sources import PUBLIC, Source
from tokens import Macro, Token, expand


@dataclass(eq=False)
class Entity:
    """What a name stands for. Declarations that meet in a translation unit are of one thing."""
    name: str
    home: Source
    is_fixed: bool
    merged_into: "Entity | None" = None
    spelling: str = ""

    def root(self) -> "Entity":
        return self.merged_into.root() if self.merged_into else self


@dataclass
class Survey:
    """What one file declares, and the words that the compiler sees in it, members aside."""
    macros: dict[str, Macro] = field(default_factory=dict)
    entities: list[Entity] = field(default_factory=list)
    uses: list[Token] = field(default_factory=list)


def survey(source: Source, headers: list[Survey]) -> Survey:
    found = Survey()
    macros = {name: macro for header in headers for name, macro in header.macros.items()}
    code: list[Token] = []
    pending: list[Token] = []
    for line in source.lines:
        if line.directive == "define":
            code += expand(pending, macros, found.uses)
            pending = []
            macro = Macro(line)
            macros[macro.name] = found.macros[macro.name] = macro
            for word in members(macro.body):
                word.pinned = True
        elif line.directive in ("include", "pragma", "error"):
            for word in line.words:
                word.pinned = True
        elif line.directive:
            line.words[1].pinned = True
        else:
            pending += line.words
    code += expand(pending, macros, found.uses)
    member_words = members(code)
    for word in member_words:
        word.pinned = True
    found.uses += [word for word in code if word not in member_words]

    # Some macros are there for others to read: the system's, cglm's and those of the public API.
    names = {name: name.startswith(("_", "CGLM_")) for name in found.macros} | declared(code)
    is_public = PUBLIC in source.path.parents
    found.entities = [Entity(name, source, fixed or is_public) for name, fixed in names.items()]
    return found


def merge(entities: list[Entity]) -> dict[str, Entity]:
    """Makes one entity of those that have the same name."""
    scope: dict[str, Entity] = {}
    for entity in entities:
        first, other = scope.setdefault(entity.name, entity).root(), entity.root()
        if first is not other:
            other.merged_into = first
            first.is_fixed |= other.is_fixed
    return scope


def choose_spellings(entities: list[Entity], taken: set[str]) -> None:
    """Only a unique name with our prefix stays: any other could be in some system's headers."""
    counts = Counter(entity.name for entity in entities)
    for entity in entities:
        name, home = entity.name, entity.home
        if entity.is_fixed or (counts[name] == 1 and name.lower().startswith("bw_")):
            entity.spelling = name
            continue
        owner = "" if home.level and home.path.suffix == ".h" else home.path.stem
        spelling = "_".join(part for part in (name, owner, home.level) if part).replace("-", "_")
        while spelling in taken:
            spelling += "_"
        taken.add(spelling)
        entity.spelling = spelling


def rename(units: list[Source]) -> dict[Source, dict[str, str]]:
    """Respells the tokens of the translation units and their headers.

    A name that a macro pastes together, or that comes from another file's macro, has no token of
    its own to respell. Returns those for each file, to be defined as macros around it.
    """
    surveys: dict[Source, Survey] = {}
    scopes: dict[Source, dict[str, Entity]] = {}
    for unit in units:
        for source in unit.closure():
            if source.is_ours and source not in surveys:
                headers = [surveys[header] for header in source.closure() if header in surveys]
                surveys[source] = survey(source, headers)
                scopes[source] = merge([entity for found in [*headers, surveys[source]]
                                        for entity in found.entities])
    words = {source: [word for line in source.lines for word in line.words] for source in surveys}
    choose_spellings([e for found in surveys.values() for e in found.entities if not e.merged_into],
                     {word.text for source in surveys for word in words[source]})

    for source, scope in scopes.items():
        for word in words[source]:
            if word.text in scope and not word.pinned:
                word.spelling = scope[word.text].root().spelling
    return {
        source: {word.spelling: scope[word.text].root().spelling for word in surveys[source].uses
                 if word.text in scope and word.spelling != scope[word.text].root().spelling}
        for source, scope in scopes.items()
    }
