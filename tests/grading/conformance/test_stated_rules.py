"""A formula, a policy file and each of the later policies as the rule, with their usual mistakes."""

import pickle
import textwrap

import cloudpickle
import pytest

from banditproof.grading import Task
from banditproof.grading.conformance import assumptions
from banditproof.grading.intake import Submission
from banditproof.grading.parts import grade_submission
from banditproof.reference import Index, policies, policy_ids
from banditproof.reports.feedback import explain

AGENT = """
import numpy as np

class Agent:
    def __init__(self, k, horizon, x, y):
        self.k, self.horizon, self.x, self.y, self.t = k, horizon, x, y, 0
        self.q, self.n, self.h, self.seen = np.zeros(k), np.zeros(k), np.zeros(k), []

    def draw(self, exponents):
        self.p = np.exp(exponents - exponents.max())
        self.p /= self.p.sum()
        return np.random.choice(self.k, p=self.p)

    def choose(self):
{}

    def update(self, arm, reward):
        self.t += 1
        self.n[arm] += 1
        self.seen.append((arm, reward))
{}
"""
AVERAGE = "self.q[arm] += (reward - self.q[arm]) / self.n[arm]"
STEP = "self.q[arm] += self.y * (reward - self.q[arm])"
EXPLORING = "return np.random.randint(self.k) if np.random.rand() < self.x else np.argmax(self.q)"


def part(choose, update=AVERAGE, x="0", y="0", **keys):
    """Correct code, and the keys of its task. `x` and `y` are what the call passes."""
    bodies = (textwrap.indent(textwrap.dedent(body), " " * 8) for body in (choose, update))
    loop = "for _ in range(T):\n    arm = agent.choose()\n    agent.update(arm, pull(arm))"
    return AGENT.format(*bodies), {"call": f"agent = Agent(K, T, {x}, {y})\n{loop}", **keys}


