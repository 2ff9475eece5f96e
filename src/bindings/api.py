"""Reads the public headers, through Clang, into a description that any language can bind."""
import json
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

INCLUDE = Path(__file__).resolve().parents[2] / "include"
# Its comment, its name and its literal. A negative one stands in brackets.
NUMBER_MACRO = re.compile(r"((?:///.*\n)*)#define (BW_\w+) \(?(-?\d[^\s)]*)")

Node = dict[str, Any]


@dataclass(frozen=True)
class Type:
    """`const name **[length]`, of which all but the name is optional."""

    name: str
    const: bool = False
    pointers: int = 0
    length: int = 0

    def declare(self, variable: str) -> str:
        """In C."""
        const = "const " if self.const else ""
        length = f"[{self.length}]" if self.length else ""
        return f"{const}{self.name} {'*' * self.pointers}{variable}{length}"


@dataclass(frozen=True)
class Variable:
    """A field or a parameter."""

    name: str
    type: Type
    comment: str = ""


@dataclass(frozen=True)
class Function:
    name: str
    result: Type
    parameters: list[Variable]
    comment: str

    def declare(self) -> str:
        """In C."""
        parameters = ", ".join(p.type.declare(p.name) for p in self.parameters)
        return self.result.declare(f"{self.name}({parameters or 'void'})")


@dataclass(frozen=True)
class Struct:
    """With no fields it is opaque, and only ever pointed to."""

    name: str
    fields: list[Variable]
    comment: str


@dataclass(frozen=True)
class Constant:
    name: str
    literal: str
    comment: str


@dataclass(frozen=True)
class Enum:
    name: str
    items: list[Constant]
    comment: str


@dataclass
class Api:
    """Each list is in the headers' order, so a struct comes after those that it holds."""

    constants: list[Constant] = field(default_factory=list)
    enums: list[Enum] = field(default_factory=list)
    structs: list[Struct] = field(default_factory=list)
    # Function types. That of the field `cast` in bw_hooks gets the name bw_hooks_cast_fn.
    callbacks: list[Function] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)

    def without_contract(self) -> list[str]:
        """The declarations that have no /// comment."""
        declarations: list[Constant | Enum | Struct | Function] = [
            *self.constants, *self.enums, *self.structs, *self.callbacks, *self.functions
        ]
        return [declaration.name for declaration in declarations if not declaration.comment]


def headers() -> list[Path]:
    return sorted(INCLUDE.glob("bulletweave/*.h"))


def include_all() -> str:
    return "".join(f"#include <bulletweave/{header.name}>\n" for header in headers())


def clang(source: bytes, *options: str) -> bytes:
    command = ["clang", "-ffreestanding", "-std=c11", f"-I{INCLUDE}", *options, "-xc", "-"]
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, check=True).stdout


def parse_type(text: str) -> Type:
    outer = text.replace("*const ", "*").strip()
    match = re.fullmatch(r"(const )?(?:struct )?(\w+) ?(\**)(?:\[(\d+)\])?", outer)
    if not match:
        raise ValueError(f"the bindings have no form for the type `{text}`")
    return Type(match[2], bool(match[1]), len(match[3]), int(match[4] or 0))


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child["kind"] == kind]


def strip_slashes(comment: str) -> str:
    return re.sub(r"^ *(///<?)? ?", "", comment, flags=re.MULTILINE).strip()


class Reader:
    """Walks Clang's tree of the preprocessed headers, whose offsets all lie in `source`."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.api = Api()

    def text(self, node: Node) -> str:
        begin, end = node["range"]["begin"], node["range"]["end"]
        return self.source[begin["offset"]:self.source.index(b"\n", end["offset"])].decode()

    def comment(self, node: Node) -> str:
        return "".join(strip_slashes(self.text(child)) for child in children(node, "FullComment"))

    def variable(self, node: Node) -> Variable:
        return Variable(node["name"], parse_type(node["type"]["qualType"]), self.comment(node))

    def function(self, node: Node, name: str, parameters: list[Variable]) -> Function:
        result = parse_type(node["type"]["qualType"].partition("(")[0])
        return Function(name, result, parameters, self.comment(node))

    def callback(self, node: Node, name: str) -> Function:
        # The tree leaves out the names of a function type's parameters.
        inside = self.text(node).partition(");")[0].rpartition("(")[2]
        named = re.findall(r"([^,]*[ *])(\w+)\s*(?:,|$)", inside)
        return self.function(node, name, [Variable(n, parse_type(t)) for t, n in named])

    def field(self, node: Node, owner: str) -> Variable:
        if "(*)" not in node["type"]["qualType"]:
            return self.variable(node)
        callback = self.callback(node, f"{owner}_{node['name']}_fn")
        comment = f"The type of `{owner}.{node['name']}`."
        self.api.callbacks.append(
            Function(callback.name, callback.result, callback.parameters, comment))
        return Variable(node["name"], Type(callback.name, pointers=1), callback.comment)

    def item(self, node: Node) -> Constant:
        value = re.match(r"\w+ = (\w+)", self.text(node))
        if not value:
            raise ValueError(f"{node['name']} needs a number as its value")
        return Constant(node["name"], value[1], self.comment(node))

    def add(self, node: Node) -> None:
        name, kind = node["name"], node["kind"]
        if kind == "FunctionDecl":
            parameters = [self.variable(child) for child in children(node, "ParmVarDecl")]
            self.api.functions.append(self.function(node, name, parameters))
        elif kind == "TypedefDecl" and "(" in node["type"]["qualType"]:
            self.api.callbacks.append(self.callback(node, name))
        elif kind == "TypedefDecl" and node["type"]["qualType"] == f"struct {name}":
            if all(struct.name != name for struct in self.api.structs):
                self.api.structs.append(Struct(name, [], self.comment(node)))
        elif kind == "RecordDecl" and node.get("completeDefinition"):
            fields = [self.field(child, name) for child in children(node, "FieldDecl")]
            self.api.structs.append(Struct(name, fields, self.comment(node)))
        elif kind == "EnumDecl":
            items = [self.item(child) for child in children(node, "EnumConstantDecl")]
            self.api.enums.append(Enum(name, items, self.comment(node)))


def read() -> Api:
    source = clang(include_all().encode(), "-E", "-C", "-P")
    reader = Reader(source)
    for node in json.loads(clang(source, "-fsyntax-only", "-Xclang", "-ast-dump=json"))["inner"]:
        if node.get("name", "").startswith("bw_"):
            reader.add(node)
    for header in headers():
        macros = NUMBER_MACRO.findall(header.read_text("utf-8"))
        reader.api.constants += [
            Constant(name, literal, strip_slashes(comment)) for comment, name, literal in macros
        ]
    return reader.api
