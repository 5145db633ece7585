"""Checked notes as lines for an editor, as JSON and as a page."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from ..theory.notes.documents.passages import Passage
from ..theory.notes.documents.tokens import Place
from ..theory.notes.reading.atoms import as_tex
from ..theory.notes.reading.building import atoms
from ..theory.notes.results import CheckedDocument, CheckedNotes, CheckedStep
from .pages import render
from .printable import printable

QUIET = ("proved", "definition", "informal")
ADVICE = "To decide more, split a step, or add what the prose says in a comment “banditproof: assume …”."


def headline(checked: CheckedNotes) -> str:
    if not checked.steps:
        return "No displayed formula has a relation, so nothing was checked."
    counts = ", ".join(f"{count} {verdict}" for verdict, count in checked.counts.items())
    return f"{len(checked.steps)} step{'s' * (len(checked.steps) != 1)}: {counts}."


def lines(checked: CheckedNotes) -> Iterator[str]:
    """A line for each step that its author should look at, beginning with its place."""
    for document in checked.documents:
        yield from (printable(f"{place}: note: {remark}") for place, remark in document.remarks)
        for step in document.steps:
            if step.verdict not in QUIET:
                yield from map(printable, explanation(step))
    if "undecided" in checked.counts:
        yield ADVICE


def explanation(step: CheckedStep) -> list[str]:
    first = f"{step.place}: {'minor ' * step.minor}{step.verdict}: {step.reason}"
    details = {"Read as": step.reading, "Witness": witness(step), "To mend": step.repair}
    return [first, *(f"    {label}: {detail}" for label, detail in details.items() if detail)]


def witness(step: CheckedStep) -> str:
    return ", ".join(f"{name} = {value}" for name, value in (step.witness or {}).items())


def as_json(checked: CheckedNotes) -> dict[str, Any]:
    return {
        "steps": [
            {
                **_place(step.place),
                "reading": step.reading,
                "verdict": step.verdict,
                "witness": step.witness and dict(step.witness),
                "reason": step.reason,
                "repair": step.repair,
                "minor": step.minor,
                "assumed": step.assumed,
                "using": list(map(_place, step.using)),
            }
            for step in checked.steps
        ],
        "symbols": [
            {"file": each.file, **vars(symbol)} for each in checked.documents for symbol in each.symbols
        ],
        "remarks": [
            {**_place(place), "text": text} for each in checked.documents for place, text in each.remarks
        ],
    }


def _place(place: Place) -> dict[str, Any]:
    return {"file": place.file, "line": place.line} | ({"cell": place.cell} if place.cell else {})


def page(checked: CheckedNotes) -> str:
    return render(
        "notes.html",
        checked=checked,
        documents=[(document, list(_blocks(document))) for document in checked.documents],
        headline=headline(checked),
        advice=ADVICE,
        witness=witness,
        unproved={step.place for step in checked.steps if step.verdict not in ("proved", "definition")},
    )


def _blocks(document: CheckedDocument) -> Iterator[tuple[str, Any]]:
    """Headings, paragraphs of (is it a formula, text) pairs, displays with steps, and other displays."""
    steps = {passage: list(run) for passage, run in groupby(document.steps, lambda step: step.passage)}
    for flows, run in groupby(enumerate(document.passages), lambda pair: pair[1].kind in ("prose", "inline")):
        if flows:
            pieces = [(each.kind == "inline", each.text or _tex(each)) for _, each in run]
            yield from [("paragraph", pieces)] if any(text.strip(" .,") for _, text in pieces) else []
            continue
        for position, passage in run:
            if passage.kind == "display":
                yield ("steps", steps[position]) if position in steps else ("display", _tex(passage))
            elif passage.kind == "heading" and passage.text:
                yield "heading", passage.text
            elif passage.is_statement:
                yield "label", passage.text.capitalize()


def _tex(passage: Passage) -> str:
    return as_tex(tuple(atom for atom in atoms(passage.tokens) if atom.text not in ("&", "&&")))
