"""A step is not proved under a reading that empties it, or that leaves part of it out."""

import pytest


def test_a_reading_under_which_a_root_has_no_value_is_not_the_authors(judged):
    [step] = judged(r"\[ T\sqrt{\log K/T} \le \frac12\sqrt{T\log K} \]")
    assert step.verdict == "slip" and "log(K)/T" in step.reading


def test_the_root_of_a_negative_proves_nothing(judged):
    [step] = judged(r"\[ \sqrt{2\log\delta} \ge 100 \]")
    assert step.verdict == "undecided" and "never positive" in step.reason


@pytest.mark.parametrize("sign", [r"\iff", r"\Longleftrightarrow"])
@pytest.mark.parametrize(("bound", "holds"), [("2", True), ("1", False)])
def test_an_equivalence_is_checked_both_ways(judged, sign, bound, holds):
    steps = judged(rf"\[ 2x \ge 4 {sign} x \ge {bound} \]")
    assert all(step.verdict in ("proved", "definition") for step in steps) == holds


@pytest.mark.parametrize("number", ["10,000", "10{,}000", r"10\,000"])
def test_a_long_number_is_read_whole(judged, read, number):
    assert read(rf"\[ x \le {number} \]") == [(1, "x <= 10000")]
    assert judged(rf"Let $T = {number}$. Then \[ \log T \le 3. \]")[-1].verdict == "slip"


def test_a_range_keeps_its_comma(judged):
    assert judged(r"Let $x \in [1,100]$. Then \[ x \le 100. \] So \[ 2x \le 200. \]")[-1].verdict == "proved"


def test_a_number_is_not_cut_at_a_decimal_comma(judged):
    assert judged(r"Let $x = 0,5$. Then \[ 2x \le 0. \]")[-1].verdict != "proved"
