from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from ...runtime.errors import BadInput
from ..options import Json

SIGNS = "<>=≤≥≠⩽⩾∈\\"
CONTEXT = {"ignore_unknown_options": True}  # a claim may start with a minus sign


def command(
    claim: Annotated[
        str, typer.Argument(metavar="CLAIM", help='A statement such as "ln x <= x - 1", or a file of steps.')
    ],
    assume: Annotated[
        list[str] | None,
        typer.Option(metavar="RELATION", help='A condition such as "x > 0". May be repeated.'),
    ] = None,
    integer: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A variable that is an integer. May be repeated.")
    ] = None,
    hint: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help='Advice such as "induction on N". May be repeated.'),
    ] = None,
    random: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A letter that is random. May be repeated.")
    ] = None,
    independent: Annotated[
        list[str] | None,
        typer.Option(metavar="NAMES", help='Mutually independent letters, such as "X, Y". May be repeated.'),
    ] = None,
    bandit: Annotated[
        str | None,
        typer.Option(
            metavar="POLICY", help="Speak of a bandit, under 'any' policy, an id, a formula or FILE.py."
        ),
    ] = None,
    subgaussian: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help='Sub-Gaussian noise, such as "X with sigma". May be repeated.'),
    ] = None,
    json: Json = False,
) -> None:
    """Prove or refute a statement, or check a derivation step by step."""
    from concurrent.futures import ThreadPoolExecutor

    from ...runtime.killable import killable

    with ThreadPoolExecutor() as meanwhile:  # the kernel's process loads z3 while this one loads the rest
        meanwhile.submit(killable, lambda: bool(import_module("banditproof.theory.kernel.decision")))
        from ...theory.probability.declarations import read_noise
        from ...theory.proving import prove, prove_file
        from ..views import proof

    noise = {name: sigma for each in subgaussian or () for name, sigma in read_noise(each).items()}
    chance: dict[str, Any] = {
        "random": random or (),
        "independent": independent or (),
        "bandit": _policy(bandit),
        "subgaussian": noise,
    }
    if _names_a_file(claim):
        if hint:
            raise BadInput("--hint is for a single claim; in a file, end the step with 'by' and the hint.")
        checked = prove_file(claim, assume or (), integer or (), **chance)
        proof.show_file(checked, as_json=json)
        verdict = checked.derivation.verdict
    else:
        decision = prove(claim, assume or (), integer or (), hint or (), **chance)
        proof.show_decision(decision, as_json=json)
        verdict = decision.verdict
    raise typer.Exit(0 if verdict == "proved" else 1)


def _policy(name: str | None) -> object:
    if name is None or name.lower() == "any":
        return name and "any"
    from ...reference.lookup.loading import load_policy

    return load_policy(name)


def _names_a_file(argument: str) -> bool:
    """Every statement holds a comparison, and few file names do."""
    try:
        return Path(argument).exists() or (
            not set(argument) & set(SIGNS) and Path(argument).suffix[1:].isalpha()
        )
    except (OSError, ValueError):
        return False
