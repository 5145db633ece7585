"""Check documents: read each, and judge its steps."""

import os
from collections.abc import Iterator
from pathlib import Path

from ...formulas.printer import text
from ...runtime.errors import BadInput
from ...runtime.executor import Executor, Local
from ...runtime.progress import Progress, silent
from .documents.loading import load
from .documents.tokens import Place
from .judging.bench import Bench
from .judging.cases import StepCase
from .judging.findings import Finding
from .judging.settling import Settlement
from .judging.theorems import regret_theorem
from .outline.facts import Premise
from .outline.links import Link, fact_of
from .outline.walking import Outline, outline
from .reading.atoms import as_tex
from .reading.scope import Informal
from .results import CheckedDocument, CheckedNotes, CheckedStep
from .table import symbol_table

MOST_STEPS = 5_000


def check(
    *files: str | os.PathLike[str], executor: Executor | None = None, progress: Progress = silent
) -> CheckedNotes:
    """A verdict on each step of the displays in these LaTeX, Markdown, Quarto or notebook files."""
    if not files:
        raise BadInput("There is nothing to check; give a .tex, .md, .qmd or .ipynb file.")
    documents = {str(path): load(path) for path in map(Path, files)}
    checked, bench = list[CheckedDocument](), Bench(executor or Local(), progress)
    for name, document in documents.items():
        walked = outline(document.passages)
        if len(walked.links) > MOST_STEPS:
            raise BadInput(f"{name!r} has more than {MOST_STEPS:,} steps; check its chapters one by one.")
        steps = tuple(_steps(walked, bench))
        remarks = (*document.remarks, *walked.remarks)
        checked.append(CheckedDocument(name, tuple(document.passages), steps, symbol_table(walked), remarks))
    return CheckedNotes(tuple(checked))


def judged(walked: Outline, bench: Bench) -> tuple[dict[int, StepCase], dict[int, Finding]]:
    """By each step's number, its case if it needs the kernel, and its finding."""
    links = dict(enumerate(walked.links))
    plain = {k: finding for k, link in links.items() if (finding := at_sight(link))}
    settlement = Settlement({k: x for k, x in links.items() if k not in plain}, walked.symbols, plain, bench)
    settlement.reach()
    found = settlement.found
    unsettled = (
        k for k in links if found[k].verdict in ("undecided", "informal", "needs") and not links[k].is_skipped
    )
    theorems = {k: theorem for k in unsettled if (theorem := regret_theorem(links[k], walked.symbols))}
    simulated = bench.findings(theorems, "Simulating theorems")
    return settlement.cases, found | {
        k: x for k, x in simulated.items() if x.verdict == "slip" or found[k].verdict != "needs"
    }


def _steps(walked: Outline, bench: Bench) -> Iterator[CheckedStep]:
    cases, found = judged(walked, bench)
    for k, link in enumerate(walked.links):
        finding = found[k]
        facts = [cases[k].facts[position] for position in finding.using]
        yield CheckedStep(
            link.place,
            finding.verdict,
            as_tex(link.left),
            link.sign.tex,
            as_tex(link.right),
            link.continues,
            link.passage,
            finding.reading,
            finding.reason,
            finding.witness,
            finding.repair,
            finding.minor,
            assumed=(*finding.assumed, *(text(fact.formula) for fact in facts if not fact.place.line)),
            using=tuple(dict.fromkeys(x for fact in facts for x in _places(fact, walked) if x.line)),
        )


def _places(fact: Premise, walked: Outline) -> list[Place]:
    """What a chain says of its ends rests on each of its steps."""
    return [walked.links[k].place for k in fact.steps] or [fact.place]


def at_sight(link: Link) -> Finding | None:
    """The verdict, if it needs no kernel."""
    reading = text(link.readings[0].formula) if link.readings else None
    if link.is_skipped:
        return Finding("informal", reading, "A comment says to skip it.")
    if link.sign.text in (":=", "=:"):
        return Finding(
            "definition", reading, "" if reading else "Its meaning was not read, so nothing rests on it."
        )
    if isinstance(link.obstacle, Informal):
        return Finding("informal", reason="It is an approximation, a limit or an order of growth.")
    if link.obstacle:
        return Finding("unread", reason=f"We could not read it: {link.obstacle}.")
    head = link.readings[0].formula.args[0].name
    if link.may_define and not any(head in fact.formula.free for fact in link.facts):
        return Finding("definition", reading)
    meanings = [fact for fact in link.facts if link.may_define and fact.defined == head]
    if meanings and all(map(fact_of(link, (), (), False).is_another_number_for, meanings)):
        return Finding("definition", reading)
    return None
