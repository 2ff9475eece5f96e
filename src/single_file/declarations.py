"""Finds, in C whose macros are expanded, the names declared at file scope and those of members."""
import re
from typing import Iterator

from tokens import Token, read_arguments

TAGS = ("struct", "union", "enum")
KEYWORD = re.compile(
    r"_[_A-Z]\w*|void|bool|char|short|int|long|float|double|(un)?signed|const|volatile|restrict")
# These take brackets, and declare nothing.
ANNOTATIONS = {"__attribute__", "__declspec", "_Alignas", "alignas", "_Static_assert",
               "static_assert", "_Pragma"}


def walk(words: list[Token]) -> Iterator[tuple[Token, list[str], str, tuple[str, ...]]]:
    """Each word with the three before it, the one after it, and the brackets around it.

    A brace appears among those as struct, union or enum if it opens the body of one.
    """
    texts = ["", "", "", *(word.text for word in words), ""]
    brackets: tuple[str, ...] = ()
    for index, word in enumerate(words):
        before = texts[index:index + 3]
        if word.text in (")", "]", "}"):
            brackets = brackets[:-1]
        yield word, before, texts[index + 4], brackets
        if word.text == "{":
            brackets += (next((text for text in before[1:] if text in TAGS), "{"),)
        elif word.text in ("(", "["):
            brackets += ("offsetof" if before[2] == "offsetof" else word.text,)


def is_declarator(before: list[str], after: str, depth: int) -> bool:
    """Whether a name is what a declaration declares, `depth` round brackets into it."""
    if depth == 0:
        return after in ("(", "[", "=", ";", ",", ":")
    return depth == 1 and after in (")", "[") and (
        before[1:] == ["(", "*"] or before == ["(", "*", "const"])


def members(words: list[Token]) -> set[Token]:
    """The words that declare or use a member of a struct or union."""
    found = set()
    for word, before, after, brackets in walk(words):
        depth = int(brackets[-1:] == ("(",))
        in_body = brackets[:len(brackets) - depth][-1:] in (("struct",), ("union",))
        if (before[2] in (".", "->") or (before[2] == "," and brackets[-1:] == ("offsetof",))
                or (in_body and after != "(" and is_declarator(before, after, depth))):
            found.add(word)
    return found


def without_annotations(words: list[Token]) -> list[Token]:
    kept = []
    index = 0
    while index < len(words):
        if words[index].text in ANNOTATIONS:
            index = read_arguments(words, index + 1)[1]
        else:
            kept.append(words[index])
            index += 1
    return kept


def declared(words: list[Token]) -> dict[str, bool]:
    """Each name that is declared at file scope, and whether the linker sees it."""
    names = {}
    external, named, is_body = True, False, False
    for word, before, after, brackets in walk(without_annotations(words)):
        text = word.text
        if not brackets and text in ("static", "typedef"):
            external = False
        elif not brackets and text == "{":
            is_body = before[2] == ")" and is_body
        elif not brackets and (text == ";" or (text == "}" and is_body)):
            external, named, is_body = True, False, False
        elif not brackets and text in ("=", ","):
            named, is_body = text == "=", False
        elif word.kind != "name" or KEYWORD.fullmatch(text) or "{" in brackets:
            continue
        elif before[2] in TAGS:
            if after in ("{", ";"):
                names[text] = False
        elif brackets[-1:] == ("enum",):
            if before[2] in ("{", ","):
                names[text] = False
        elif not named and brackets in ((), ("(",)) and is_declarator(before, after, len(brackets)):
            names[text] = external
            named = is_body = True
    return names
