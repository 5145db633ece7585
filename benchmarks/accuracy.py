"""The grader's verdicts on a folder of labelled submissions.

The folder holds a labels.csv with the columns file, policy, verdict and misconception. A row may also edit
its file first, through the columns `replace` and `by`. The default is the project's model-labelled samples.
"""

import argparse
import csv
import time
from pathlib import Path

from banditproof.grading.conformance import Task
from banditproof.grading.intake import Submission
from banditproof.grading.parts import grade_submission

SAMPLES = Path(__file__).parent.parent / "tests" / "grading" / "diagnosis" / "samples"


def read_labels(folder):
    with (folder / "labels.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grade(folder, label, seed=0):
    submission = Submission.read(folder / label["file"])
    if label.get("replace"):
        old, new = (label[column].replace("\\n", "\n").encode() for column in ("replace", "by"))
        edited = {name: content.replace(old, new) for name, content in submission.files.items()}
        submission = Submission(submission.name, edited)
    return grade_submission(submission, Task(label["policy"]), seed=seed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=SAMPLES)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    labels, started = read_labels(arguments.folder), time.perf_counter()
    graded = [(label, grade(arguments.folder, label, arguments.seed)) for label in labels]
    seconds = (time.perf_counter() - started) / len(labels)

    reviews = sum(result.verdict == "review" for _, result in graded)
    wrong = sum(result.verdict not in (label["verdict"], "review") for label, result in graded)
    failures = [(label, result) for label, result in graded if label["verdict"] == "fail"]
    named = sum(result.misconception == label["misconception"] for label, result in failures)
    print("| Submissions | Wrong verdicts | Reviews | Misconceptions right | Seconds each |")
    print("|---|---|---|---|---|")
    print(f"| {len(labels)} | {wrong} | {reviews} | {named} of {len(failures)} | {seconds:.2f} |\n")
    for label, result in graded:
        wanted = f"{label['verdict']} {label['misconception']}".strip()
        given = f"{result.verdict} {result.misconception or ''}".strip()
        if given != wanted:
            print(f"- {label['file']}: labelled {wanted}, graded {given}. {result.reason}")


if __name__ == "__main__":
    main()
