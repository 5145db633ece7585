"""What the words around a letter say of it."""

import re
from collections.abc import Iterable

from ..reading import logic
from ..reading.atoms import Row, every, has, split
from ..reading.conventions import ARMS, COMMON, COUNTS, MEANS, PARAMETERS, ROUNDS, SIZES, is_estimate, stem
from ..reading.symbols import Symbols
from . import cues
from .samples import Sample

REALS, NOISE = "bbR", ("epsilon", "eta")
SIGNED = re.compile(r"(?<!positive )(?<!negative )\b(?:real|noise)\b")
COMPARISONS = ("<", "<=", ">", ">=", "=")


class Descriptions:
    """What we can read goes to the symbols. Of the rest, we keep only which letters it is about."""

    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self.in_sentence: set[str] = set()  # the symbols that stand by themselves there
        self.in_section: set[str] = set()  # those that it describes in words, or by a law
        self.signed: set[str] = set()  # those that are usually positive, and may be negative there

    def end_section(self) -> None:
        self.in_section.clear()
        self.signed.clear()

    def read_words(self, words: str) -> None:
        self._symbols.has_another_base |= bool(cues.ANOTHER_BASE.search(words))

    def read(self, row: Row, prose: str, after: str) -> None:
        """`prose` leads up to the formula, and `after` is the rest of its sentence."""
        if not row:
            return
        symbols, name, before = self._symbols, row[0].text, cues.last_sentence(prose)
        self.read_words(before[-6:] + "".join(x.text for x in row[:2]))  # as in "base $2$"
        if len(letters := _names(row)) == 1 and _may_be_negative(row):
            self.signed |= letters & PARAMETERS
        is_called_signed = len(row) == 1 and SIGNED.search(before[-12:] + after)
        if name in PARAMETERS and (is_called_signed or _is_an_error(row)):
            self.signed.add(name)
        if row[-1].text == REALS and row[-1].sup and has(row, r"\in"):
            symbols.call_vectors(split(row, r"\in")[0])
        elif len(row) == 1 and cues.VECTORS.match(after):
            symbols.call_vectors(row)
        if row[0].is_name and stem(name) not in ARMS | ROUNDS:
            if not logic.states_something(row):
                self.in_sentence.add(stem(name))
            if re.search(r"\breal\b", before + after) and name in SIZES:
                symbols.corrections.reals.add(name)
        if stem(name) in COUNTS and cues.COUNTING.search(before + cues.FORMULA + after):
            symbols.counts.setdefault(name, bool(cues.BEFORE.search(before + after)))
        if name in ("X", "Y", "r", "R") and cues.A_REWARD.search(prose):
            symbols.rewards.add(name)
        if row[0].is_name and stem(name) not in COMMON | MEANS:
            is_in_words = cues.DESCRIBES.match(after) and not logic.states_something(row)
            if is_in_words or has(row, r"\sim"):
                self.in_section.add(stem(name))

    def unread(self, samples: Iterable[Sample]) -> frozenset[str]:
        """The letters of which the text says more than we read."""
        read = {each.name for each in samples if each.ends or each.sigma}
        return frozenset(self.in_sentence | (self.in_section - read))


def _names(row: Row) -> set[str]:
    return {x.text for each in every(row) for x in each if x.is_name and x.text != REALS}


def _is_an_error(row: Row) -> bool:
    """Whether it draws the letter as noise, or defines it as a difference that has no plain sign."""
    is_estimated = any(is_estimate(x.text) for x in row)
    is_a_difference = has(row[1:2], "=", ":=") and has(row, "-")
    return (row[0].text in NOISE or is_estimated) and (is_a_difference or has(row[1:2], r"\sim"))


def _may_be_negative(row: Row) -> bool:
    """Whether it gives a range with a negative number in it, or all the reals."""
    lists = (row, *(x.inside for x in row if x.closer))
    opens = any(has(part[:1], "-", r"\pm") for each in lists for part in split(each, ",", *COMPARISONS))
    return logic.states_something(row) and (opens or any(x.text == REALS and x.is_bare for x in row))
