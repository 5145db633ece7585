"""The steps of a document, each with the facts that stand above it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ....formulas.terms import Node
from ..documents.passages import THEOREMS, Passage, is_a_proof
from ..documents.tokens import Place
from ..reading.atoms import ROW_END, Atom, Row, every, has, split
from ..reading.chains import Chain, chains
from ..reading.conventions import MEANS, stem
from ..reading.symbols import Symbols
from . import cues
from .comments import VERBS, assumptions, corrections, read_comment
from .cues import FORMULA, Role
from .descriptions import Descriptions
from .facts import Premise, facts_in
from .links import Link, after_its_proof, ends_of, fact_of, read_step
from .memory import Memory
from .proofs import Proofs
from .rewards import Noise
from .samples import SUBGAUSSIAN, Sample, sample, samples_near
from .turns import turns
from .vicinity import Vicinity

CLAIMED = ("stated", "event")


@dataclass
class Outline:
    symbols: Symbols
    links: list[Link] = field(default_factory=list[Link])
    remarks: list[tuple[Place, str]] = field(default_factory=list[tuple[Place, str]])


def outline(passages: list[Passage]) -> Outline:
    return _Walk(passages).outline


class _Walk:
    """Each kind of passage has the method of its name."""

    def __init__(self, passages: list[Passage]) -> None:
        self.text = Vicinity(passages)
        self.passages, self.rows = passages, self.text.rows
        self.comments = {k: read_comment(each) for k, each in enumerate(passages) if each.kind == "comment"}
        formulas = [
            *self.rows.values(),
            *(each.row for each in self.comments.values() if each.verb == "assume"),
        ]
        self.symbols = Symbols(formulas, corrections(list(self.comments.values())))
        self.outline = Outline(self.symbols)
        self.memory, self.proofs = Memory(), Proofs()
        self.samples: dict[str, Sample] = {}
        self.noise = Noise()
        self.prose = self.heading = self.policy = ""
        self.between = ""  # the words since the last formula
        self.descriptions = Descriptions(self.symbols)
        self.skip: Place | None = None
        self.on_the_event = self.is_chancy = self.follows_a_display = False
        self.theorem, self.proof = range(0), 0  # the steps of the last theorem, and the first of its proof
        self.last: tuple[Row, Node | None] = (), None  # the last side so far, and the first of its chain
        for position, passage in enumerate(passages):
            if position in self.rows:
                self._cross_the_words()
                self.follows_a_display = passage.kind == "display"
                if letter := self.text.reassigned(position):
                    self.memory.doubt(letter)
            getattr(self, f"_{passage.kind}")(position, passage)

    def _cross_the_words(self) -> None:
        words, self.between = self.between, ""
        if turns(words, self.follows_a_display):
            self.memory.turn()
            self.on_the_event = False
        self.on_the_event = cues.is_on_the_event(self.on_the_event, words, cues.last_sentence(self.prose))

    def _end_sentence(self) -> None:
        self.descriptions.in_sentence.clear()
        self.memory.end_sentence()

    def _take_the_law(self, noise: Noise) -> None:
        if self.noise.is_stated and not (noise.is_stated and noise.sigma == self.noise.sigma):
            self.memory.change_the_law()
        self.noise = noise

    def _prose(self, position: int, passage: Passage) -> None:
        opens = not position or self.passages[position - 1].kind not in ("inline", "comment")
        self.proofs.words(passage.text, opens, len(self.outline.links))
        self.prose = (self.prose + passage.text)[-2000:]
        self.between = (self.between + passage.text)[-2000:]
        self.is_chancy |= bool(cues.CHANCY.search(passage.text))
        self._take_the_law(self.noise.after_prose(passage.text, self.rows.get(position - 1, ())))
        if len(letter := self.rows.get(position - 1, ())) == 1 and cues.RANDOM.match(passage.text):
            self.memory.randomise(name := letter[0].text)
            self.symbols.corrections.random |= MEANS if name in MEANS else {name}
        self.descriptions.read_words(passage.text)
        if cues.OTHERWISE.search(passage.text):
            self.memory.other_case()
        if cues.FULL_STOP.search(passage.text):
            self._end_sentence()
        if cues.INDEPENDENT.search(passage.text) or SUBGAUSSIAN.search(passage.text):
            self.samples |= {
                x.name: x for x in samples_near(self.passages, self.rows, position, self.symbols)
            }

    def _break(self, position: int, _: Passage) -> None:
        self.between += " "
        if not self.text.touches_a_display(position):
            self.memory.end_paragraph()
            self.prose += ". "

    def _heading(self, _: int, passage: Passage) -> None:
        self.memory.end_section()
        self.proofs.heading(passage.text, len(self.outline.links))
        self.prose, self.heading, self.policy, self.on_the_event = "", passage.text, "", False
        self.is_chancy, self.theorem = False, range(0)
        self.descriptions.end_section()
        self.samples = {name: each for name, each in self.samples.items() if each.is_a_family}

    def _begin(self, position: int, passage: Passage) -> None:
        if passage.is_statement:
            self.memory.begin(passage.text)
            if THEOREMS.match(passage.text):
                self.proofs.state(passage.text, len(self.outline.links))
            elif is_a_proof(passage.text):
                self.proofs.prove(self.text.after(position)[:40], len(self.outline.links))
            self.proof = len(self.outline.links)
            self.prose += ". "

    def _end(self, _: int, passage: Passage) -> None:
        links, facts = self.outline.links, self.memory.recall()
        if self.memory.end(passage.text):
            self.proofs.end_statement(len(links))
            if is_a_proof(passage.text):
                self.proofs.end_proof()
            if is_a_proof(passage.text) and self.theorem.stop == self.proof:
                for k in (k for k in self.theorem if links[k].readings and not links[k].is_supposed):
                    links[k] = after_its_proof(links[k], links[self.proof :], facts)
            self.theorem = range(self.proof, len(links)) if THEOREMS.match(passage.text) else range(0)
            self.prose, self.on_the_event = self.prose + ". ", False

    def _around(self, position: int, itself: str = "") -> str:
        """The sentence that holds a formula."""
        return cues.last_sentence(self.prose) + itself + cues.first_sentence(self.text.after(position))

    def _inline(self, position: int, passage: Passage) -> None:
        role, row = cues.role_after(cues.last_sentence(self.prose)), self.rows[position]
        if self.memory.in_theorem and not role and cues.A_LIST_OF_HYPOTHESES.search(self.prose):
            role = Role.SUPPOSED
        after = self.text.after(position)
        if has(row, "=") and cues.UP_TO.match(after):
            row = self.rows[position] = ()  # "from t = 1 to T" gives t no value
        self.descriptions.read(row, self.prose, cues.first_sentence(after))
        self._take_the_law(self.noise.after_formula(row, self.prose))
        is_new = cues.FOR_ALL.search(self.prose) or (role is Role.SUPPOSED and after.startswith(" be "))
        if len(row) == 1 and row[0].is_bare and is_new:
            self.memory.generalise(row[0].text)
            self.memory.doubt(row[0].text)
        if len(row) == 1 and cues.NOT_NEGATIVE.search(self._around(position, "⟨!⟩")):
            bound = (*row, Atom(">=", passage.place, ""), Atom("0", passage.place, "0"))
            for fact in facts_in(bound, self.symbols, passage.place, Role.SUPPOSED):
                self.memory.add(fact, Role.SUPPOSED)
        if cues.NAMES_AN_EVENT.search(self.prose):
            event = self.text.named_event(position, self._around(position))
            for fact in facts_in(event, self.symbols, passage.place, None):
                self.memory.add(fact, None)
        is_general = bool(cues.EVERY.search(self._around(position)))
        facts = list(facts_in(row, self.symbols, passage.place, role, is_general))
        if not facts and has(row, "="):
            self.memory.untune(x.text for each in every(split(row, "=")[0]) for x in each)
        for fact in facts:
            self.memory.add(fact, role)
        self.prose += FORMULA

    def _comment(self, position: int, passage: Passage) -> None:
        comment, remarks = self.comments[position], self.outline.remarks
        if comment.verb == "skip":
            self.skip = passage.place
        elif comment.verb == "independent":
            self.samples |= {
                x.name: x for row in split(comment.row, ",") if (x := sample(FORMULA, [row], 0, self.symbols))
            }
        elif comment.verb == "policy":
            self.policy = comment.text.lower()
        elif comment.verb == "assume":
            for fact in (facts := assumptions(comment, self.symbols, passage.place)):
                self.memory.keep(fact, "section" if self.heading else "document")
            if not facts:
                remarks.append((passage.place, f"The assumption {comment.text!r} could not be read."))
        elif comment.verb not in VERBS:
            remarks.append((passage.place, f"{comment.verb!r} is not one of {', '.join(VERBS)}."))

    def _display(self, position: int, passage: Passage) -> None:
        role = cues.role_of_display(cues.last_sentence(self.prose))
        self.on_the_event |= role is Role.EVENT
        is_general = bool(cues.EVERY.search(self._around(position)))
        afterthoughts = [
            fact
            for k in self.text.afterthoughts(position)
            for fact in facts_in(self.rows[k], self.symbols, self.passages[k].place, Role.SUPPOSED, False)
        ]
        for fact in (each for each in afterthoughts if each.defined):
            self.memory.add(fact, Role.SUPPOSED)  # first, so that the display is about the new meaning
        for chain in chains(self.rows[position]):
            beside = [
                x
                for row in chain.conditions
                for x in facts_in(row, self.symbols, passage.place, Role.CONDITION, False)
            ]
            self._chain(chain, position, (*afterthoughts, *beside), role, is_general or chain.is_general)
        ends = has(tuple(x for x in self.rows[position] if x.text not in (ROW_END, "&"))[-1:], ".")
        self.prose += FORMULA + (". " if ends else " so ")
        self._end_sentence()

    def _chain(
        self, chain: Chain, position: int, beside: tuple[Premise, ...], role: Role | None, is_general: bool
    ) -> None:
        links, carried = self.outline.links, not chain.sides[0]
        sides, start = [chain.sides[0] or self.last[0], *chain.sides[1:]], len(links)
        head, aimed = self.last[1] if carried else None, role if role is Role.AIMED_AT else None
        is_supposed = (
            (chain.is_supposed or role in (Role.SUPPOSED, Role.CONDITION))
            and not carried
            and not chain.signs[1:]
        )
        for k, sign in enumerate(chain.signs):
            found, obstacle = read_step(sides[k], sign, sides[k + 1], self.symbols)
            head = head or (found[0].formula.args[0] if found and k == 0 else None)
            link = Link(
                place=sign.place,
                passage=position,
                left=sides[k],
                sign=sign,
                right=sides[k + 1],
                continues=k > 0,
                in_chain=carried or len(chain.signs) > 1,
                readings=found,
                obstacle=obstacle,
                facts=(*self._usable(), *beside),
                samples=tuple(self.samples.values()),
                noise=self.noise,
                number=start + k,
                chain=start - carried,
                head=head,
                is_supposed=is_supposed,
                is_by_chance=chain.is_by_chance or role is Role.EVENT,
                is_skipped=self._is_skipped(sign.place),
                described=self.descriptions.unread(self.samples.values()).union(
                    map(stem, self.memory.unsettled)
                ),
                signed=frozenset(self.descriptions.signed),
                on_the_event=self.on_the_event,
                takes_means=not self.is_chancy and bool(cues.TAKING_MEANS.search(self.prose[-200:])),
                policy=self.policy or cues.policy_in(f"{self.heading}. {self.prose[-300:]}"),
            )
            links.append(link)
            if found and not (found[0].is_truncated or found[0].is_an_order):
                self.memory.add(
                    fact_of(link, (start + k,), beside, is_general), role if is_supposed else aimed
                )
        self.last = sides[-1], head
        if ends := ends_of(links[start:]):
            whole = replace(links[-1], readings=(ends,), sign=replace(links[-1].sign, text="="))
            self.memory.add(fact_of(whole, tuple(range(start, len(links))), beside, is_general), aimed)

    def _usable(self) -> Iterator[Premise]:
        """The facts so far, but for what the text is in the course of proving."""
        barred = self.proofs.barred
        return (x for x in self.memory.recall() if x.standing not in CLAIMED or barred.isdisjoint(x.steps))

    def _is_skipped(self, place: Place) -> bool:
        """A comment skips the first step on its own line or below."""
        skip = self.skip
        is_skipped = bool(
            skip and skip._replace(line=0) == place._replace(line=0) and skip.line <= place.line
        )
        self.skip = None if is_skipped else skip
        return is_skipped
