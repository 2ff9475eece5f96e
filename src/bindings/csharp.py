"""Writes the C# bindings: the types, BwNative with the functions as they are, and Bw around it."""
import os
import re
from html import escape
from typing import Iterator

from api import Api, Constant, Enum, Function, Struct, Type, Variable

SCALARS = {
    "void": "void", "char": "byte", "uint8_t": "byte", "uint16_t": "ushort", "int32_t": "int",
    "uint32_t": "uint", "int64_t": "long", "uint64_t": "ulong", "float": "float",
    "double": "double", "size_t": "UIntPtr",
}
KEYWORDS = {"base", "default", "event", "fixed", "in", "object", "out", "params", "ref", "string"}
STRING = Type("char", const=True, pointers=1)
ERROR = Type("bw_error", const=True, pointers=1)
COUNT = re.compile(r"(\w+_)?(count|capacity|size)")

# Only the library fills these in, so their arrays become spans.
RESULTS = {"bw_events", "bw_ranges", "bw_file_bullet", "bw_gpu_draws"}
# Their counts are of instances, or what they point to must outlast the call, so a span won't do.
KEEP_POINTERS = re.compile(r"bw_(\w+_write_instances|\w+_init|layer_linear|layer_mesh)")
WITH_CONSTRUCTOR = {"bw_vec3", "bw_quat", "bw_transform"}


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def camel(name: str) -> str:
    first, _, rest = name.partition("_")
    return "@" + name if name in KEYWORDS else first + pascal(rest)


def indent(lines: list[str]) -> list[str]:
    return ["    " + line if line else line for line in lines]


def block(head: str, body: list[str]) -> list[str]:
    return [head, "{", *indent(body), "}"]


def paragraphs(parts: list[list[str]]) -> list[str]:
    return [line for part in parts for line in ["", *part]][1:]


def summary(comment: str) -> list[str]:
    lines = f"<summary>{escape(comment, quote=False)}</summary>".split("\n")
    return [f"/// {line}".rstrip() for line in lines] if comment else []


def constant(item: Constant) -> list[str]:
    literal = item.literal
    if re.fullmatch(r"-?\d+", literal):
        kind = "int"
    else:
        kind = {"u": "uint", "f": "float"}.get(literal[-1], "double")
    name = pascal(item.name.removeprefix("BW_"))
    return [*summary(item.comment), f"public const {kind} {name} = {literal};"]


def enum(declaration: Enum) -> list[str]:
    prefix = os.path.commonprefix([item.name for item in declaration.items]).rpartition("_")[0]
    lines = []
    for item in declaration.items:
        name = pascal(item.name.removeprefix(prefix))
        if name[0].isdigit():
            name = pascal(prefix.rpartition("_")[2]) + name.replace("2d", "2D")
        lines += [*summary(item.comment), f"{name} = {item.literal},"]
    flags = ["[Flags]"] if "are bits" in declaration.comment else []
    head = f"public enum {pascal(declaration.name)} : uint"
    return [*summary(declaration.comment), *flags, *block(head, lines)]


