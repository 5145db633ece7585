"""One step with all that its verdict depends on, and nothing else, so that the verdict can be kept."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ....formulas.chance import has_means
from ....formulas.terms import Formula, conjuncts, free, var, walk
from ..outline.facts import Premise, is_an_update, reached
from ..outline.links import Link, fact_of
from ..outline.rewards import Noise
from ..outline.samples import Sample
from ..reading.conventions import COMMON, stem
from ..reading.readings import Reading
from ..reading.symbols import Symbols
from .findings import Finding
from .model import usual_facts
from .usable import is_a_claim

NEARBY, RECENT = 16, 8


@dataclass(frozen=True)
class Declared:
    """What is known of the letters in a case."""

    random: tuple[str, ...]
    constants: tuple[str, ...]
    integers: tuple[str, ...]
    reals: tuple[str, ...]
    made: tuple[tuple[str, tuple[str, ...]], ...]  # the letters that we made up, with the letters within each
    samples: tuple[Sample, ...]
    noise: Noise
    indices: frozenset[str]  # the letters that the document uses as indices
    signed: frozenset[str]  # those that are not positive here, as they usually are
    varying: tuple[str, ...] = ()  # further letters that may be random

    def allowed(self, defaults: Iterable[Formula]) -> list[Formula]:
        """Those that call no letter positive which the text lets be negative."""
        return [x for x in defaults if not (x.op in (">", ">=") and x.args[0] in map(var, self.signed))]


@dataclass(frozen=True)
class StepCase:
    readings: tuple[Reading, ...]
    facts: tuple[Premise, ...]
    sure: tuple[bool, ...]  # for each fact
    declared: Declared
    may_be_set: bool  # the text may be supposing it, or giving a letter its value
    in_chain: bool
    on_the_event: bool
    is_qualified: bool  # the text describes one of its letters, as in "since X is binary"
    local: tuple[Premise, ...]  # the facts that may hold only in their own passage
    left: tuple[Premise, ...]  # those of them whose passage the text has left
    shaky: tuple[Premise, ...]  # the facts on which no slip may rest, since words may have ended them
    is_hasty: bool = False  # only the search is tried

    def with_only(self, kept: Sequence[int], random: frozenset[str]) -> "StepCase":
        """The case with the facts at these positions. The others may have shown letters to be `random`."""
        facts, sure = (tuple(each[k] for k in kept) for each in (self.facts, self.sure))
        return replace(
            self, facts=facts, sure=sure, declared=replace(self.declared, varying=tuple(sorted(random)))
        )


def case_of(link: Link, usable: list[Premise], symbols: Symbols, found: Mapping[int, Finding]) -> StepCase:
    """`found` has the verdicts on the steps above, so far as they are known."""
    known = symbols.corrections
    facts = _related(link, usable, symbols)
    names = free(*(each.formula for each in (*link.readings, *facts)))
    declared = Declared(
        *(
            tuple(x for x in sorted(names) if x.removesuffix("_of") in said)
            for said in (known.random, known.constants, known.integers, known.reals)
        ),
        made=tuple(
            (x, tuple(sorted(parts)))
            for x in sorted(names)
            if x in symbols.letters and (parts := symbols.letters[x].parts) is not None
        ),
        samples=tuple(each for each in link.samples if each.name in names),
        noise=link.noise,
        indices=names & symbols.indices,
        signed=names & link.signed,
    )
    proved = {
        k for fact in facts for k in fact.steps if link.readings[0].laws and k in found and found[k].is_sure
    }
    sure = tuple(
        bool(
            fact.defined
            or fact.standing == "usual"
            or is_an_update(fact.formula)
            or (fact.steps and proved.issuperset(fact.steps))
        )
        or (link.takes_means and fact.standing in ("stated", "derived"))
        for fact in facts
    )
    local = tuple(fact for fact in facts if _is_local(fact, found))
    left = tuple(fact for fact in local if fact.reach != "near")
    return StepCase(
        link.readings,
        facts,
        sure,
        declared,
        link.is_supposed
        or link.may_update
        or link.may_name
        or (link.may_define and not is_a_claim(fact_of(link, (), (), False), facts)),
        link.in_chain,
        link.on_the_event or link.is_by_chance,
        any(stem(name) in link.described for name in link.readings[0].formula.free),
        local,
        left,
        tuple(
            fact for fact in facts if fact in left or fact.is_contested or (fact.defined and fact.is_behind)
        ),
    )


def bare_case(
    link: Link, usable: list[Premise], symbols: Symbols, found: Mapping[int, Finding]
) -> StepCase | None:
    """The step with its definitions alone. None if it has a mean: any fact may show a letter to be random."""
    case = case_of(link, [x for x in usable if x.defined], symbols, found)
    return (
        None
        if has_means(*(x.formula for x in (*case.readings, *case.facts)))
        else replace(case, is_hasty=True)
    )


def _is_local(fact: Premise, found: Mapping[int, Finding]) -> bool:
    """Whether it rests on the text's word, which may have come with a condition that we did not read."""
    is_earned = all(k in found and found[k].verdict == "proved" and not found[k].is_local for k in fact.steps)
    return fact.reach == "outdated" or (fact.reach != "throughout" and not (fact.steps and is_earned))


def _related(link: Link, facts: list[Premise], symbols: Symbols) -> tuple[Premise, ...]:
    """The definitions that the step rests on, and the nearest facts about its letters."""
    facts = [*usual_facts(link, facts, symbols), *facts]
    definitions = {fact.defined: fact for fact in facts if fact.defined}

    names = reached(link.readings[0].formula.free, definitions.values())

    def subject(fact: Premise) -> str:
        return next(part.name for part in walk(fact.formula) if part.name)

    def bears(fact: Premise) -> bool:
        letters = fact.conclusion.free - fact.general
        particular = letters - COMMON | {x.name for x in walk(fact.conclusion) if x.op == "at"}
        if not particular:
            return len(letters - names) <= 1 and bool(letters & names)
        is_near = fact in facts[-RECENT:] or (len(particular - names) <= 1 and len(letters - names) <= 3)
        return is_near and not (reached(particular, definitions.values()) - COMMON | particular).isdisjoint(
            names
        )

    chosen = [
        k for k, fact in enumerate(facts) if not fact.defined and fact.standing != "usual" and bears(fact)
    ][-NEARBY:]
    # A recent fact may bear on the step through another, as y ≤ 0 does through x ≤ y.
    between = names.union(*(facts[k].formula.free for k in chosen))
    chosen += [
        k
        for k, fact in list(enumerate(facts))[-RECENT:]
        if fact.standing != "usual" and not fact.defined and fact.formula.free - fact.general <= between
    ]
    guards = {guard for k in chosen for guard in facts[k].guards}
    chosen += [k for k, fact in enumerate(facts) if not fact.defined and guards & {*conjuncts(fact.formula)}]
    names = reached(names.union(*(facts[k].formula.free for k in chosen)), definitions.values())
    chosen += [k for k, x in enumerate(facts) if x.standing == "usual" and subject(x) in names]
    return tuple(
        fact
        for k, fact in enumerate(facts)
        if k in chosen or (definitions.get(fact.defined or "") is fact and fact.defined in names)
    )
