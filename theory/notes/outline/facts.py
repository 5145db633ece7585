"""A formula that later steps may use."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from itertools import permutations
from typing import Literal

from ....formulas.chance import has_means
from ....formulas.terms import ONE, ZERO, Formula, Node, build, conjuncts, free, walk
from ..documents.tokens import Place
from ..reading.atoms import Row, has, split
from ..reading.conventions import ARMS, COMMON, PARAMETERS, ROUNDS, SIZES, stem
from ..reading.readings import Reading, readings
from ..reading.scope import Informal, Unread
from ..reading.symbols import Symbols
from .cues import Role

BOUNDED = (
    "X",
    "Y",
    "Z",
    "x",
    "r",
    "R",
    "l",
    "ell",
    "c",
    "g",
    "mu",
    "p",
)  # rewards, losses, means and chances
PAID = ("X", "Y", "r", "l", "ell", "mu", "Delta")
Standing = Literal[
    "definition", "supposed", "stated", "event", "usual", "derived"
]  # the last follows from the others
# Where the text surely means it: throughout its scope, up to here, in a passage that it has since left,
# or under a law of the rewards, or a meaning of a letter, that it may since have replaced.
Reach = Literal["throughout", "near", "left", "outdated"]
STANDINGS: dict[Role | None, Standing] = {
    Role.EVENT: "event",
    Role.SUPPOSED: "supposed",
    Role.CONDITION: "supposed",
}


@dataclass(frozen=True)
class Premise:
    """It holds for all values of its `general` letters. A definition gives the meaning of its left side."""

    reading: Reading
    standing: Standing
    place: Place = field(compare=False)
    general: frozenset[str] = frozenset()
    steps: tuple[int, ...] = field(default=(), compare=False)  # those that it comes from, by number
    is_displayed: bool = False
    is_announced: bool = field(default=False, compare=False)  # as a definition, by := or by "let"
    reach: Reach = field(default="near", compare=False)
    meanings: frozenset[Formula] = field(default=frozenset(), compare=False)  # what was in force
    is_behind: bool = field(default=False, compare=False)  # the text has turned since
    is_contested: bool = field(default=False, compare=False)  # a new choice, or else a wrong calculation

    @property
    def formula(self) -> Formula:
        return self.reading.formula

    @property
    def defined(self) -> str | None:
        return self.formula.args[0].name if self.standing == "definition" else None

    @property
    def is_a_choice(self) -> bool:
        """Whether it gives a value to a usual parameter, as in η = 1/√T."""
        return self.defined in PARAMETERS and not self.general

    def is_another_number_for(self, other: "Premise") -> bool:
        """Whether both give one letter a number, as the rows of a table do."""
        is_numeric = bool(self.defined) and not free(self.formula.args[1], other.formula.args[-1])
        return is_numeric and other.defined == self.defined and other.formula != self.formula

    @property
    def is_a_tuning(self) -> bool:
        """Whether it is a choice in terms of other parameters, such as words can undo."""
        return self.is_a_choice and self.formula.free <= COMMON

    @property
    def guards(self) -> tuple[Formula, ...]:
        return conjuncts(self.formula.args[0]) if self.formula.op == "=>" else ()

    @property
    def conclusion(self) -> Formula:
        return self.formula.args[1] if self.guards else self.formula

    @property
    def is_a_result(self) -> bool:
        """Whether it may rest on what was supposed, as "R = 0" may although it looks like a definition."""
        if self.defined:
            return not (self.is_announced or self.formula.args[1].free)
        return self.standing in ("stated", "event")

    @property
    def may_rest_on_the_law(self) -> bool:
        return not self.defined and any(x.op == "E" or stem(x.name) in PAID for x in walk(self.formula))

    def is_of_a_fixed(self, letter: str) -> bool:
        """Whether it has a chance or a mean, and a letter that usually stands there as a constant."""
        return has_means(self.formula) and not self.defined and letter in self.formula.free & COMMON

    def as_a_claim(self) -> "Premise":
        """An equation that only looked like a definition lasts no longer than any other statement."""
        reach = "left" if self.is_behind else "near"
        return replace(self, standing="stated", reach="outdated" if self.reach == "outdated" else reach)

    def granted(self, conditions: Iterable[Formula]) -> "Premise":
        """The fact, as holding only where the conditions do."""
        guards = list(dict.fromkeys((*self.guards, *(x for each in conditions for x in conjuncts(each)))))
        return self.under(guards)

    def under(self, guards: list[Formula]) -> "Premise":
        """The conclusion, with these guards in place of its own."""
        formula = (
            build("=>", reduce(partial(build, "and"), guards), self.conclusion) if guards else self.conclusion
        )
        return replace(self, reading=replace(self.reading, formula=formula))


def reached(names: frozenset[str], definitions: Collection[Premise]) -> frozenset[str]:
    """These letters, and those that their definitions rest on."""
    wider = names.union(*(x.formula.free for x in definitions if x.defined in names))
    return names if wider == names else reached(wider, definitions)


def can_define(formula: Formula) -> bool:
    """Whether it has the form x = … or x[a, t] = …, with no x on the right."""
    if formula.op != "==":
        return False
    head, body = formula.args
    indices = {index.name for index in head.args if index.op == "var"}
    if head.op == "at" and body.op == "var" and body.name in ARMS:
        return False  # A[t] = k is an event
    return head.op in ("var", "at") and len(indices) == len(head.args) and head.name not in body.free


def is_an_update(formula: Formula) -> bool:
    """Whether it has the form w[t + 1] = …w[t]…, or w[0] = 1."""
    head, body = formula.args if formula.op == "==" else (formula, formula)
    if head.op != "at" or head in walk(body):
        return False
    is_a_start = not body.free - {"K"} and any(x in (ZERO, ONE) for x in head.args)
    earlier = (x for x in walk(body, enter_binders=False) if x.name == head.name)
    return is_a_start or any(
        {stem(y) for x in set(x.args) ^ set(head.args) for y in x.free} & ROUNDS for x in earlier
    )


def is_of_all_members(formula: Formula) -> bool:
    """Whether it is of a kind that is said of a whole family, as in x_t ∈ [0, 1] and Σ_a p_ta = 1."""
    match formula:
        case Node("and", (Node(">=" | "<=", low), Node("<=", high))):
            members = [x for x in low if x.op == "at" and x in high and stem(x.name) in BOUNDED]
            return bool(members) and all(x.op != "+" for x in (*low, *high))
        case Node("==", (Node("sum"), total)):
            return total == ONE
        case _:
            return False


def good_event(fact: Premise) -> Premise | None:
    """What happens on the event that the fact names, or shows to be likely."""
    match fact.conclusion:
        case Node(">=" | ">", (Node("E", (Node("ind", (event,)),)), Node("-", (one, _)))) if one == ONE:
            general = frozenset[str]()
        case Node("==", (_, Node("ind", (event,)))) if fact.defined and _is_a_promise(event):
            general = fact.general
        case _:
            return None
    return replace(
        fact, reading=replace(fact.reading, formula=event), standing="event", general=general, steps=()
    )


def _is_a_promise(event: Formula) -> bool:
    """Whether it says that estimates are close, as a good event does and a bad one does not."""
    if event.op in ("forall", "and"):
        return all(map(_is_a_promise, event.args[2:] or event.args))
    return event.op in ("<", "<=") and event.args[0].op == "abs"


def loose_indices(formula: Node) -> frozenset[str]:
    """The free letters that index a family, such as the t and a of N[t, a]."""
    indexing = {
        x.name for part in walk(formula) if part.op == "at" for x in walk(*part.args) if x.op == "var"
    }
    return frozenset(indexing & formula.free & (ARMS | ROUNDS | SIZES - {"K", "T"}))


def apart(formula: Formula, general: frozenset[str]) -> Iterator[Formula]:
    """The guards that a strict comparison leaves unsaid: μ_1 < μ_i is not meant of i = 1."""
    members = [x for x in walk(formula, enter_binders=False) if x.op == "at"]
    for one, other in permutations(members, 2) if formula.op in ("<", ">", "!=") else ():
        for index, rival in zip(one.args, other.args, strict=False) if one.name == other.name else ():
            if index.op == "var" and index.name in general - rival.free:
                yield build("!=", index, rival)


def definition(reading: Reading, place: Place, steps: tuple[int, ...], is_announced: bool) -> Premise:
    head = reading.formula.args[0]
    return Premise(reading, "definition", place, head.free - {head.name}, steps, is_announced=is_announced)


def facts_in(
    row: Row, symbols: Symbols, place: Place, role: Role | None, is_general: bool = False
) -> Iterator[Premise]:
    """What a formula in the prose says, so far as it can be read."""
    if has(row, "=") and has(row, r"\dots"):
        row = tuple(replace(atom, text=r"\in") if atom.text == "=" else atom for atom in row)
    try:
        reading = readings(row, symbols)[0]
    except (Unread, Informal):
        parts = split(row, ";", r"\quad", ",")
        is_cut = any(part and all(x.text.isdigit() for x in part) for part in parts)  # as 0,5 would be
        for part in parts if parts[1:] and not is_cut else ():
            yield from facts_in(part, symbols, place, role, is_general)
        return
    standing = STANDINGS.get(role, "stated")
    for part in conjuncts(reading.formula) if has(row, "=", ":=") else (reading.formula,):
        is_a_case = role is Role.CONDITION and not has(row, ":=") and not part.args[-1].free  # for t = 1
        if reading.duties or reading.is_truncated or reading.is_an_order:
            return
        if can_define(part) and role is not Role.EVENT and not is_a_case:
            yield definition(
                replace(reading, formula=part), place, (), standing == "supposed" or has(row, ":=")
            )
        else:
            is_of_indices = part.free <= loose_indices(part) | PARAMETERS
            general = (
                loose_indices(part)
                if (is_general or is_an_update(part) or is_of_all_members(part)) and not is_of_indices
                else frozenset[str]()
            )
            yield Premise(replace(reading, formula=part), standing, place, general).granted(
                apart(part, general)
            )
