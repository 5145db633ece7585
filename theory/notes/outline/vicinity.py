"""What stands before and after a formula: its sentence, its paragraph and the formulas in them."""

import re
from collections.abc import Iterator
from itertools import islice

from ..documents.passages import Passage
from ..reading import logic, ranges
from ..reading.atoms import Atom, Row, has
from ..reading.building import atoms
from . import cues
from .cues import FORMULA


class Vicinity:
    """A position is that of a passage. `rows` has the formulas, by their positions."""

    def __init__(self, passages: list[Passage]) -> None:
        self.passages = passages
        self.rows = {
            k: atoms(each.tokens) for k, each in enumerate(passages) if each.kind in ("inline", "display")
        }

    def after(self, position: int) -> str:
        """The words that follow, with a mark for each inline formula."""
        return "".join(
            FORMULA if x.kind == "inline" else x.text if x.kind == "prose" else ". "
            for x in self.passages[position + 1 : position + 12]
        )

    def touches_a_display(self, position: int) -> bool:
        """Whether only breaks and comments part the passage from one."""
        sides = range(position - 1, -1, -1), range(position + 1, len(self.passages))
        nearest = (
            next((self.passages[k].kind for k in side if self._says_something(k)), "") for side in sides
        )
        return "display" in nearest

    def _says_something(self, position: int) -> bool:
        passage = self.passages[position]
        return (
            bool(passage.text.strip())
            if passage.kind == "prose"
            else passage.kind not in ("break", "comment")
        )

    def afterthoughts(self, position: int) -> Iterator[int]:
        """The positions of the formulas in a sentence such as "where c = 2", just after a display."""
        words = ""
        for k, passage in enumerate(self.passages[position + 1 : position + 14], position + 1):
            if passage.kind == "prose":
                words += passage.text
            elif (
                passage.kind == "inline"
                and cues.AFTERTHOUGHT.match(words)
                and not cues.FULL_STOP.search(words)
            ):
                yield k
                words += FORMULA
            elif passage.kind != "break" or words.strip():
                return

    def named_event(self, position: int, sentence: str) -> Row:
        """The definition in "Let G be the event that … for all a and s ≤ T", or nothing if it is unclear."""
        event, name = self.rows[position], next(self._formulas(range(position - 1, -1, -1)))
        count = cues.first_sentence(self.after(position)).count(FORMULA)
        later = list(islice(self._formulas(range(position + 1, len(self.passages))), count))
        is_general = bool(cues.EVERY.search(sentence))
        if (
            not all(map(ranges.begins, later))
            or is_general != bool(later)
            or re.search(r"\bsome\b", sentence)
        ):
            return ()
        place = event[0].place
        every = (atom for row in later for atom in (Atom(",", place, ","), Atom(r"\forall", place, ""), *row))
        return *name, Atom(":=", place, ":="), Atom(r"\{", place, r"\{", ((*event, *every),), closer=r"\}")

    def reassigned(self, position: int) -> str | None:
        """The letter to which the formula may give a value without an equation, as in "set δ to 1/T"."""
        name, *rest = self.rows[position] or (None,)
        if not (name and name.is_name):
            return None
        if has(tuple(rest[:1]), r"\gets", r"\to"):
            return name.text
        is_beside_a_value = any(self._is_a_value(position + 2 * step, position + step) for step in (-1, 1))
        return name.text if not rest and is_beside_a_value else None

    def _is_a_value(self, position: int, between: int) -> bool:
        """Whether a few words lead to an inline formula that is neither a statement nor a lone symbol."""
        row = self.rows.get(position, ())
        return (
            bool(row[1:] or (row and not row[0].is_name))
            and self.passages[position].kind == "inline"
            and not logic.states_something(row)
            and bool(cues.A_FEW_WORDS.fullmatch(self.passages[between].text))
        )

    def _formulas(self, positions: range) -> Iterator[Row]:
        return (self.rows[k] for k in positions if k in self.rows)
