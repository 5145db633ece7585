"""A stated call is run literally, and a zero needs evidence that the fault is the student's."""

import json

import pytest

from banditproof.grading import Task
from banditproof.grading.intake import Submission
from banditproof.grading.parts import grade_parts
from banditproof.grading.sandbox import Limits
from banditproof.grading.student import Episode, Student

CALL = """\
agent = Example(K)
for _ in range(T):
    arm = agent.evaluate()
    agent.report(arm, pull(arm))
"""
BASE = """\
import math
class Base:
    def __init__(self, k):
        self.n, self.s = [0] * k, [0.0] * k
    def report(self, a, r):
        self.n[a] += 1
        self.s[a] += r
"""
ANSWER = """\
class Example(Base):
    def evaluate(self):
        if 0 in self.n:
            return self.n.index(0)
        u = [s / n + math.sqrt(2 * math.log(sum(self.n)) / n) for s, n in zip(self.s, self.n)]
        return u.index(max(u))
"""
BLANK = "class Example(Base):\n    def evaluate(self):\n        return 0\n"
WRONG = ANSWER.replace("2 * ", "")


def encoded(files):
    return {name: text.encode() for name, text in ({"hw.py": files} if type(files) is str else files).items()}


def graded(submitted, call=CALL, limits=None, **course):
    task = Task("ucb1", call=call, **{key: encoded(files) for key, files in course.items()})
    return grade_parts(Submission("hw", encoded(submitted)), [task], limits=limits)[0]


def before_the_choice(*lines):
    return BASE + ANSWER.replace(
        "        if 0", "".join(f"        {line}\n" for line in lines) + "        if 0"
    )


def test_no_other_code_can_overrule_the_call():
    assert graded(BASE + ANSWER + WRONG.replace("Example", "UCB1")).verdict == "pass"
    assert graded(BASE + WRONG + ANSWER.replace("Example", "UCB1")).verdict == "fail"


RENAMED = ANSWER.replace("evaluate", "choose")
RANDOM = "    def evaluate(self):\n        return hash(str(self.n)) % len(self.n)\n"


@pytest.mark.parametrize(
    ("source", "course", "cause"),
    [
        (BASE + RENAMED, {}, "no attribute 'evaluate'"),
        (BASE + ANSWER.replace("(self):", "(self, t):"), {}, "missing 1 required"),
        (BASE + ANSWER + "Example = Example(3)", {}, "not callable"),
        (BASE + "    def evaluate(self): raise NotImplementedError\n" + RENAMED, {}, "may be in choose"),
        (BASE + RANDOM + RENAMED, {}, "may be in choose"),
        (BASE + RENAMED + RANDOM, {"template": BASE + "class Example(Base):\n" + RANDOM}, "may be in choose"),
    ],
)
def test_right_code_that_does_not_fit_the_call_is_a_review_with_the_cause(source, course, cause):
    result = graded(source, **course)

    assert (result.verdict, cause in result.reason) == ("review", True)


def test_code_that_stops_far_short_of_the_horizon_does_not_pass():
    loop = "def run(k, rounds, pull):\n    agent = Example(k)\n    for _ in range({}):\n"
    loop += "        agent.report(arm := agent.evaluate(), pull(arm))\n"
    whole, short = (
        graded(BASE + ANSWER + loop.format(n), "run(K, T, pull)") for n in ("rounds - 1", "k + 9")
    )

    assert (whole.verdict, short.verdict, "stopped after 12 of" in short.reason) == ("pass", "review", True)
    assert graded(BASE + ANSWER, CALL.replace("(T)", "(100)")).passed  # the call sets its own horizon


def test_a_spare_method_does_not_excuse_a_wrong_answer():
    assert graded(BASE + WRONG + "    def best(self):\n        return max(self.s)\n").verdict == "fail"


def test_what_the_calls_own_bandit_lacks_is_not_the_students_fault():
    call = "from types import SimpleNamespace\n" + CALL.replace("(K)", "(K); agent.env = SimpleNamespace()")

    assert graded(before_the_choice("self.env.best_arm"), call).verdict == "review"
    assert graded(before_the_choice("self.best_arm"), call).verdict == "error"


def test_parts_that_share_a_process_get_the_results_that_they_get_alone():
    source = BASE + ANSWER + WRONG.replace("Example", "Wrong") + BLANK.replace("Example", "Quits")
    submission = Submission("hw", encoded(source.replace("return 0\n", "import os; os._exit(3)\n")))
    tasks = [Task("ucb1", call=CALL.replace("Example", name)) for name in ("Wrong", "Quits", "Example") * 2]

    together = grade_parts(submission, tasks)

    assert [result.verdict for result in together] == ["fail", "review", "pass"] * 2
    assert together == tuple(grade_parts(submission, [task])[0] for task in tasks[:3]) * 2


def test_values_keep_their_types_and_binary_rewards_are_integers():
    call = "for t in range(T):\n    pull(show(t and pull(0), rate, mode))"
    source = "def show(*values):\n    assert [*map(type, values)] == [int, int, str]\n    return 1"
    with Student(
        Submission("hw", encoded(source)), "", call=call, parameters={"rate": 1, "mode": ""}
    ) as student:
        run = student.play(student.candidates[0], Episode(2, 4, {"rate": 2, "mode": "x"}), [[1.0] * 4] * 2)

    assert (run.arms, run.failure) == ([1, 0, 1, 0], None)


