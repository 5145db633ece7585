import json


def test_a_proof_echoes_what_was_understood(banditproof):
    result = banditproof("prove", "2√δ ≤ 1 + δ", "--assume", "δ ≥ 0")
    assert result.returncode == 0
    assert "2*sqrt(delta) <= 1 + delta" in result.stdout
    assert "proved" in result.stdout


def test_json_gives_the_witness(banditproof):
    result = banditproof("prove", "2^n >= n^2", "--assume", "n >= 1", "--integer", "n", "--json")
    answer = json.loads(result.stdout)
    assert (result.returncode, answer["verdict"], answer["witness"]) == (1, "refuted", {"n": "3"})


def test_a_derivation_names_its_first_failing_line(banditproof, tmp_path):
    (tmp_path / "steps.txt").write_text("assume x > 0\nln x < x\n\n <= x²\n <= 0\n", encoding="utf-8-sig")
    result = banditproof("prove", "steps.txt")
    assert result.returncode == 1
    assert "refuted at line 4" in result.stdout


def test_an_assumption_between_steps_is_part_of_the_verdict(banditproof, tmp_path):
    (tmp_path / "steps.txt").write_text("x^2 >= 0\nassume x > 1\nx > 0\n", encoding="utf-8")
    answer = json.loads(banditproof("prove", "steps.txt", "--json").stdout)
    assert (answer["verdict"], answer["assumed_lines"], answer["failed_line"]) == ("proved", [2], None)


def test_bad_input_gets_one_sentence(banditproof):
    for argument, cause in (("1/2x < 1", "ambiguous"), ("missing.txt", "No such file")):
        result = banditproof("prove", argument, "--json")
        assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
        assert cause in result.stderr


def test_a_policy_comes_from_the_users_file(banditproof, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from banditproof.reference import Index\nrare = Index('-N')\nsame = Index('N')"
    )
    claim = "N[t, I[t]] <= N[t, a] for t in K..T-1, a in 1..K"
    rare, same = (banditproof("prove", claim, "--bandit", f"mine.py::{name}") for name in ("rare", "same"))
    assert (rare.returncode, same.returncode) == (0, 1)
    assert "highest -N" in rare.stdout and "refuted" in same.stdout
