"""The parts of the web edition that need neither Sphinx nor a browser."""

import html
import re

import nbformat
import pytest

from tools.course import read
from tools.execute import refresh
from tools.site import frames, markdown
from tools.site.repository import binder_address


def formulas(text):
    return [html.unescape(tex) for tex in re.findall(r'<span class="math \w+">(.*?)</span>', text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| $|x|$ | $a_1 < b_1$ |", [r"\(|x|\)", r"\(a_1 < b_1\)"]),
        ("> $$a\n> + b$$", [r"\[a + b\]"]),
        ("so $$a \\\\ b$$ and `x` and $c$", [r"\[a \\ b\]", r"\(c\)"]),
        ("$$5\\% % a comment\n+ 1$$", [r"\[5\%  + 1\]"]),
        (r"\begin{align}a&=b\end{align}", [r"\[\begin{align}a&=b\end{align}\]"]),
    ],
)
def test_formulas_are_found_as_jupyter_finds_them(text, expected):
    assert formulas(markdown.for_sphinx(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "`$a$` and ``$`b`$``",
        "````python\n'$a$'\n\n```\n'$b$'\n````",
        "<code>$a$</code>",
        r"\$5 or \$6",
        "$5\n\n$6",
        "[far](https://example.org/page#Part.1)",
    ],
)
def test_code_prices_and_outside_links_are_left_alone(text):
    assert markdown.for_sphinx(text) == text


def test_prices_in_two_cells_of_a_table_are_no_formula():
    page = markdown.with_math("<td>$5</td><td>$6</td><td>$a &lt; b$</td>")
    assert formulas(page) == [r"\(a < b\)"]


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
