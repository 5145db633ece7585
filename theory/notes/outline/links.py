"""A step as it stands in the text, and the facts that it leaves for later steps."""

from dataclasses import dataclass, replace

from ....formulas.terms import Node, build, free
from ..documents.tokens import Place
from ..reading.atoms import Atom, Row
from ..reading.conventions import COMMON
from ..reading.readings import Reading, readings
from ..reading.scope import Informal, Unread
from ..reading.symbols import Symbols
from .facts import Premise, apart, can_define, definition, is_an_update, loose_indices
from .rewards import Noise
from .samples import Sample


@dataclass(frozen=True)
class Link:
    """A step as it stands. It has `readings`, or else an `obstacle`."""

    place: Place
    passage: int
    left: Row
    sign: Atom
    right: Row
    continues: bool
    in_chain: bool
    readings: tuple[Reading, ...]
    obstacle: Unread | Informal | None
    facts: tuple[Premise, ...]
    samples: tuple[Sample, ...]
    noise: Noise
    number: int
    chain: int  # the number of its chain's first step
    head: Node | None  # the first side of its chain
    is_supposed: bool
    is_by_chance: bool  # the text claims it only on an event
    is_skipped: bool
    described: frozenset[str]  # the symbols of which the text may say more than we read
    signed: frozenset[str]  # those that are usually positive, and that it lets be negative
    on_the_event: bool  # the text supposes that its good event holds
    takes_means: bool  # it says "taking expectations", in a section that speaks of no event
    policy: str | None  # the one that the text is about, if we know it

    @property
    def may_define(self) -> bool:
        return (
            bool(self.readings)
            and can_define(self.readings[0].formula)
            and (self.sign.text != "=" or not self.continues)
        )

    @property
    def may_update(self) -> bool:
        return bool(self.readings) and not self.in_chain and is_an_update(self.readings[0].formula)

    @property
    def may_name(self) -> bool:
        """Whether it is an equation that says which arm is chosen, or with a side that is a new letter."""
        formula = self.readings[0].formula
        if formula.op != "==":
            return False
        known = free(*(fact.formula for fact in self.facts))
        left, right = formula.args
        chosen = [y for x, y in zip(left.args, right.args, strict=False) if x.name.endswith("_star")]
        is_a_choice = any(x.name.startswith("arg") for x in (right, *chosen))
        return (left.op in ("var", "at") and is_a_choice) or any(
            side.op in ("var", "at") and side.name not in known | other.free | COMMON
            for side, other in ((left, right), (right, left))
        )


def ends_of(links: list[Link]) -> Reading | None:
    """What a chain says of its first side and its last, if its signs point one way."""
    if not links[1:] or not (links[0].readings and links[-1].readings):
        return None
    first, last = links[0].readings[0], links[-1].readings[0]
    signs = {link.sign.text for link in links} - {"=", ":="}
    if (
        not (signs <= {"<", "<="} or signs <= {">", ">="})
        or last.is_truncated
        or last.is_an_order
        or len(first.laws | last.laws) > 1
    ):
        return None
    formula = build(min(signs, key=len, default="=="), first.formula.args[0], last.formula.args[1])
    return Reading(formula, (*first.asides, *last.asides), laws=first.laws | last.laws)


def fact_of(link: Link, numbers: tuple[int, ...], beside: tuple[Premise, ...], is_general: bool) -> Premise:
    """A step holds for each of its indices, where the conditions on those indices hold."""
    reading, indices = link.readings[0], loose_indices(link.readings[0].formula)
    if link.may_define:
        return definition(reading, link.place, numbers, link.is_supposed or link.sign.text != "=")
    if (link.is_supposed and not link.may_update) or link.is_by_chance:
        general = indices if is_general else frozenset[str]()
        return Premise(
            reading, "event" if link.is_by_chance else "supposed", link.place, general, numbers, True
        )
    supposed = (each for each in link.facts if each.standing == "supposed" and not each.general)
    conditions = [each.formula for each in supposed if each in beside or each.formula.free & indices]
    conditions += apart(reading.formula, indices)
    return Premise(reading, "stated", link.place, indices, numbers, True).granted(conditions)


def after_its_proof(theorem: Link, proof: list[Link], last: tuple[Premise, ...]) -> Link:
    """A theorem's step, with the facts at the end of its proof, on the conditions that each had."""
    numbered, letters = {link.number: link for link in proof}, theorem.readings[0].formula.free
    added: list[Premise] = []
    for fact in (each for each in last if each not in theorem.facts):
        if fact.defined and fact.defined not in letters:
            added.append(fact)
        elif fact.standing in ("stated", "event") and fact.steps and fact.steps[-1] in numbered:
            link = numbered[fact.steps[-1]]
            own = (
                x
                for x in link.facts
                if x not in theorem.facts and (x.standing == "supposed" or x.defined in letters)
            )
            granted = fact.granted(x.formula for x in own if x.formula.free & (letters | fact.formula.free))
            added.append(replace(granted, standing="event") if link.on_the_event else granted)
    return replace(
        theorem, facts=(*theorem.facts, *added), on_the_event=theorem.on_the_event or theorem.is_by_chance
    )


def read_step(
    left: Row, sign: Atom, right: Row, symbols: Symbols
) -> tuple[tuple[Reading, ...], Unread | Informal | None]:
    """Its readings, or else the obstacle to reading it."""
    row = (*right, replace(sign, text=":="), *left) if sign.text == "=:" else (*left, sign, *right)
    try:
        return tuple(readings(row, symbols)), None
    except (Unread, Informal) as obstacle:
        return (), obstacle
