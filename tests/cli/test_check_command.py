import json
from pathlib import Path

import pytest

from banditproof.testing import assert_no_slips

SLIDES = Path(__file__).parents[2] / "examples" / "notes" / "slides.tex"
SLIP = "Text.\n\\[ \\log(1 + x) \\ge x \\]\n\\[ 1 < 2 \\]\n"


def test_the_slides_give_up_the_erratum_in_ucb1s_bound(banditproof):
    finished = banditproof("check", SLIDES, "--json")
    *sound, erratum = json.loads(finished.stdout)["steps"]
    assert finished.returncode == 1
    unproved = [step for step in sound if step["verdict"] not in ("proved", "definition")]
    assert [step["verdict"] for step in unproved] == ["needs"] * 2  # the intervals, supposed further up
    assert all("abs(mu_hat[t, i] - mu[i]) <=" in step["reason"] for step in unproved)
    assert erratum["verdict"] == "slip" and "ucb1" in erratum["reading"] and erratum["witness"]["K"]
    assert "\\lim" in SLIDES.read_text(encoding="utf-8").splitlines()[erratum["line"] - 1]


def test_a_slip_is_printed_as_editors_expect(banditproof, tmp_path):
    (tmp_path / "a.tex").write_text(SLIP)
    finished = banditproof("check", "a.tex")
    assert finished.returncode == 1
    assert finished.stdout.startswith("a.tex:2: slip: ") and "2 steps: 1 proved, 1 slip." in finished.stdout


@pytest.mark.parametrize("name", ["missing.tex", "notes.pdf", "broken.ipynb"])
def test_bad_input_gets_a_sentence(banditproof, tmp_path, name):
    (tmp_path / "broken.ipynb").write_text('{"cells": [')
    finished = banditproof("check", name)
    assert finished.returncode == 2 and name in finished.stderr and "Traceback" not in finished.stderr


@pytest.mark.parametrize("width", [1280, 380])
def test_the_page_shows_each_verdict_and_keeps_text_as_text(banditproof, tmp_path, open_page, width):
    markup = '<script>document.title = "run"</script> $\\text{<img src=x>} \\href{javascript:x}{y}$'
    (tmp_path / "a.tex").write_text(f"\\section{{<i>One</i>}} {markup} {SLIP}")
    banditproof("check", "a.tex", "--out", "out")
    page = open_page(tmp_path / "out" / "index.html", width)
    assert page.locator(".step .badge").all_inner_texts() == ["slip", "proved"]
    assert page.locator("script, img, h3 i, [href^=javascript]").count() == 0
    assert "<script>" in page.inner_text("article") and "Witness" in page.inner_text("#slip-1")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_proof_shows_that_it_rests_on_an_open_step(banditproof, tmp_path):
    (tmp_path / "a.tex").write_text("\\[ x \\le y. \\]\nHence \\[ 2x \\le 2y. \\]")
    finished = banditproof("check", "a.tex", "--out", "out")
    assert "a.tex:1: undecided" in finished.stdout and "Read as: x <= y" in finished.stdout
    assert "line 1 <b>(not proved)</b>" in (tmp_path / "out" / "index.html").read_text(encoding="utf-8")


def test_the_page_leads_with_a_witness_that_is_no_sure_slip(banditproof, tmp_path):
    (tmp_path / "a.tex").write_text(r"Let $r_s = 1/s$. With twice the rate, \[ s r_s = 2. \]")
    assert banditproof("check", "a.tex", "--out", "out").returncode == 0
    top = (tmp_path / "out" / "index.html").read_text(encoding="utf-8").partition("<article")[0]
    assert "a.tex:1: It is false if" in top


def test_notes_with_nothing_to_check_are_no_success(banditproof, tmp_path):
    (tmp_path / "a.tex").write_text("Only words.")
    finished = banditproof("check", "a.tex")
    assert finished.returncode == 2 and "nothing was checked" in finished.stdout


def test_a_suite_fails_on_a_slip_or_on_nothing_to_check(tmp_path):
    for source, message in ((SLIP, "a.tex:2: slip"), ("Only words.", "nothing was checked")):
        (tmp_path / "a.tex").write_text(source)
        with pytest.raises(AssertionError, match=message):
            assert_no_slips(tmp_path / "a.tex")
    (tmp_path / "a.tex").write_text(r"\[ 1 < 2 \]")
    assert assert_no_slips(tmp_path / "a.tex").counts == {"proved": 1}
