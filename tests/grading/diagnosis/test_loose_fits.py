"""A mistake that the catalogue lacks gets no name from a model that permits nearly anything."""

import pytest

from banditproof.grading.conformance import Task
from banditproof.grading.intake import Submission
from banditproof.grading.parts import grade_submission

pytestmark = pytest.mark.slow

AGENT = """
import numpy as np

class Agent:
    def __init__(self, arms):
        self.Q = np.{start}(arms)
        self.N = np.zeros(arms)
        self.t = 0

    def choose(self):
        self.t = min(self.t + 1, 1000)
        {choice}

    def update(self, arm, reward):
        self.N[arm] += 1
        self.Q[arm] += (reward - self.Q[arm]) / self.N[arm]
"""
CALL = "agent = Agent(K)\nfor t in range(T):\n    arm = agent.choose()\n    agent.update(arm, pull(arm))"
UCB = "return np.argmax(self.Q + 2 * np.sqrt(np.log(self.t) / self.N)) if self.N.all() else self.N.argmin()"
EXPLORING = "return np.random.randint(len(self.Q)) if np.random.rand() < 0.1 else np.argmax(self.Q)"


@pytest.mark.parametrize(
    ("start", "choice", "rule"),
    [
        ("zeros", UCB, {"index": "mean + 2*sqrt(log(t)/N)"}),
        ("ones", EXPLORING, {"index": "mean", "initial": "0", "explore": "0.1"}),
    ],
    ids=["a clock that stops", "an optimistic start"],
)
def test_it_fails_with_no_name(start, choice, rule):
    code = AGENT.format(start=start, choice=choice).encode()
    result = grade_submission(Submission("hw", {"hw.py": code}), Task(call=CALL, rewards="binary", **rule))
    assert (result.verdict, result.misconception) == ("fail", None)
