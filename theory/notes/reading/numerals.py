"""The commas within a number, which would otherwise cut it into a list."""

import re
from collections.abc import Sequence

from ..documents.tokens import Token

GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:(?:,|\{,\})\d{3})+(?!,?\d)")
DECIMAL = re.compile(r"(?<=\d)\{,\}(?=\d)")


def with_whole_numerals(run: Sequence[Token]) -> list[Token]:
    """In brackets a bare comma stays, since [0,100] and x_{1,100} are lists."""
    marks = "".join(
        token.text[-1:] if len(token.text) == 1 or token.text in (r"\{", r"\}") else "?" for token in run
    )
    dropped = set[int]()
    for number in GROUPED.finditer(marks):
        depth = sum(
            marks.count(a, 0, number.start()) - marks.count(b, 0, number.start())
            for a, b in ("()", "[]", "{}")
        )
        if not depth or "{" in number.group():
            dropped.update(k for k in range(*number.span()) if not marks[k].isdigit())
    points = {x.start() + 1 for x in DECIMAL.finditer(marks) if x.start() not in dropped}
    dropped.update(k + step for k in points for step in (-1, 1))
    return [x._replace(text=".") if k in points else x for k, x in enumerate(run) if k not in dropped]
