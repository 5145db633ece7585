"""Whole submissions, through the guessed call and the sandbox."""

import csv
import io
import json
import pickle
import subprocess
import sys
import textwrap
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pytest

from banditproof.grading import Result, Status, Task, check
from banditproof.grading.conformance import checks_for
from banditproof.grading.intake import Submission
from banditproof.grading.parts import grade_submission

SAMPLES = Path(__file__).with_name("samples")
LABELS = list(csv.DictReader((SAMPLES / "labels.csv").read_text(encoding="utf-8").splitlines()))


def sample(policy, *edits):
    source = (SAMPLES / f"{policy.replace('-', '_')}.py").read_text(encoding="utf-8")
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    return source


def grade(source, policy, seed=0, **task):
    return grade_submission(Submission("hw.py", {"hw.py": source.encode()}), Task(policy, **task), seed=seed)


@pytest.mark.slow
@pytest.mark.parametrize("label", LABELS, ids=lambda row: f"{row['policy']}-{row['misconception']}")
def test_each_sample_gets_its_verdict_and_misconception(label, tmp_path, monkeypatch):
    edit = [label[column].replace("\\n", "\n") for column in ("replace", "by")]
    source = sample(label["policy"], edit)
    result = grade(source, label["policy"])
    assert (result.verdict, result.misconception or "") == (label["verdict"], label["misconception"])
    assert tuple(check.name for check in result.checks) == checks_for(Task(label["policy"]))
    assert result.passed == all(check.status in (Status.PASSED, Status.NOT_RUN) for check in result.checks)
    assert Result.from_json(json.loads(json.dumps(result.to_json(), allow_nan=False))) == result
    example = result.counterexample
    if example and example.replay:
        monkeypatch.chdir(tmp_path)
        Path("hw.py").write_text(source, encoding="utf-8")
        with redirect_stdout(io.StringIO()) as printed, np.errstate(all="ignore"):
            exec(source + example.replay, {"__name__": "hw"})
        told = f"arms chosen: {[*example.pulls, example.chosen]}", f"then chose arm {example.chosen}"
        assert printed.getvalue().splitlines()[-1] in told


@pytest.mark.parametrize(
    ("policy", "edit", "freedom"),
    [
        ("ucb1", ("(self.t) / n)", "(self.t) / (n + 1))"), "bonus-count-plus-one"),
        ("ucb1", ("math.sqrt(2 *", "0.7 * math.sqrt("), "any-bonus-constant"),
        ("optimistic-greedy", ("counts = np.zeros", "counts = np.ones"), "optimism-as-sample"),
        ("epsilon-greedy", ("/ counts[arm]", "* 0.2"), "constant-step"),
    ],
)
def test_a_grey_area_fails_unless_the_task_accepts_it(policy, edit, freedom):
    assert grade(sample(policy, edit), policy).verdict == "fail"
    accepted = grade(sample(policy, edit), policy, accept=(freedom,))
    assert accepted.passed
    assert freedom in accepted.conventions


@pytest.mark.parametrize(
    ("policy", "freedom"),
    [("greedy", "warm-start"), ("greedy", "fixed-ties"), ("epsilon-greedy", "zero-start")],
)
def test_a_convention_fails_if_the_task_rejects_it(policy, freedom):
    result = grade(sample(policy), policy, reject=(freedom,))
    assert (result.verdict, result.misconception) == ("fail", "convention-not-accepted")
    assert freedom in result.diagnosis.evidence


def test_random_ties_pass_where_they_are_required():
    assert grade(sample("optimistic-greedy"), "optimistic-greedy", reject=("fixed-ties",)).passed


def test_code_is_judged_at_its_own_value_unless_the_task_gives_one():
    source = sample("epsilon-greedy", (", epsilon):", "):"), ("< epsilon", "< 0.2"))
    own = grade(source, "epsilon-greedy")
    assert (own.verdict, own.params) == ("pass", {"epsilon": 0.2})
    assert grade(source, "epsilon-greedy", params={"epsilon": 0.1}).verdict == "fail"


def test_a_fixed_rate_that_is_close_to_the_one_asked_for_does_not_pass():
    source = sample("epsilon-greedy", (", epsilon):", "):"), ("total = 0", "total = 0\n    epsilon = 0.1"))
    assert grade(source, "epsilon-greedy", params={"epsilon": 0.1}).passed
    assert grade(source, "epsilon-greedy", params={"epsilon": 0.102}).verdict == "review"


def test_code_that_never_explores_passes_only_if_the_task_asks_for_that():
    source = sample("epsilon-greedy", (", epsilon):", "):"), ("total = 0", "total = 0\n    epsilon = 0.0"))
    assert grade(source, "epsilon-greedy").verdict == "review"
    assert grade(source, "epsilon-greedy", params={"epsilon": 0}).passed


def test_a_rate_that_no_number_in_the_code_explains_goes_to_review():
    source = sample("epsilon-greedy", (", epsilon):", "):"), ("< epsilon", "< np.exp(-1)"))
    result = grade(source, "epsilon-greedy")
    assert (result.verdict, result.score) == ("review", None)