LINUCB = """
import numpy as np

class Agent:
    def __init__(self, k, d, alpha):
        self.A, self.b, self.alpha = np.array([np.eye(d)] * k), np.zeros((k, d)), alpha

    def choose(self, x):
        solved = np.linalg.inv(self.A) @ x
        return np.argmax((solved * self.b).sum(axis=1) + self.alpha * np.sqrt(solved @ x))

    def update(self, arm, x, reward):
        self.A[arm] += np.outer(x, x)
        self.b[arm] += reward * x
"""
PARTS = {
    "ucb formula": part(
        """
        if not self.n.all():
            return self.n.argmin()
        return np.argmax(self.q + self.x * np.sqrt(np.log(self.t + 1) / self.n))""",
        x="c", index="mean + c*sqrt(log(t)/N)", params={"c": 1},
    ),
    "step formula": part(
        EXPLORING, STEP, "epsilon", "alpha",
        index="mean", initial=0, step="alpha", explore="epsilon", params={"epsilon": 0.1, "alpha": 0.2},
    ),
    "1/t formula": part(
        EXPLORING.replace("self.x", "1 / (self.t + 1)"), index="mean", explore="1/t", arms=(3,)
    ),
    "chances formula": part(
        "return (self.q.argmax() + (np.random.rand() < self.x) * np.random.randint(1, self.k)) % self.k",
        x="epsilon", chances="greedy*(1 - epsilon) + (1 - greedy)*epsilon/(K - 1)",
        params=[{"epsilon": 0.0}, {"epsilon": 0.1}], arms=(10,),
    ),
    "epsilon-greedy": part(
        EXPLORING.replace("self.x", "self.x * 0.99**self.t"), STEP, "epsilon", "step",
        policy="epsilon-greedy", params={"epsilon": 0.8, "step": 0.3, "decay": 0.99},
    ),
    "softmax": part("return self.draw(self.q / self.x)", x="tau", policy="softmax"),
    "gradient": part(
        "return self.draw(self.h)",
        """
        self.q += (reward - self.q) / self.t
        self.h += self.x * (reward - self.y * self.q[0]) * ((np.arange(self.k) == arm) - self.p)""",
        "alpha", "baseline", policy="gradient", rewards="gaussian",
    ),
    "exp3": part(
        "return self.draw(-self.x * self.h)", "self.h[arm] += (1 - reward) / self.p[arm]", "eta",
        policy="exp3",
    ),
    "gaussian-thompson": part(
        "return np.random.normal(self.q * self.n / (self.n + 1), np.sqrt(1 / (self.n + 1))).argmax()",
        policy="gaussian-thompson",
    ),
    "successive-elimination": part(
        "return np.where(self.h, np.inf, self.n).argmin()",
        f"""
        {AVERAGE}
        active = self.h == 0
        if np.ptp(self.n[active]) == 0:
            radius = np.sqrt(2 * np.log(self.horizon) / self.n[arm])
            self.h += self.q + radius < self.q[active].max() - radius""",
        policy="successive-elimination",
    ),
    "sliding-window-ucb": part(
        """
        arms, rewards = np.array(self.seen[-self.x:]).reshape(-1, 2).T
        n, totals = (np.bincount(arms.astype(int), each, self.k) for each in (None, rewards))
        if not n.all():
            return n.argmin()
        return np.argmax(totals / n + np.sqrt(self.y * np.log(min(self.t, self.x)) / n))""",
        x="window", y="xi", policy="sliding-window-ucb",
    ),
    "linucb": (LINUCB, {
        "policy": "linucb",
        "call": "agent = Agent(K, d, alpha)\nfor x in np.array(contexts):\n"
        "    arm = agent.choose(x)\n    agent.update(arm, x, pull(arm))",
    }),
}  # fmt: skip
SLIPS = [
    ("ucb formula", "self.x * np.sqrt(", "np.sqrt(self.x * ", "bonus-root-misplaced"),
    ("ucb formula", "np.log(", "np.log10(", "wrong-log-base"),
    ("ucb formula", "self.x * np.sqrt(", "self.x * np.sqrt(2 * ", "bonus-constant"),
    ("step formula", STEP, AVERAGE, "parameter-ignored"),
    ("step formula", "(reward - self.q[arm])", "reward", "step-update"),
    ("step formula", "< self.x", "> self.x", "epsilon-inverted"),
    ("1/t formula", "(self.t + 1)", "np.sqrt(self.t + 1)", "decay-schedule"),
    ("chances formula", "randint(1, ", "randint(0, ", None),
    ("epsilon-greedy", "0.99**self.t", "0.99**(self.t / 2)", "decay-schedule"),
    ("softmax", "self.q / self.x", "self.q * self.x", "temperature-inverted"),
    ("softmax", "self.q / self.x", "self.q", "parameter-ignored"),
    ("softmax", "np.random.choice(self.k, p=self.p)", "self.p.argmax()", "chances-not-sampled"),
    ("softmax", "self.q / self.x", "self.q * self.n / self.x", "sum-not-mean"),
    ("gradient", " - self.y * self.q[0]", "", "baseline-missing"),
    (
        "gradient",
        "((np.arange(self.k) == arm) - self.p)",
        "(np.arange(self.k) == arm) * (1 - self.p)",
        "preference-update",
    ),
    ("gradient", "self.h += ", "self.h -= ", "weights-sign"),
    ("exp3", " / self.p[arm]", "", "importance-weight"),
    ("exp3", "(1 - reward)", "-reward", "gains-not-losses"),
    ("gaussian-thompson", "np.sqrt(1 / (self.n + 1))", "1 / (self.n + 1)", "posterior-spread"),
    ("successive-elimination", "np.log(", "np.log2(", "wrong-log-base"),
    ("successive-elimination", " - radius", "", "bonus-constant"),
    ("successive-elimination", "self.h += ", "", "never-eliminates"),
    ("sliding-window-ucb", "[-self.x:]", "", "window-ignored"),
    ("sliding-window-ucb", "[-self.x:]", "[-self.x - 1:]", "window-length"),
    ("sliding-window-ucb", "min(self.t, self.x)", "self.t", "confidence-term"),
    ("linucb", "np.outer(x, x)", "x @ x", "design-matrix"),
    ("linucb", "np.sqrt(solved @ x)", "(solved @ x)", "bonus-root-misplaced"),
]


def grade(source, keys):
    return grade_submission(Submission("hw.py", {"hw.py": source.encode()}), Task(**keys))


@pytest.mark.parametrize("name", PARTS)
def test_correct_code_passes(name):
    result = grade(*PARTS[name])
    assert result.passed, explain(result)


@pytest.mark.parametrize(("name", "old", "new", "misconception"), SLIPS)
@pytest.mark.slow
def test_a_usual_mistake_fails_and_is_named(name, old, new, misconception):
    source, keys = PARTS[name]
    assert old in source
    result = grade(source.replace(old, new), keys)
    assert (result.verdict, result.misconception) == ("fail", misconception)


def test_an_index_that_has_a_value_for_an_untried_arm_is_taken_at_its_word():
    source, keys = part("return np.argmax((self.q * self.n + 0.8) / (self.n + 1))", index="(S + 0.8)/(N + 1)")
    assert grade(source, keys).passed
    bonus = "return np.argmax(self.q + np.sqrt(np.log(self.t + 1) / (self.n + 1)))"
    assert grade(*part(bonus, index="mean + sqrt(log(t + 1)/(N + 1))")).passed


