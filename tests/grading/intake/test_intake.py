import json
import math
import subprocess
import sys

import pytest

from banditproof.grading.intake import Submission, cells_of
from banditproof.grading.parts import check
from banditproof.runtime.errors import BadInput


def code(source, **more):
    return {"cell_type": "code", "source": source, **more}


def read(notebook):
    return cells_of(Submission("hw", {"hw.ipynb": json.dumps(notebook).encode()}))[0]


def value_of_x(text):
    scope = {"get_ipython": lambda: type("Shell", (), {"__getattr__": lambda *_: lambda *_: None})()}
    exec(text, scope)
    return scope["x"]


@pytest.mark.parametrize(
    "source",
    [
        "%matplotlib inline\n!ls\nx = 1",
        "pip install numpy\nx = 1",
        "%%time\nx = 1",
        "\n%%capture\nx = 1",
        "%time x = 1",
        "files = !ls\nx = 1\nlen?",
        "if True:\n    !echo\n    x = 1",
        "    x = 1",
        ">>> x = 1",
        "x = (7\n     % 2)",
        'x = len("""\n!""") - 1',
        ["x = 0\r\n", "x += 1\r\n"],
    ],
)
def test_a_cell_becomes_plain_python(source):
    (cell,) = read({"cells": [code(source)]})

    assert value_of_x(cell.text) == 1


def test_cells_keep_their_numbers_and_lines():
    ignored = code("x = 2", metadata={"tags": ["otter_ignore"]})
    (cell,) = read(
        {"cells": [{"cell_type": "markdown"}, ignored, code("%%bash\nls"), code("\n\n!ls\nx = 1")]}
    )

    assert (cell.number, cell.text.split("\n").index("x = 1")) == (4, 3)


def test_a_written_file_is_a_module():
    (cell,) = read({"cells": [code("%%writefile agent.py\nx = 1")]})

    assert (cell.file, cell.number, cell.text) == ("agent.py", None, "x = 1\n")


def test_a_written_file_can_be_added_to():
    (cell,) = read({"cells": [code("%%writefile a.py\nx = 0"), code("%%writefile -a a.py\nx += 1")]})

    assert value_of_x(cell.text) == 1


@pytest.mark.parametrize("name", ["hw.pyw", "hw.py (1)", "hw.py.txt", "hw.PY(2).txt"])
def test_a_name_that_a_browser_or_an_editor_changed_is_still_code(name):
    (cell,), _ = cells_of(Submission("hw", {name: b"x = 1", "data.csv": b"1,2"}))

    assert value_of_x(cell.text) == 1


def test_a_notebook_that_was_renamed_is_still_one():
    (cell,), _ = cells_of(Submission("hw", {"hw.py": json.dumps({"cells": [code("x = 1")]}).encode()}))

    assert value_of_x(cell.text) == 1


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_source_that_python_would_not_read_goes_to_review(encoding):
    cells, (failure,) = cells_of(Submission("hw", {"hw.py": "é = 1".encode(encoding)}))

    assert (cells, failure.our_guess, "UTF-16" in failure.message) == ([], True, True)


@pytest.mark.parametrize("lines", [["x = 0\n", "x += 1"], ["x = 0", "x += 1"]])
def test_version_3_notebooks_open(lines):
    cell = {"cell_type": "code", "input": lines, "outputs": [], "language": "python"}
    (found,) = read({"nbformat": 3, "metadata": {}, "worksheets": [{"cells": [cell]}]})

    assert value_of_x(found.text) == 1


@pytest.mark.parametrize(
    "content", [b"\xef\xbb\xbfx = 1", b"# coding: latin-1\r\n\xe9 = x = 1\r\n", b"x = 0\rx = 1"]
)
def test_a_source_file_opens_however_it_was_saved(content):
    (cell,), _ = cells_of(Submission("hw", {"hw.PY": content}))

    assert value_of_x(cell.text) == 1


@pytest.mark.parametrize("content", [b"", b"<html>", b"[1]", b'{"cells": [1]}'])
def test_an_unreadable_notebook_is_named(content):
    cells, (failure,) = cells_of(Submission("hw", {"hw.ipynb": content}))

    assert (cells, failure.file) == ([], "hw.ipynb")


def test_a_folder_leaves_out_clutter_and_links(tmp_path):
    for name in [
        "hw/a.py",
        "hw/lib/b.py",
        "hw/.ipynb_checkpoints/a.py",
        "hw/__MACOSX/a.py",
        "hw/c.png",
        "other.py",
    ]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "hw" / "link.py").symlink_to(tmp_path / "other.py")

    assert list(Submission.read(tmp_path / "hw").files) == ["a.py", "lib/b.py"]


def test_a_missing_path_is_bad_input(tmp_path):
    with pytest.raises(BadInput, match="Cannot read"):
        Submission.read(tmp_path / "absent.py")


def test_plain_source_needs_no_notebook_library():
    program = (
        "import sys; from banditproof.grading.intake import *;"
        "cells_of(Submission('hw', {'hw.py': b'def f(x):\\n    return x % 2\\n'}));"
        "print({'IPython', 'nbformat'} & set(sys.modules))"
    )

    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


class Counting:
    def __init__(self, k):
        self.n, self.s = [0] * k, [0.0] * k

    def update(self, arm, reward):
        self.n[arm] += 1
        self.s[arm] += reward


@pytest.mark.parametrize(("constant", "verdict"), [(2, "pass"), (1, "fail")])
def test_a_live_class_brings_its_base_and_what_it_closes_over(constant, verdict):
    def width(t, n):
        return math.sqrt(constant * math.log(t) / n)

    class Mine(Counting):
        def choose(self):
            if 0 in self.n:
                return self.n.index(0)
            return max(
                range(len(self.n)), key=lambda a: self.s[a] / self.n[a] + width(sum(self.n), self.n[a])
            )

    assert check(Mine, "ucb1").verdict == verdict


def test_a_class_from_a_notebook_cell_is_rebuilt():
    cell = "import random\nEPS = 0.1\nclass A:\n    def f(self):\n        return random.random() < EPS\n"
    program = (
        "from IPython.core.interactiveshell import InteractiveShell; shell = InteractiveShell();"
        f"shell.run_cell({cell!r}); from banditproof.grading.intake import Submission;"
        "print(Submission.of(shell.user_ns['A']).files['A.py'].decode())"
    )

    source = subprocess.check_output([sys.executable, "-c", program], text=True)

    assert all(part in source for part in ("import random", "EPS = 0.1", "class A:"))


def test_an_instance_is_refused():
    with pytest.raises(BadInput, match="pass the class"):
        Submission.of(Counting(2))