def test_negative_rewards_count_only_on_the_testbed():
    source = sample("greedy", ("0, -1.0", "0, 0.0"))
    assert grade(source, "greedy").passed
    assert grade(source, "greedy", rewards="gaussian").misconception == "argmax-scan-broken"


def test_assuming_binary_rewards_is_right_where_the_task_promises_them():
    source = sample("ucb1", ("+= reward", "+= reward == 1"))
    assert grade(source, "ucb1", rewards="binary").passed
    failed = [check.name for check in grade(source, "ucb1").checks if check.status is Status.FAILED]
    assert failed == ["reward-values"]


def test_greedy_that_never_leaves_its_first_arm_does_not_pass_for_a_zero_start():
    warm_start = "if self.t < len(self.rewards):\n            return self.t\n        "
    zero_start = (warm_start, ""), ("/ len(seen)", "/ max(len(seen), 1)")
    assert grade(sample("greedy", *zero_start), "greedy").passed
    assert grade(sample("greedy", *zero_start, ("return best_arm", "return 0")), "greedy").verdict == "review"


def test_the_history_is_short_and_its_replay_shows_the_choice():
    source = sample("ucb1", ("math.log(", "math.log10("))
    example = grade(source, "ucb1").counterexample
    assert len(example.pulls) <= 10
    assert [row.pulls for row in example.table] == [*map(example.pulls.count, range(len(example.table)))]
    assert example.table[example.required[0]].index > example.table[example.chosen].index
    printed = subprocess.check_output([sys.executable, "-c", source + example.replay], text=True)
    assert printed.split()[-1] == str(example.chosen)


def test_a_crash_with_many_arms_gives_their_number():
    result = grade(sample("ucb1", ("self.counts[arm] += 1", "self.counts[arm] += [1][arm // 10]")), "ucb1")
    assert result.crash.inputs.arms == 12
    assert result.crash.inputs.pulls[-1] == 10


def test_no_mistake_is_named_where_several_fit():
    stuck = grade(sample("greedy", ("sum(seen) / len(seen)", "0 * sum(seen)")), "greedy")
    assert (stuck.verdict, stuck.diagnosis) == ("fail", None)


def test_a_wrong_constant_is_reported():
    result = grade(sample("ucb1", ("2 * math", "3 * math")), "ucb1")
    assert "by 3, where the policy has 2" in result.diagnosis.evidence


def test_a_wrong_rate_is_reported():
    source = sample("epsilon-greedy", ("< epsilon", "< 2 * epsilon"))
    rate = grade(source, "epsilon-greedy", params={"epsilon": 0.1}).rates[0]
    assert rate.observed / rate.required == pytest.approx(2, rel=0.25)


def test_a_result_depends_on_the_seed_alone():
    source = sample("epsilon-greedy")
    first, again, other = (grade(source, "epsilon-greedy", seed) for seed in (1, 1, 2))
    assert first == pickle.loads(pickle.dumps(again))
    assert first.rates != other.rates


def test_check_takes_a_path_and_loads_nothing_heavy():
    assert check(SAMPLES / "ucb.py", "ucb", delta=0.1).params == {"delta": 0.1}
    program = (
        f"import sys; from banditproof.grading import check; check({str(SAMPLES / 'ucb1.py')!r}, 'ucb1');"
        "print({'numba', 'sympy', 'scipy', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_two_answers_that_disagree_go_to_review_until_one_is_named():
    slip = sample("ucb1", ("class UCB1", "class UCB1b"), ("math.log(", "math.log2("))
    source = sample("ucb1", ("class UCB1", "class UCB1a")) + slip
    assert grade(source, "ucb1").verdict == "review"
    assert grade(source, "ucb1", entry="UCB1a").passed
    assert grade(source, "ucb1", entry="UCB1b").misconception == "wrong-log-base"


def test_a_script_with_ten_arms_cannot_hide_a_draw_that_omits_the_greedy_arm():
    source = sample("epsilon-greedy", ("np.random.randint(k)", "(greedy + np.random.randint(1, k)) % k"))
    body = source.split("epsilon):\n")[1].replace("    return total\n", "")
    settings = (
        f"import numpy as np\nmeans = {[arm / 11 for arm in range(1, 11)]}\nhorizon = 2000\nepsilon = 0.2\n"
    )
    assert (
        grade(settings + textwrap.dedent(body), "epsilon-greedy").misconception == "explore-excludes-greedy"
    )


@pytest.mark.parametrize(("horizon", "verdict"), [(2, "review"), (150, "pass")])
def test_a_horizon_that_the_code_fixes_is_not_overrun(horizon, verdict):
    source = f"""
def explore_then_commit(env):
    n, horizon = 20, {horizon}
    plan = [arm for arm in range(env.k) for _ in range(n)][:horizon]
    totals = [0.0] * env.k
    for arm in plan:
        totals[arm] += env.pull(arm)
    for _ in range(horizon - len(plan)):
        env.pull(totals.index(max(totals)))
"""
    assert grade(source, "explore-then-commit").verdict == verdict
