"""The assignment's own examination: its solution must pass, and its blank template must not."""

from dataclasses import dataclass, replace

from ...runtime.errors import BadInput
from ...runtime.executor import Executor
from ..conformance import assumptions
from ..conformance.task import Files
from ..intake import Submission
from ..parts import grade_submission
from ..results import Result
from ..sandbox import Confinement
from .assignment import Assignment, Part


@dataclass(frozen=True)
class Vetting:
    part: Part
    seed: int
    confinement: Confinement


def vet(assignment: Assignment, seed: int, confinement: Confinement, executor: Executor) -> tuple[str, ...]:
    """What was assumed of each part's rule. An assignment that fails is refused, with the cause."""
    parts = [part for part in assignment.parts if part.task and not part.withheld and assignment.states_rules]
    found = executor.map(_vet, [Vetting(part, seed, confinement) for part in parts]) if parts else ()
    return tuple(note for notes in found for note in notes)


def _vet(trial: Vetting) -> list[str]:
    part, task = trial.part, trial.part.task
    assert task is not None

    def graded(name: str, files: Files) -> Result:
        # With the template known, its copy would be called blank unseen, and this check could not fail.
        unseen = replace(task, template={})
        return grade_submission(
            Submission(name, files), unseen, seed=trial.seed, confinement=trial.confinement
        )

    try:
        assumed = assumptions(task)
    except BadInput as error:
        raise BadInput(f"Nothing is graded, since the rule of {part.name} cannot be used. {error}") from None
    if task.solution and not (result := graded("solution", task.solution)).passed:
        raise BadInput(f"Nothing is graded, since the solution does not pass {part.name}. {_cause(result)}")
    if task.template and graded("template", task.template).passed:
        raise BadInput(
            f"Nothing is graded, since the blank template passes {part.name}. Either it holds the answer, "
            "or the call runs none of the code that students write."
        )
    return [f"{part.name}: {' '.join(assumed)}"] if assumed else []


def _cause(result: Result) -> str:
    crash = result.crash
    return result.reason + (f" ({crash.file}, line {crash.line})" if crash and crash.line else "")
