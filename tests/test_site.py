"""The parts of the web edition that need neither Sphinx nor a browser."""

import html
import re

import nbformat
import pytest

from tools.course import read
from tools.execute import refresh
from tools.site import exercises, formulas, frames, markdown, privacy
from tools.site.repository import binder_address


def pieces(page):
    """The TeX that KaTeX is given, cut at each place where a line may break."""
    found = re.findall(r"\\[(\[](?:\\displaystyle)?(.*?)\\[)\]]", html.unescape(page))
    cut = [piece for tex in found for piece in tex.split(r"\allowbreak")]
    return [re.sub(r"^\{(?:\{\})*(.*)\}$", r"\1", piece).strip() for piece in cut]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| $|x|$ | $a_1 < b_1$ |", ["|x|", "a_1", "< b_1"]),
        ("> $$a\n> + b$$", ["a + b"]),
        ("so $$a \\\\ b$$ and `x` and $c$", [r"a \\ b", "c"]),
        ("$$5\\% % a comment\n+ 1$$", [r"5\%  + 1"]),
        (r"\begin{align}a&=b\end{align}", [r"\begin{align}a&=b\end{align}"]),
    ],
)
def test_formulas_are_found_as_jupyter_finds_them(text, expected):
    assert pieces(markdown.for_sphinx(text)) == expected


@pytest.mark.parametrize(
    "expected",
    [
        [r"h/\theta - t/(1 - \theta)", "= 0"],
        [r"P(y = c)", r"\le \mathbf 1[a < b] + \lvert c = d\rvert", r"\approx \frac{a = b}2"],
        [r"\left\{ a = b \right.", r"= \begin{cases} 1 & x > 0 \\ 0 & x = 0 \end{cases}"],
        ["a", r"= 1,\; b = 2"],
        [r"x \in [0, 1) \not= y"],
        [r"a = b \over c"],
    ],
)
def test_a_formula_breaks_only_before_a_relation_of_its_own(expected):
    assert pieces(formulas.inline(" ".join(expected))) == expected


def test_equations_and_the_lines_of_a_derivation_come_apart():
    side_by_side = formulas.display(r"a + b, \qquad c \qquad\text{(1.1)}")
    assert pieces(side_by_side) == ["a + b,", "c", r"\text{(1.1)}"]
    matrix = r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}"
    page = formulas.display(rf"\begin{{aligned}} a &= {matrix} && why \\ &= c \end{{aligned}}")
    assert pieces(page) == ["a", f"= {matrix}", "why", "= c"]
    assert re.findall("left|right|reason", page) == ["left", "right", "reason", "right"]
    columns = r"\begin{aligned} a &= b & c &= d \end{aligned}"
    assert pieces(formulas.display(columns)) == [columns]


def test_words_for_one_place_appear_only_there():
    text = 'A. <span class="notebook-only">Run `x`, $y$.</span> <!-- web: *B*. --> C.'
    assert markdown.to_html(text) == "<p>A. <em>B</em>. C.</p>\n"


def test_an_exercise_keeps_the_code_that_it_gives():
    cell = 'rows = load()  # all\nanswer = ...  # [a, b]\n\ncheck(\n    "2.4", answer\n)'
    assert exercises.given_code(cell) == "rows = load()  # all"


@pytest.mark.parametrize(
    "text",
    [
        "`$a$` and ``$`b`$``",
        "````python\n'$a$'\n\n```\n'$b$'\n````",
        "<code>$a$</code>",
        r"\$5 or \$6",
        "$5\n\n$6",
        "`<!-- web: shown as code -->`",
        "[far](https://example.org/page#Part.1)",
    ],
)
def test_code_prices_and_outside_links_are_left_alone(text):
    assert markdown.for_sphinx(text) == text


def test_prices_in_two_cells_of_a_table_are_no_formula():
    page = markdown.with_math("<td>$5</td><td>$6</td><td>$a &lt; b$</td>")
    assert pieces(page) == ["a", "< b"]


def test_binder_needs_a_repository_on_github():
    assert binder_address("") is None
    assert "/v2/gh/owner/course/HEAD?" in binder_address("https://github.com/owner/course.git")
    with pytest.raises(ValueError, match="SITE_REPOSITORY must have the form"):
        binder_address("owner/course")


def test_an_upload_reaches_neither_stored_outputs_nor_frames(tmp_path):
    folder = tmp_path / "notebooks"
    (folder / "uploads").mkdir(parents=True)
    (folder / "uploads/private.csv").touch()
    (folder / "shared.csv").touch()
    code = """import glob, matplotlib.pyplot as plt
from helpers import explore

@explore(plt.subplots()[1], k=(1, 2))
def listing(ax, k):
    print(glob.glob("**/*.csv", recursive=True))

print(glob.glob("**/*.csv", recursive=True))"""
    cell = nbformat.v4.new_code_cell(code, metadata={"tags": ["explorer"]})
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path := folder / "new.ipynb")
    refresh(path)
    assert read(path).cells[0].outputs[-1].text == "['shared.csv']\n"
    (picture,) = frames.render_all([path], tmp_path / "site")[path][cell.id]
    assert list(picture.printed.values()) == ["['shared.csv']\n"] * 2


def test_a_notebook_that_reads_files_is_published_as_it_runs_without_any(tmp_path):
    (tmp_path / "grades.csv").touch()
    code = "import os\nfind_file = os.listdir\nprint(find_file())"
    stored = nbformat.v4.new_output("stream", text="['grades.csv']")
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code, outputs=[stored])])
    nbformat.write(notebook, path := tmp_path / "new.ipynb")
    assert "grades" not in privacy.publishable(path)
    notebook.cells[0].source += '\nopen("grades.csv")'
    nbformat.write(notebook, path)
    with pytest.raises(ValueError, match="published without your files"):
        privacy.publishable(path)
