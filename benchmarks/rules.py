"""False alarms, power and time when the rule is a model solution or a formula.

Each answer is a correct one with a small edit, on ten arms, and is graded in the sandbox as a student's is.
Seconds are processor time for a whole result, in the grader's, the student's and the solution's process.
"""

import argparse
import time
from dataclasses import dataclass, field
from unittest import mock

from banditproof.grading import Task
from banditproof.grading.intake import Submission
from banditproof.grading.parts import grade_submission
from banditproof.grading.sandbox import Child

CALL = "agent = Agent(K, x)\nfor _ in range(T):\n    arm = agent.choose()\n    agent.update(arm, pull(arm))"
AGENT = """
import numpy as np

def softmax(values):
    weights = np.exp(values - values.max())
    return weights / weights.sum()

class Agent:
    def __init__(self, k, x):
        self.k, self.x, self.t, self.total = k, x, 0, 0.0
        self.q, self.n, self.h = np.zeros((3, k))

    def choose(self):
        return {choice}

    def update(self, arm, reward):
        self.t, self.total = self.t + 1, self.total + reward
        self.n[arm] += 1
        {update}
"""
AVERAGE = "self.q[arm] += (reward - self.q[arm]) / self.n[arm]"
EXPLORING = "np.random.randint(self.k) if np.random.rand() < self.x else np.argmax(self.q)"
OTHER_ARM = "(self.q.argmax() + np.random.randint(1, self.k)) % self.k"
SOFTMAX = "np.random.choice(self.k, p=softmax(self.q / self.x))"
LAST_TIE = "np.argmax(self.q)", "self.k - 1 - np.argmax(self.q[::-1])"


@dataclass(frozen=True)
class Part:
    """`style` is an edit that leaves the code right, and each of the `faults` makes it wrong."""

    name: str
    x: float
    choice: str
    formula: dict
    style: tuple[str, str]
    faults: dict
    update: str = AVERAGE
    keys: dict = field(default_factory=dict)

    @property
    def solution(self):
        return AGENT.format(choice=self.choice, update=self.update)


def scaled(what, *factors):
    """Edits of the parameter that leave it alone at 0 and 1, so that no extreme gives them away."""
    return {f"{what} × {f}": ("= k, x,", f"= k, x if x in (0, 1) else {f} * x,") for f in factors}


PARTS = [
    Part(
        "UCB, c = 0.8", 0.8,
        "self.t if self.t < self.k else np.argmax(self.q + self.x * np.sqrt(np.log(self.t) / self.n))",
        {"index": "mean + x*sqrt(log(t)/N)"}, ("np.log(self.t)", "np.log(self.t + 1)"),
        scaled("c", 0.98, 1.02),
    ),
    Part(
        "ε-greedy, ε = 0.1", 0.1, EXPLORING, {"index": "mean", "initial": 0, "explore": "x"}, LAST_TIE,
        scaled("ε", 0.75, 1.25)
        | {"explores only other arms": ("np.random.randint(self.k)", OTHER_ARM)},
    ),
    Part(
        "Step 0.2, ε = 0.1", 0.1, EXPLORING, {"index": "mean", "initial": 0, "explore": "x", "step": 0.2},
        LAST_TIE, {"step × 1.05": ("0.2 *", "0.21 *")}, "self.q[arm] += 0.2 * (reward - self.q[arm])",
        {"rewards": "gaussian"},
    ),
    Part(
        "Softmax, τ = 0.2", 0.2, SOFTMAX, {"chances": "exp(mean/x)"},
        (SOFTMAX, "np.argmax(self.q / self.x + np.random.gumbel(size=self.k))"),
        scaled("τ", 1.05, 1.25),
    ),
    Part(
        "Gradient, α = 0.1", 0.1, "np.random.choice(self.k, p=softmax(self.h))", {},
        ("values - values.max()", "values"),
        scaled("α", 1.25) | {"no baseline": ("self.total / self.t", "0")},
        "self.h += self.x * (reward - self.total / self.t) * ((np.arange(self.k) == arm) - softmax(self.h))",
        {"rewards": "gaussian"},
    ),
    Part(
        "A normal draw, sampled", 1.0,
        "np.argmax(self.q + self.x * np.random.randn(self.k) / np.sqrt(self.n + 1))", {},
        ("np.random.randn(self.k)", "np.random.normal(size=self.k)"),
        {"spread × 1.25": ("= k, x,", "= k, 1.25 * x,")},
    ),
    Part(
        "Thompson", 1, "np.argmax(np.random.beta(1 + self.q * self.n, 1 + self.n - self.q * self.n))", {},
        ("np.random.beta", "np.random.default_rng().beta"), {"prior Beta(2, 2)": ("1 + self.", "2 + self.")},
    ),
]  # fmt: skip


def graded(source, task, seed):
    """The verdict, and the processor's seconds."""
    used, stop = {}, Child.stop

    def counted(child):
        used[child] = (ending := stop(child)).cpu_seconds
        return ending

    started = time.process_time()
    with mock.patch.object(Child, "stop", counted):
        result = grade_submission(Submission("hw.py", {"hw.py": source.encode()}), task, seed=seed)
    return result.verdict, time.process_time() - started + sum(used.values())


def cell(source, rule, part, seeds):
    if not rule:
        return ""
    task = Task(params={"x": part.x}, call=CALL, arms=(10,), **rule, **part.keys)
    assert task.syllabus  # the solution is studied once for a class
    verdicts, seconds = zip(*(graded(source, task, seed) for seed in range(seeds)), strict=True)
    reviews = f", {verdicts.count('review')} to review" * ("review" in verdicts)
    return f"{verdicts.count('fail')}{reviews} ({sum(seconds) / seeds:.2f} s)"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--only", choices=("correct", "wrong"))
    arguments = parser.parse_args()
    print(f"| Rule | Code | Failed of {arguments.seeds}, by a solution | By a formula |\n|---|---|---|---|")
    for part in PARTS:
        edits = {} if arguments.only == "wrong" else {"correct, in another style": part.style}
        edits |= {} if arguments.only == "correct" else part.faults
        for name, (old, new) in edits.items():
            source = part.solution.replace(old, new)
            rules = {"solution": {"staff.py": part.solution.encode()}}, part.formula
            cells = " | ".join(cell(source, rule, part, arguments.seeds) for rule in rules)
            print(f"| {part.name} | {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
