"""Writes the declarations for LuaJIT's FFI."""
import re

from api import Api


def number(literal: str) -> str:
    """A C literal without its suffix."""
    return re.sub("u$" if literal.startswith("0x") else "[uf]$", "", literal)


def write(api: Api) -> dict[str, list[str]]:
    """The lines for each gap in the template."""
    # An enum that is passed as an integer comes back as a Lua number, and needs no allocation.
    lines = [f"typedef uint32_t {enum.name};" for enum in api.enums]
    lines += [f"typedef struct {struct.name} {struct.name};" for struct in api.structs]
    lines += [f"typedef {callback.declare()};" for callback in api.callbacks]
    for struct in api.structs:
        if struct.fields:
            fields = [f"    {field.type.declare(field.name)};" for field in struct.fields]
            lines += [f"struct {struct.name} {{", *fields, "};"]
    lines += [f"{function.declare()};" for function in api.functions]

    constants = [*api.constants, *(item for enum in api.enums for item in enum.items)]
    return {
        "declarations": lines,
        "constants": [f"{c.name.removeprefix('BW_')} = {number(c.literal)}," for c in constants],
    }
