"""The parts of an assignment, drafted from a handout and its model solution."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from typing import Any

from ...runtime.errors import BadInput
from ..conformance import Task, assumptions
from ..conformance.rewards import Kind
from ..conformance.task import Constant, Files, Setting
from ..intake import Submission, cells_of
from ..parts import grade_submission
from ..results import Result
from ..sandbox import Confinement
from ..student import calls_for
from .assignment import Part

Definition = ast.ClassDef | ast.FunctionDef

OWN = Confinement.BEST  # the teacher's code
MOST_CALLS = 2
USUAL_ARMS = ((), (10,))  # any number, or the testbed's
DRAWS_GAUSSIAN = re.compile(rb"\b(normal|randn|gauss|standard_normal)\(")
DRAWS_BINARY = re.compile(
    rb"binomial|bernoulli|binary|\b0 or 1|\b(rand|random|uniform)\(\) *<", re.IGNORECASE
)
OTHER_ARMS = "greedy*(1 - {0}) + (1 - greedy)*{0}/(K - 1)"
# Rules that courses print, by their number of parameters. A stricter rule comes before one that permits it.
COMMON_RULES: Mapping[int, list[dict[str, str]]] = {
    0: [
        {"policy": "ucb1"},
        {"policy": "thompson"},
        {"index": "mean", "initial": "0"},
        {"index": "mean"},
        {"policy": "kl-ucb"},
    ],
    1: [
        {"index": "mean + {0}*sqrt(log(t)/N)"},
        {"index": "mean + sqrt({0}*log(t)/N)"},
        {"index": "mean + sqrt(log(K*T/{0})/N)"},
        {"index": "(S + {0})/(N + 1)"},
        {"index": "mean", "initial": "0", "explore": "{0}"},
        {"index": "mean", "explore": "{0}"},
        {"chances": OTHER_ARMS, "initial": "0"},
        {"chances": "exp(mean/{0})", "initial": "0"},
    ],
    2: [
        {"index": "mean", "initial": "{0}", "step": "{1}"},
        {"index": "mean", "initial": "0", "explore": "{0}", "step": "{1}"},
        {"index": "mean", "initial": "{0}", "explore": "{1}"},
    ],
    3: [{"index": "mean", "initial": "{0}", "explore": "{1}", "step": "{2}"}],
}


def draft_parts(handout: Files, solution: Files) -> tuple[list[Part], list[str]]:
    """A part for each piece of code that the solution fills in, and why any such piece is no part."""
    namesakes = {name: content for name, content in handout.items() if name in solution}
    given, solved = _definitions(handout) | _definitions(namesakes), _definitions(solution)
    filled = [name for name in solved if name in given and _code(solved[name][1]) != _code(given[name][1])]
    if not filled:
        raise BadInput(
            "The solution changes no class or function of the handout; check that they belong together."
        )
    blanks = {given[name][0] for name in filled}
    template = {name: handout[name] for name in handout if name in blanks}
    files = {name: handout[name] for name in handout if name not in blanks}
    base = Task(
        call="pass",
        solution={name: content for name, content in solution.items() if name not in files},
        template=template,
        files=files,
        rewards=_rewards_in(b"".join(handout.values())),
    )
    parts: list[Part] = []
    left_out: list[str] = []
    for entry in (entry for name in filled for entry in _entries(solved[name][1], given[name][1])):
        try:
            parts.append(Part(entry.rpartition(".")[2], _working_task(entry, base)))
        except BadInput as error:
            left_out.append(f"{entry} is left out: {error}")
    if not parts:
        raise BadInput(
            f"{' '.join(left_out)} Write the call yourself; the manual's assignments.md shows how."
        )
    return parts, left_out


def _rewards_in(handout: bytes) -> Kind:
    """Students may count on 0 and 1 only if the handout gives some sign of them."""
    if DRAWS_BINARY.search(handout):
        return "binary"
    return "gaussian" if DRAWS_GAUSSIAN.search(handout) else "unit"


def _definitions(files: Files) -> dict[str, tuple[str, Definition]]:
    """Each class and function, with its file."""
    found: dict[str, tuple[str, Definition]] = {}
    for cell in cells_of(Submission("", files))[0]:
        with suppress(SyntaxError, ValueError):
            found |= {s.name: (cell.file, s) for s in ast.parse(cell.text).body if isinstance(s, Definition)}
        # A blank may not parse, and is then unlike any solution.
        for name in re.findall(r"^(?:class|def) (\w+)", cell.text, re.MULTILINE):
            found.setdefault(name, (cell.file, ast.ClassDef(name, [], [], [], [])))
    return found


def _code(definition: Definition) -> list[str]:
    """The definition's lines, less comments and docstrings."""
    tree = ast.parse(ast.unparse(definition)) if definition.body else ast.Module([], [])
    for node in ast.walk(tree):
        if isinstance(node, Definition) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
    return [ast.dump(statement) for statement in tree.body]


