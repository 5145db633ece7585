from pathlib import Path
from typing import Annotated

import typer

from ..options import ClusterAddress, Json, Threads, open_executor


def command(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="LaTeX, Beamer, Markdown, Quarto or notebook files."),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the page.")] = Path(
        "banditproof-notes"
    ),
    json: Json = False,
    threads: Threads = None,
    cluster: ClusterAddress = None,
) -> None:
    """Check each step of the displayed formulas in lecture notes.

    Status 1 means that some step is a slip, and 2 that there was no step to check.
    """
    from ...reports import notes
    from ...runtime.files import OutputFolder
    from ...theory.notes import check
    from .. import terminal

    with open_executor(cluster, threads) as executor, terminal.progress_bar() as progress:
        checked = check(*files, executor=executor, progress=progress)
    page = OutputFolder(out).write("index.html", notes.page(checked))
    if json:
        terminal.print_json(notes.as_json(checked))
    else:
        for line in notes.lines(checked):
            terminal.out.print(line, soft_wrap=True)
        terminal.out.print(f"{notes.headline(checked)} The page is {page}", soft_wrap=True)
    raise typer.Exit(1 if checked.slips else 0 if checked.steps else 2)
