"""The kernel's verdicts on the terminal and as JSON, each with an echo of what was understood."""

from collections.abc import Iterable

from rich.text import Text

from ...theory.kernel import Decision, text
from ...theory.proving import CheckedFile
from ..terminal import out, print_json

HEADINGS = {"bandit": "Bandit", "rule": "", "random": "Random", "independent": "", "subgaussian": ""}
ENDINGS = {"independent": "independent: {}", "subgaussian": "sub-Gaussian: {}"}
STYLES = {"proved": "bold green", "inconclusive": "bold yellow", "assumed": "bold cyan"}


def show_decision(decision: Decision, *, as_json: bool) -> None:
    if as_json:
        print_json(_outcome(decision) | _setting(decision) | {"notes": list(decision.notes)})
        return
    _row("Claim", text(decision.claim))
    _show_setting(decision, decision.notes)
    _show_verdict(decision.verdict, f" by {decision.method}" if decision.method else "")
    _show_failure(decision)


def show_file(checked: CheckedFile, *, as_json: bool) -> None:
    derivation = checked.derivation
    steps, last = list(zip(checked.line_numbers, derivation.steps, strict=False)), derivation.steps[-1]
    notes = [*checked.problem.notes, *dict.fromkeys(note for step in derivation.steps for note in step.notes)]
    failed_line = None if derivation.failed is None else checked.line_numbers[derivation.failed]
    assumed = [number for number, step in steps if step.method == "assumed"]
    given = f"given line{'s' * (len(assumed) > 1)} {', '.join(map(str, assumed))}" if assumed else None
    if as_json:
        summary = {"verdict": derivation.verdict, "witness": last.witness, "failed_line": failed_line}
        summary["reason"] = last.reason or given
        each = [{"line": number} | _outcome(step) | {"verdict": _word(step)} for number, step in steps]
        print_json(summary | _setting(last) | {"assumed_lines": assumed, "steps": each, "notes": notes})
        return
    _show_setting(last, notes)
    for number, step in steps:
        word = _word(step)
        _row(f"Line {number}", Text.assemble((f"{word:<9} ", STYLES.get(word, "bold red")), text(step.claim)))
    if failed_line is not None:
        _show_verdict(derivation.verdict, f" at line {failed_line}")
        _show_failure(last)
    else:
        _show_verdict("proved", f", {given}" if given else "")


def _word(step: Decision) -> str:
    return "assumed" if step.method == "assumed" else step.verdict


def _outcome(decision: Decision) -> dict[str, object]:
    return {
        "verdict": decision.verdict,
        "witness": decision.witness,
        "claim": text(decision.claim),
        "method": decision.method or None,
        "reason": decision.reason or None,
    }


def _setting(decision: Decision) -> dict[str, object]:
    return {
        "assumptions": [text(each) for each in decision.assumptions],
        "integers": sorted(decision.integers),
        **decision.declared,
    }


def _row(heading: str, content: str | Text) -> None:
    out.print(Text.assemble((f"{heading:<10}", "dim"), content), soft_wrap=True)


def _show_setting(decision: Decision, notes: Iterable[str]) -> None:
    for heading, words in decision.declared.items():
        _row(HEADINGS[heading], ENDINGS.get(heading, "{}").format(words))
    for position, assumption in enumerate(decision.assumptions):
        _row("" if position else "Assuming", text(assumption))
    if decision.integers:
        _row("Integers", ", ".join(sorted(decision.integers)))
    for note in notes:
        _row("Note", note)


def _show_verdict(verdict: str, detail: str) -> None:
    _row("Verdict", Text.assemble((verdict, STYLES.get(verdict, "bold red")), detail))


def _show_failure(decision: Decision) -> None:
    if decision.witness:
        _row(
            "Witness",
            ("; " if decision.declared else ", ").join(
                f"{name} = {value}" for name, value in decision.witness.items()
            ),
        )
    if decision.reason:
        _row("Reason", decision.reason)