def _entries(solved: Definition, given: Definition) -> list[str]:
    """The definition's name or, if several of its methods each run a loop of their own, theirs."""
    blank = {method.name: _code(method) for method in given.body if isinstance(method, ast.FunctionDef)}
    methods = (method for method in solved.body if isinstance(method, ast.FunctionDef))
    filled = [method for method in methods if blank.get(method.name, _code(method)) != _code(method)]
    whole = [method.name for method in filled if _loops_as_told(method)]
    return [f"{solved.name}.{name}" for name in whole] if len(whole) > 1 else [solved.name]


def _loops_as_told(method: ast.FunctionDef) -> bool:
    """Whether it is public, and an argument says how long a loop of it runs."""
    heads = [node.iter for node in ast.walk(method) if isinstance(node, ast.For)]
    heads += [node.test for node in ast.walk(method) if isinstance(node, ast.While)]
    read = {node.id for head in heads for node in ast.walk(head) if isinstance(node, ast.Name)}
    return not method.name.startswith("_") and any(formal.arg in read for formal in method.args.args[1:])


def _working_task(entry: str, base: Task) -> Task:
    """The task with the first call under which the solution passes, by a common rule or else by itself."""
    cause = "we found no call that plays it. If it takes a bandit, pass one whose rewards are pull(arm)."
    calls = calls_for(Submission("", base.solution), entry, files=base.files, confinement=OWN)
    for call, values in calls[:MOST_CALLS]:
        called = replace(base, call=_by_position(call, {**base.files, **base.solution}))
        for task in _tasks(called, values):
            try:
                if public := _by_common_rule(task):
                    return public
                if task.rewards == "unit":
                    continue  # only a common rule shows that the solution is meant for fractions
                assumptions(task)
            except BadInput as error:
                cause = str(error)
                continue
            if (result := _graded(base.solution, task)).passed:
                return task
            cause = result.reason
    raise BadInput(cause)


def _by_position(call: str, files: Files) -> str:
    """The call with arguments unnamed where their order allows, so that students may rename them."""
    signatures: defaultdict[str, list[list[str]]] = defaultdict(list)
    for _, owner in _definitions(files).values():
        for method in (node for node in (owner, *owner.body) if isinstance(node, ast.FunctionDef)):
            formals = [formal.arg for formal in method.args.args][method is not owner :]
            signatures[owner.name if method.name == "__init__" else method.name].append(formals)
    tree = ast.parse(call)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and not node.args:
            names = [keyword.arg for keyword in node.keywords]
            if any(
                formals[: len(names)] == names
                for formals in signatures[ast.unparse(node.func).split(".")[-1]]
            ):
                node.args, node.keywords = [keyword.value for keyword in node.keywords], []
    return ast.unparse(tree)


def _tasks(task: Task, values: Setting) -> Iterator[Task]:
    """The task under ever milder demands. A parameter that kept its default alone would go untested."""
    varied: dict[str, Constant] = {}
    for name, value in values.items():
        varied[name] = _another(value)
        # Two parameters of equal value could be swapped unnoticed.
        while type(varied[name]) is float and [*varied.values()].count(varied[name]) > 1:
            varied[name] = round(float(varied[name]) * 0.75, 6)
    for rewards in dict.fromkeys((task.rewards, "binary")):
        for arms in USUAL_ARMS:
            for params in [[values, varied], values] if varied != values else [values]:
                yield replace(task, params=params, arms=arms, rewards=rewards)


def _another(value: Constant) -> Constant:
    if isinstance(value, bool | str):
        return not value if isinstance(value, bool) else value
    return 0.5 if value == 0 else 2 * value if value < 0.5 or isinstance(value, int) else value / 2


def _by_common_rule(task: Task) -> Task | None:
    """The task with a common rule in place of the solution, if the solution follows one."""
    names = list(task.settings[0])
    for rule in COMMON_RULES.get(len(names), ()):
        for order in permutations(names):
            try:
                keys: dict[str, Any] = {key: text.format(*order) for key, text in rule.items()}
                public = replace(task, solution={}, **keys)
            except BadInput:
                continue  # such as a chance of exploring above 1
            if (result := _graded(task.solution, public)).passed:
                return public
            if result.crash:
                raise BadInput(result.reason)
    return None


def _graded(files: Files, task: Task) -> Result:
    return grade_submission(Submission("solution", files), replace(task, template={}), confinement=OWN)
