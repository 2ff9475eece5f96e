"""Splits C into lines of tokens, and expands macros while each token keeps its identity."""
from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Iterator

TOKEN = re.compile(
    r"""(?P<newline>\n)
      | (?P<space>(?:[ \t]|\\\n)+)
      | (?P<comment>//[^\n]*|/\*.*?\*/)
      | (?P<literal>(?:u8|[uUL])?(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')
                   |\.?\d(?:[eEpP][+-]|[\w.])*)
      | (?P<name>[A-Za-z_]\w*)
      | (?P<mark>\.\.\.|->|\#\#|[=!<>]=|.)""",
    re.VERBOSE | re.DOTALL)


@dataclass(eq=False)
class Token:
    kind: str
    text: str
    spelling: str  # What is written in its place.
    pinned: bool = False  # Whether it must keep its spelling, as a member or a pasted word must.


class Line:
    """One line, with its continuations."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.words = [t for t in tokens if t.kind not in ("space", "comment", "newline")]
        texts = [word.text for word in self.words]
        self.directive = texts[1] if len(texts) > 1 and texts[0] == "#" else ""
        self.operand = "".join(texts[2:])


def read_lines(text: str) -> Iterator[Line]:
    tokens = []
    for match in TOKEN.finditer(text.rstrip() + "\n"):
        tokens.append(Token(match.lastgroup or "", match[0], match[0]))
        if match.lastgroup == "newline":
            yield Line(tokens)
            tokens = []


def read_arguments(words: list[Token], start: int) -> tuple[list[list[Token]], int]:
    """What the brackets that open at `start` hold, split at commas, and the index after them."""
    arguments: list[list[Token]] = [[]]
    depth = 0
    for index in range(start + 1, len(words)):
        word = words[index]
        depth += (word.text == "(") - (word.text == ")")
        if depth < 0:
            return arguments, index + 1
        if word.text == "," and depth == 0:
            arguments.append([])
        else:
            arguments[-1].append(word)
    return arguments, len(words)


class Macro:
    """A #define. `parameters` is None if it takes no arguments."""

    def __init__(self, line: Line) -> None:
        self.name = line.words[2].text
        self.parameters: list[str] | None = None
        start = 3
        if line.tokens[line.tokens.index(line.words[2]) + 1].text == "(":
            groups, start = read_arguments(line.words, 3)
            self.parameters = [g[0].text.replace("...", "__VA_ARGS__") for g in groups if g]
        self.body = line.words[start:]
        for word in line.words[3:]:
            word.pinned |= word.text in (self.parameters or [])

    def substitute(self, arguments: list[list[Token]]) -> list[Token]:
        """The body with arguments in place, pinning those that it pastes or makes strings of."""
        values = dict(zip(self.parameters or [], arguments))
        if "__VA_ARGS__" in values:
            comma = Token("mark", ",", ",")
            rest = arguments[len(values) - 1:]
            values["__VA_ARGS__"] = [word for group in rest for word in [comma, *group]][1:]
        result: list[Token] = []
        operator = ""
        for word in self.body:
            if word.text in ("#", "##"):
                operator = word.text
                continue
            value = values.get(word.text, [word])
            if operator == "#":
                for part in value:
                    part.pinned = True
                value = [Token("literal", '""', '""')]
            elif operator == "##" and value and result and result[-1].kind != "mark":
                left = result.pop()
                left.pinned = value[0].pinned = True
                text = left.text + value[0].text
                value = [Token(left.kind, text, text), *value[1:]]
            result += value
            operator = ""
        return result


def expand(words: list[Token], macros: dict[str, Macro], used: list[Token],
           active: frozenset[str] = frozenset()) -> list[Token]:
    """`words` with their macros expanded. Adds the tokens that named those macros to `used`."""
    result: list[Token] = []
    index = 0
    while index < len(words):
        word = words[index]
        index += 1
        macro = None if word.text in active else macros.get(word.text)
        called = index < len(words) and words[index].text == "("
        if macro is None or (macro.parameters is not None and not called):
            result.append(word)
            continue
        arguments: list[list[Token]] = []
        if macro.parameters is not None:
            arguments, index = read_arguments(words, index)
        used.append(word)
        if not any(part.text in ("#", "##") for part in macro.body):
            arguments = [expand(argument, macros, used, active) for argument in arguments]
        result += expand(macro.substitute(arguments), macros, used, active | {macro.name})
    return result