@pytest.mark.parametrize("copy", [{}, {"src/base.py": BASE.replace("+= r", "= r")}])
def test_the_courses_files_replace_the_students(copy):
    submitted = {"src/hw.py": f"from base import *\nimport math\n{ANSWER}", **copy}

    assert graded(submitted, files={"base.py": BASE}).verdict == "pass"


def test_a_call_may_import_the_submission():
    assert graded(BASE + ANSWER, "from hw import Example\n" + CALL).verdict == "pass"


def test_a_fault_in_what_was_handed_out_is_not_the_students():
    faulty = BASE.replace("self.s[a] +=", "self.sums[a] +=")
    commented = faulty.replace("r):\n", 'r):\n        """Mine."""  # all mine\n')

    assert graded(faulty + ANSWER).verdict == "error"
    assert graded(commented + ANSWER, template=faulty + BLANK).verdict == "review"


def test_an_untouched_part_is_blank_unless_the_answer_may_be_elsewhere():
    assert graded(BASE + BLANK, template=BASE + BLANK).misconception == "blank-template"
    assert graded(BASE + BLANK + ANSWER.replace("Example", "Mine"), template=BASE + BLANK).verdict == "review"


def test_two_files_that_define_the_name_must_agree():
    assert graded({"hw.py": BASE + ANSWER, "hw-1.py": BASE + WRONG}).verdict == "review"
    assert graded({"hw.py": BASE + BLANK, "a.py": BASE + ANSWER}, template=BASE + BLANK).verdict == "pass"


@pytest.mark.parametrize("call", [CALL, None])
@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({"sorry.txt": "Sorry, I ran out of time."}, "error"),
        ({"hw.py": 'print("hello")'}, "error"),
        ({"hw.py": ""}, "error"),
        ({"link.txt": "It is at https://colab.example/drive/1abc"}, "review"),
        ({"hw.md": f"```python\n{BASE + ANSWER}```"}, "review"),
        ({"hw.py": "{\\rtf1 " + ANSWER + "}"}, "review"),
        ({"hw.py": "from my_agents import Something"}, "review"),
        ({"hw.ipynb": json.dumps({"cells": [{"cell_type": "raw", "source": ANSWER}]})}, "review"),
        ({"hw.ipynb": '{"cells": [{"cell_ty'}, "review"),
    ],
)
def test_no_attempt_is_told_from_work_that_we_cannot_open(files, verdict, call):
    result = graded(files, call)

    assert (result.verdict, result.misconception) == (verdict, "no-attempt" if verdict == "error" else None)


def test_a_part_left_out_is_no_attempt_but_a_renamed_one_is_a_review():
    tasks = [Task("ucb1", call=CALL), Task("greedy", call=CALL.replace("Example", "Leader"))]
    left_out, renamed = (
        grade_parts(Submission("hw", encoded(BASE + ANSWER + more)), tasks)[1]
        for more in ("", WRONG.replace("Example", "Greedy"))
    )

    assert (left_out.misconception, renamed.verdict) == ("no-attempt", "review")


@pytest.mark.parametrize(
    "outside",
    [
        'print(f"{ {"a": 1}["a"]}")',
        "type Arm = int",
        'if __name__ == "__main__":\n    print "done"',
        '"""We pick $\\underset{a}{x}$\nas usual\n"""',
        "plot(regret(1, 2)",
        "from typing import a_later_addition",
    ],
)
def test_a_slip_outside_the_policy_costs_nothing(outside):
    assert graded(f"{BASE}{outside}\n{ANSWER}{outside}\n").verdict == "pass"


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        (["import numpy as np", "np.trapz([np.Inf]), int(np.zeros(1))"], "pass"),
        (['print "choosing"'], "pass"),
        (["import numpy as np", "np.array(self.n, copy=False)"], "review"),
        (["import numpy as np", "np.zeros(2).ptp()"], "review"),
        (["(3).a_later_addition()"], "review"),
        (["sorted([], a_later_keyword=1)"], "review"),
        (["self.n.argmax()"], "error"),
        (["math.a_later_addition(self.n)"], "review"),
        (['note = f"{self.n[}"'], "review"),
        (["bytearray(10**10)"], "review"),
        (["x = (1"], "error"),
        (["i = 0", "while i < 3:", "    j = i + 1"], "error"),
    ],
)
def test_only_what_no_version_or_limit_explains_is_an_error(lines, verdict):
    assert graded(before_the_choice(*lines)).verdict == verdict


def test_a_crash_under_the_likeliest_call_is_the_one_reported():
    source = (
        (BASE + ANSWER).replace("math.log", "math.a_later_log").replace("a, r):", "arm, r):\n        a = arm")
    )
    result = graded(source.replace("Example", "Agent"), None)

    assert (result.verdict, "a_later_log" in result.reason, "arm=arm" in result.call) == (
        "review",
        True,
        True,
    )


def test_slow_code_goes_to_review():
    slow = before_the_choice("i = 0", "while i < 10**12:", "    i += 1")

    assert graded(slow, limits=Limits(cpu_seconds=1)).verdict == "review"


def test_no_run_is_charged_for_the_memory_or_the_set_up_of_another():
    table = "import numpy as np\nBIG = np.ones(10**7)\nLOG, i = [0.0], 1\nwhile i < 10**6:\n"
    table += "    LOG.append(math.log(i))\n    i += 1\n"
    source = BASE + table + ANSWER.replace("math.log(sum(self.n))", "BIG[0] * LOG[sum(self.n)]")

    assert graded(source, limits=Limits(memory_mb=512, cpu_seconds=15)).verdict == "pass"