class Writer:
    def __init__(self, api: Api) -> None:
        self.api = api
        self.handles = {struct.name for struct in api.structs if not struct.fields}
        self.callbacks = {callback.name for callback in api.callbacks}
        self.enums = {declaration.name for declaration in api.enums}

    def name_of(self, kind: Type) -> str:
        """The type that has the same layout, leaving out an array's length."""
        if kind.name in self.callbacks:
            return "IntPtr"
        pointers = kind.pointers - (kind.name in self.handles)
        return SCALARS.get(kind.name, pascal(kind.name)) + "*" * pointers

    def passed(self, kind: Type) -> str:
        """As name_of, for a parameter or a result. A bool is passed in four bytes."""
        return "bool" if kind == Type("bw_bool") else self.name_of(kind)

    def is_pointer(self, kind: Type) -> bool:
        return self.name_of(kind).endswith("*") and kind != STRING

    def field(self, owner: Struct, field: Variable) -> list[str]:
        name, kind, length = pascal(field.name), self.name_of(field.type), field.type.length
        named = re.match(r"A (bw_\w+)[.,;]", field.comment)
        if named and named[1] in self.enums:
            kind = pascal(named[1])
        hidden = camel(field.name)
        access, stored = ("private", hidden) if "reserved" in name.lower() else ("public", name)
        comment = summary(field.comment)

        if field.type.name == "char" and length:
            text = f"get {{ fixed (byte* first = {hidden}) return Bw.Text(first); }}"
            return [f"private fixed byte {hidden}[{length}];", *comment,
                    f"public string {name} {{ {text} }}"]
        if length and kind in SCALARS.values():
            return [*comment, f"{access} fixed {kind} {stored}[{length}];"]
        if length:
            names = ", ".join(f"{stored}{index}" for index in range(length))
            return [*comment, f"{access} {kind} {names};"]
        if owner.name in RESULTS and self.is_pointer(field.type):
            counts = (field.name.removesuffix("s") + "_count", "count")
            count = next(pascal(other.name) for other in owner.fields if other.name in counts)
            span = f"ReadOnlySpan<{kind[:-1]}>"
            return [f"private {kind} {hidden};", *comment,
                    f"public {span} {name} => new {span}({hidden}, (int){count});"]
        return [*comment, f"{access} {kind} {stored};"]

    def methods(self, struct: Struct) -> Iterator[list[str]]:
        name = pascal(struct.name)
        if not struct.fields:
            yield ["public bool IsNull => Pointer == IntPtr.Zero;"]
        if [field.name for field in struct.fields] == ["index", "generation"]:
            yield [
                "public bool IsNull => Generation == 0;",
                f"public bool Equals({name} other) => "
                "Index == other.Index && Generation == other.Generation;",
                "public override bool Equals(object other) => "
                f"other is {name} && Equals(({name})other);",
                "public override int GetHashCode() => unchecked((int)(Index * 31 + Generation));",
                f"public static bool operator ==({name} a, {name} b) => a.Equals(b);",
                f"public static bool operator !=({name} a, {name} b) => !a.Equals(b);",
            ]
        if struct.name in WITH_CONSTRUCTOR:
            parameters = ", ".join(f"{self.name_of(f.type)} {f.name}" for f in struct.fields)
            yield block(f"public {name}({parameters})",
                        [f"{pascal(f.name)} = {f.name};" for f in struct.fields])

    def struct(self, struct: Struct) -> list[str]:
        name = pascal(struct.name)
        fields = [line for field in struct.fields for line in self.field(struct, field)]
        body = paragraphs([fields or ["public IntPtr Pointer;"], *self.methods(struct)])
        interface = f" : IEquatable<{name}>" if struct.name.endswith("_id") else ""
        return [*summary(struct.comment), "[StructLayout(LayoutKind.Sequential)]",
                *block(f"public unsafe struct {name}{interface}", body)]

    def delegate(self, callback: Function) -> list[str]:
        parameters = ", ".join(
            f"{self.passed(p.type)} {camel(p.name)}" for p in callback.parameters)
        return [
            *summary(callback.comment),
            "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]",
            f"public unsafe delegate {self.passed(callback.result)} "
            f"{pascal(callback.name)}({parameters});",
        ]

    def native(self, function: Function) -> list[str]:
        text = "[MarshalAs(UnmanagedType.LPUTF8Str)] string"
        parameters = ", ".join(
            f"{text if p.type == STRING else self.passed(p.type)} {camel(p.name)}"
            for p in function.parameters)
        return [
            "[DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]",
            f"public static extern {self.passed(function.result)} {function.name}({parameters});",
        ]

    def roles(self, function: Function) -> list[str]:
        """How Bw takes each parameter: as a value, span, length, copy or out, or as it is."""
        parameters = function.parameters
        roles = ["pointer" if self.is_pointer(p.type) else "value" for p in parameters]
        plain = roles.copy()
        for index, following in enumerate(parameters[1:]):
            if plain[index] == "pointer" and COUNT.fullmatch(following.name):
                roles[index:index + 2] = ["span", "length"]
        for index, parameter in enumerate(parameters):
            if roles[index] != "pointer":
                continue
            # Beside a span, what is named in the plural is a second array of the same length.
            parallel = "span" in roles and parameter.name.endswith("s")
            if parallel or parameter.type.name in SCALARS:
                return plain
            roles[index] = "copy" if parameter.type.const else "out"
        if KEEP_POINTERS.fullmatch(function.name) and "span" in roles:
            return plain
        return roles

    def wrapper(self, function: Function) -> list[str]:
        parameters, arguments, clears, pins = [], [], [], []
        roles, previous = self.roles(function), ""
        for parameter, role in zip(function.parameters, roles):
            name, kind = camel(parameter.name), self.passed(parameter.type)
            item, pinned = kind[:-1].replace("void", "byte"), name.lstrip("@") + "Pointer"
            if role == "span":
                parameters.append(f"{'ReadOnly' * parameter.type.const}Span<{item}> {name}")
                pins.append(f"fixed ({item}* {pinned} = &MemoryMarshal.GetReference({name}))")
                arguments.append(pinned)
            elif role == "length":
                arguments.append(f"({kind}){previous}.Length")
            elif role == "copy":
                parameters.append(f"{item} {name}")
                arguments.append(f"&{name}")
            elif role == "out":
                parameters.append(f"out {item} {name}")
                clears.append(f"{name} = default({item});")
                pins.append(f"fixed ({kind} {pinned} = &{name})")
                arguments.append(pinned)
            elif kind == "UIntPtr":
                parameters.append(f"long {name}")
                arguments.append(f"checked((UIntPtr)(ulong){name})")
            else:
                parameters.append(f"{'string' if parameter.type == STRING else kind} {name}")
                arguments.append(name)
            previous = name

        result = self.passed(function.result)
        call = f"BwNative.{function.name}({', '.join(arguments)})"
        if function.result == STRING:
            result, call = "string", f"Text({call})"
        elif function.result == ERROR:
            result, call = "BwError", f"*{call}"
        elif result == "UIntPtr":
            result = "int" if "span" in roles else "long"
            call = f"({result}){call}"
        name = pascal(function.name.removeprefix("bw_"))
        head = f"public static {result} {name}({', '.join(parameters)})"
        if not pins:
            return [*summary(function.comment), f"{head} =>", *indent([f"{call};"])]
        statement = f"{call};" if result == "void" else f"return {call};"
        return [*summary(function.comment), *block(head, [*clears, *pins, *indent([statement])])]


def write(api: Api) -> dict[str, list[str]]:
    """The lines for each gap in the template."""
    writer = Writer(api)
    types = [*map(enum, api.enums), *map(writer.struct, api.structs),
             *map(writer.delegate, api.callbacks)]
    return {
        "types": paragraphs(types),
        "constants": [line for item in api.constants for line in constant(item)],
        "wrappers": paragraphs([*map(writer.wrapper, api.functions)]),
        "natives": paragraphs([*map(writer.native, api.functions)]),
    }