@pytest.mark.parametrize(
    ("ties", "round_"), [("self.q.argmax()", "1"), ("self.k - 1 - self.q[::-1].argmax()", "self.x * self.k")]
)
@pytest.mark.parametrize("weight", [0, 2])
def test_one_reward_that_is_lost_or_doubled_before_a_commitment_is_caught(ties, round_, weight):
    choice = f"return self.t % self.k if self.t < self.x * self.k else {ties}"
    update = f"self.q[arm] += reward * (self.t <= self.x * self.k) * ({{}} if self.t == {round_} else 1)"
    keys = {"x": "n", "policy": "explore-then-commit", "params": {"n": 12}}
    assert grade(*part(choice, update.format(1), **keys)).passed
    assert grade(*part(choice, update.format(weight), **keys)).verdict == "fail"


def test_a_formula_with_a_parameter_needs_no_call():
    source = PARTS["ucb formula"][0].replace("k, horizon, x, y):", "k, c):\n        horizon, x, y = 0, c, 0")
    assert grade(source, {"index": "mean + c*sqrt(log(t)/N)", "params": {"c": 2}}).passed


def test_the_baseline_may_leave_out_the_latest_reward():
    source, keys = PARTS["gradient"]
    average = "        self.q += (reward - self.q) / self.t\n"
    assert grade(source.replace(average, "") + average, keys).passed


def test_the_teacher_is_told_of_the_settings_that_are_added():
    told = " ".join(assumptions(Task(**PARTS["step formula"][1])))
    assert "epsilon = 0; epsilon = 1; alpha = 0.1" in told


def test_free_grace_and_tolerance_widen_a_formula():
    source, keys = PARTS["ucb formula"]
    own_constant = source.replace("self.x * np", "1.5 * np")
    open_keys = keys | {"params": {}, "call": keys["call"].replace("T, c,", "T, 0,")}
    assert grade(own_constant, open_keys | {"free": {"c": (1, 1.5)}}).passed
    assert grade(own_constant, open_keys | {"free": {"c": (1, 2)}}).verdict == "fail"
    rounded = source.replace("np.argmax(self.q + ", "np.argmax(self.q.round(1) + ")
    assert grade(rounded, keys).verdict == "fail"
    assert grade(rounded, keys | {"tolerance": 0.05}).passed
    repeats = source.replace("if not self.n.all():", "if self.t < 3: return 0\n        if not self.n.all():")
    assert grade(repeats, keys).verdict == "fail"
    assert grade(repeats, keys | {"grace": 3}).passed


POLICY_FILE = """
from banditproof.reference import Index, policies, policy_ids, Parameter, Range, policy

@policy("scaled-ucb", c=Parameter("the weight of the bonus", Range(0), 0.5))
def scaled_ucb():
    return Index("mean + c*sqrt(log(t)/N)")
"""


def test_a_new_policy_is_one_file_and_gradable_at_once(tmp_path, monkeypatch, request):
    (tmp_path / "scaled_ucb.py").write_text(POLICY_FILE, encoding="utf-8")
    monkeypatch.setattr(policies, "__path__", [*policies.__path__, str(tmp_path)])
    policy_ids.cache_clear()
    request.addfinalizer(policy_ids.cache_clear)
    source, keys = PARTS["ucb formula"]
    assert grade(source, {"policy": "scaled-ucb", "call": keys["call"]}).passed


def test_a_policy_file_is_graded_and_travels_with_its_task(tmp_path):
    (path := tmp_path / "scaled_ucb.py").write_text(POLICY_FILE, encoding="utf-8")
    source, keys = PARTS["ucb formula"]
    keys = {"policy": str(path), "call": keys["call"]}
    assert grade(source, keys).passed
    assert grade(source.replace("np.log(", "np.log2("), keys).misconception == "wrong-log-base"
    task = Task(**keys)
    path.write_text(POLICY_FILE.replace("c*sqrt", "2*c*sqrt"), encoding="utf-8")
    assert repr(Task(**keys)) != repr(task)
    path.unlink()  # as on another machine
    assert pickle.loads(cloudpickle.dumps(task)).syllabus.terms == task.syllabus.terms


def test_a_rule_is_taken_wherever_an_id_is():
    source, keys = PARTS["ucb formula"]
    call = keys["call"].replace("T, c,", "T, 2**0.5,")
    assert grade(source, {"policy": Index("mean + sqrt(2*log(t)/N)"), "call": call}).passed
    assert grade(source, {"policy": "mean + sqrt(3*log(t)/N)", "call": call}).verdict == "fail"
