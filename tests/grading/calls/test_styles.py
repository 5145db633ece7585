"""Every style of code in styles.txt gets its verdict, and fails once a mistake is planted in it."""

import re
from pathlib import Path

import pytest

from banditproof.grading.conformance import Task
from banditproof.grading.intake import Submission
from banditproof.grading.parts import grade_submission


def cases():
    text = Path(__file__).with_name("styles.txt").read_text(encoding="utf-8")
    for section in text.split("\n=== ")[1:]:
        heading, _, rest = section.partition("\n")
        name, policy, *verdict = heading.split()
        source = re.sub(r"^(wrong|doubtful): .*\n", "", rest, flags=re.M)
        yield pytest.param(source, policy, verdict[0] if verdict else "pass", id=name)
        for kind, old, new in re.findall(r"^(wrong|doubtful): (.*) => (.*)$", rest, re.M):
            verdict = "fail" if kind == "wrong" else "review"
            yield pytest.param(source.replace(old, new), policy, verdict, id=f"{name}-{kind}")


def files(source):
    loose, *named = re.split(r"^--- (.*)\n", source, flags=re.M)
    texts = dict(zip(named[::2], named[1::2], strict=True)) or {"hw.py": loose}
    return {name: text.encode() for name, text in texts.items()}


@pytest.mark.slow
@pytest.mark.parametrize(("source", "policy", "verdict"), list(cases()))
def test_style_gets_its_verdict(source, policy, verdict):
    result = grade_submission(Submission("hw", files(source)), Task(policy))

    assert result.verdict == verdict, f"{result.found} {result.reason}"
