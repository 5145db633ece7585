"""Measure `check` on any documents: verdicts, times, and slips planted one at a time.

    python benchmarks/notes.py [--steps] [--plant] [FILE...]

Whether a step is true and read as meant takes a reader, so `--steps` lists them all. A planted change
may leave its step true, so `--plant` lists each one.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from banditproof.formulas.printer import text
from banditproof.runtime.executor import Local
from banditproof.runtime.progress import silent
from banditproof.theory.notes.checking import at_sight, judged
from banditproof.theory.notes.documents.loading import MARKDOWN_FILES, TEX_FILES, load
from banditproof.theory.notes.judging.bench import Bench
from banditproof.theory.notes.judging.cases import case_of
from banditproof.theory.notes.judging.usable import usable_facts
from banditproof.theory.notes.outline.links import Link
from banditproof.theory.notes.outline.walking import Outline, outline
from banditproof.theory.notes.reading.atoms import Row, as_tex
from banditproof.theory.notes.reading.readings import readings
from banditproof.theory.notes.reading.scope import Informal, Unread

EXAMPLE = Path(__file__).parents[1] / "examples" / "notes" / "slides.tex"
CHANGES = {
    "constant": {str(digit): str(digit // 2 if digit > 2 else digit + 1) for digit in range(1, 10)},
    "sign": {"+": "-", "-": "+"},
}
TURNED = {"<=": ">=", ">=": "<=", "<": ">", ">": "<"}


def copied(document: Path, folder: Path) -> Path:
    """The document, in a copy of its project's texts."""
    project = next((x for x in document.parents if (x / ".git").exists()), document.parent)
    (folder / ".git").mkdir(parents=True)
    texts = (x for x in project.rglob("*") if x.suffix.lower() in (*TEX_FILES, *MARKDOWN_FILES))
    for path in (document, *(x for x in texts if ".venv" not in x.parts and x.is_file())):
        (copy := folder / path.relative_to(project)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return folder / document.relative_to(project)


def timed(document: Path) -> str:
    began, before = time.perf_counter(), os.times()
    command = [Path(sys.executable).with_name("banditproof"), "check", document.name, "--threads", "2"]
    finished = subprocess.run(command, cwd=document.parent, capture_output=True, text=True, check=False)
    assert finished.returncode in (0, 1), finished.stderr
    after = os.times()
    work = after.children_user + after.children_system - before.children_user - before.children_system
    return f"{time.perf_counter() - began:.1f} s, {work:.1f} s of processor time"


def edit_one_line(link: Link) -> None:
    """Add 0 to one side of a relation on the step's line."""
    lines = (path := Path(link.place.file)).read_text(encoding="utf-8").split("\n")
    position = link.place.line - 1
    lines[position] = re.sub(r"(\\[lg]eq?\b|[^:]=)", r"\1 0 + ", lines[position], count=1)
    path.write_text("\n".join(lines), encoding="utf-8")


def changed(row: Row, changes: dict[str, str]) -> Iterator[Row]:
    """The row with one atom changed, outside its indices and limits."""
    for k, atom in enumerate(row):
        others = [replace(atom, text=new, tex=new) for new in [changes.get(atom.text)] if new]
        for position, inner in enumerate(atom.args):
            others += (
                replace(atom, args=(*atom.args[:position], each, *atom.args[position + 1 :]))
                for each in changed(inner, changes)
            )
        if atom.text not in (r"\sum", r"\prod", r"\int"):
            others += (replace(atom, sup=each) for each in changed(atom.sup, changes))
        yield from ((*row[:k], other, *row[k + 1 :]) for other in others)


def planted(link: Link, walked: Outline) -> tuple[str, Link] | None:
    """The step with a constant or a sign of its right side changed, or with its direction turned."""
    draw = random.Random(link.number)
    options = {kind: [(link.sign, x) for x in changed(link.right, each)] for kind, each in CHANGES.items()}
    if turned := TURNED.get(link.sign.text):
        options["direction"] = [(replace(link.sign, text=turned), link.right)]
    if kinds := [kind for kind, each in options.items() if each]:
        sign, right = draw.choice(options[kind := draw.choice(kinds)])
        with suppress(Unread, Informal):
            found = tuple(readings((*link.left, sign, *right), walked.symbols))
            return kind, replace(link, sign=sign, right=right, readings=found)
    return None


def shown(link: Link) -> str:
    return text(link.readings[0].formula) if link.readings else as_tex((*link.left, link.sign, *link.right))


def measure(document: Path, lists_steps: bool, plants: bool) -> None:
    first = timed(document)
    walked, bench = outline(load(document).passages), Bench(Local(2), silent)
    _, found = judged(walked, bench)
    print(f"{document.name}: {dict(Counter(each.verdict for each in found.values()))}\n  first run: {first}")
    for link in walked.links if lists_steps else ():
        finding = found[link.number]
        print(f"  {link.number} line {link.place.line} {finding.verdict}: {shown(link)} | {finding.reason}")
    checked = [x for x in walked.links if found[x.number].verdict in ("proved", "needs", "undecided")]
    if plants:
        slips = {x.number: slip for x in checked if x.readings and (slip := planted(x, walked))}
        cases = {
            k: case_of(link, usable_facts(link, walked.symbols, found), walked.symbols, found)
            for k, (_, link) in slips.items()
            if not at_sight(link)
        }
        verdicts = {
            k: "witness" if each.verdict == "undecided" and each.witness else each.verdict
            for k, each in bench.findings(cases, "").items()
        }
        for k, (kind, link) in slips.items():
            print(f"  {k} {found[k].verdict}, {kind} -> {verdicts.get(k, 'definition')}: {shown(link)}")
        in_proved = Counter(verdict for k, verdict in verdicts.items() if found[k].verdict == "proved")
        print(f"  planted in proved steps: {dict(in_proved)}")
    if checked and document.suffix != ".ipynb":
        edit_one_line(checked[len(checked) // 2])
        print(f"  after an edit: {timed(document)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[EXAMPLE])
    parser.add_argument("--steps", action="store_true", help="list each step with its reading")
    parser.add_argument(
        "--plant", action="store_true", help="plant a slip in each step, and list the verdicts"
    )
    options = parser.parse_args()
    for document in options.files:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["BANDITPROOF_CACHE"] = f"{folder}/cache"
            measure(copied(document.resolve(), Path(folder, "project")), options.steps, options.plant)


if __name__ == "__main__":
    main()
