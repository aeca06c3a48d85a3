"""What is selected for the slides. tests/browser/test_slides.py has how it looks."""

import re
from html import unescape

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tools.course import ROOT, explorer_cells, read
from tools.site.frames import Control, Picture
from tools.slides import blocks, plan, points, steering
from tools.slides.deck import deck

HEADER = "| Session | Chapter and sections |\n|---|---|\n"


def stand_ins(cell):
    """Pictures that need no drawing."""
    moves = "explorer" in cell.metadata.get("tags", [])
    controls = [Control("slider", "k", ["1", "2"], 0)] * moves
    return [Picture(f"{cell.id}/0.webp", "A picture.", 520, 350, 5.2, controls)] * 3


def points_of(notebook, lecture=None):
    topics = blocks.topics(notebook, stand_ins)
    steering.check(topics)
    return deck(lecture or plan.Lecture(1, "Title", ROOT, None, opens=False), topics)[1:]


def chapter(text, *cells, **slides):
    prose = new_markdown_cell(f"# 1. Title\n\n## 1. Section\n\n{text}", metadata={"slides": slides})
    return new_notebook(cells=[prose, *cells])


def plain(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html.replace("</p>", " "))).split())


@pytest.fixture(scope="module")
def course():
    """Each chapter's points, in the order of its lectures."""
    found = {}
    for lecture in plan.lectures(ROOT):
        found.setdefault(lecture.notebook, []).extend(points_of(read(lecture.notebook), lecture))
    return found


def test_the_plan_has_twelve_lectures_on_seven_chapters():
    lectures = plan.lectures(ROOT)
    assert [lecture.number for lecture in lectures] == list(range(1, 13))
    assert sum(lecture.opens for lecture in lectures) == 7
    assert (lectures[2].notebook.stem, lectures[2].sections) == ("02_knn_kdtree", range(5, 8))


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ("No table.", "no table"),
        (HEADER + "| 1 | The perceptron |", "lecture 1: write"),
        (HEADER + "| 1 | 1, sections 1 to 3 |", "lecture 1: write"),
        (HEADER + "| 1 | 9, boosting |", "no chapter 9"),
        (HEADER + "| 1 | 1, a |\n| 1 | 1, b |", "same number"),
    ],
)
def test_a_plan_that_cannot_be_followed_is_refused(tmp_path, table, complaint):
    for name, text in {plan.PLAN: table, "notebooks/01_a.ipynb": ""}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(ValueError, match=complaint):
        plan.lectures(tmp_path)


def test_a_lecture_cannot_have_a_section_that_its_chapter_lacks():
    with pytest.raises(ValueError, match="1 to 1"):
        points_of(chapter("Text."), plan.Lecture(1, "Title", ROOT, range(1, 3)))


def test_every_explorer_is_shown_with_its_question_and_then_its_answer(course):
    for path, found in course.items():
        asked = [i for i, point in enumerate(found) if point.kind.startswith("question")]
        assert [found[i].picture.address for i in asked] == [
            f"{cell.id}/0.webp" for cell in explorer_cells(read(path))
        ]
        for question, answer in (found[i : i + 2] for i in asked):
            assert re.search("(Predict|Try) first", question.body), question.picture.address
            assert (answer.kind, answer.picture) == ("answer", question.picture)


def test_every_numbered_equation_is_shown_and_no_formula_is_alone(course):
    for path, found in course.items():
        text = "\n".join(cell.source for cell in read(path).cells)
        text = re.sub(r"(?s)<details>.*?</details>", "", text.split("\n## Summary")[0])
        numbers = re.findall(r"\\qquad\\text\{(\(\d\.\d+\))\}", text)
        shown = plain("".join(point.body for point in found))
        assert numbers
        assert [number for number in numbers if rf"\text{{{number}}}" not in shown] == []
        assert [p.heading for p in found if p.body.startswith('<p><span class="math display')] == []


def test_no_slide_gives_an_order_for_the_notebook(course):
    orders = r"Run All|[Rr]un the|(this|next) cell|cell (above|below)|the dots|folded|skip to|href"
    bodies = [point.body for found in course.values() for point in found]
    assert [plain(body) for body in bodies if re.search(orders, body)] == []


def test_sentences_do_not_end_within_numbers_formulas_code_or_brackets():
    expected = [
        "**Theorem.** It is 0.5, e.g. here.",
        "Take $a. B$ and `c. D`.",
        "(One. Two.)",
        'Is it "so?"',
        "$k$ is 3.",
    ]
    assert blocks.sentences(" ".join(expected)) == expected


def test_a_formula_keeps_its_sentence_and_all_the_prose_is_in_the_notes():
    text = "Opening.\n\nAn aside.\n\nThe *mean* (均值) is\n\n$$m$$\n\nwhere it exists. More."
    opening, formula = points_of(chapter(f"{text}\n\n<details>\n\n$$p$$\n\nProof.\n\n</details>"))
    assert plain(opening.body) == "Opening."
    assert re.fullmatch(r"The mean is \S+\{m\}\S+ where it exists\.", plain(formula.body))
    notes = plain("".join(opening.notes + formula.notes))
    assert all(words in notes for words in ("An aside.", "均值", "More.", "Proof."))


def test_a_subsection_without_a_slide_still_has_its_prose_in_the_notes():
    (only,) = points_of(chapter("Opening.\n\n### Details\n\nDull.", drop=["Dull"]))
    assert plain("".join(only.notes)) == "Opening. Dull."


def test_metadata_overrules_the_selection():
    said = new_output("stream", name="stdout", text="<b>1 & 2</b>\n")
    cell = new_code_cell(outputs=[said], metadata={"slides": {"add": ["printed"]}})
    text = "Opening. Dull.\n\nAn aside. A remark.\n\nLook."
    found = points_of(chapter(text, cell, drop=["Dull"], add=["A rem"], next=["An as"]))
    bodies = [plain(point.body) for point in found]
    assert bodies == ["Opening.", "A remark.", "An aside. Look. <b>1 & 2</b>"]


@pytest.mark.parametrize(
    ("slides", "complaint"),
    [({"add": ["Reworded"]}, 'starts with "Reworded"'), ({"show": []}, "takes lists")],
)
def test_metadata_that_names_nothing_is_refused(slides, complaint):
    with pytest.raises(ValueError, match=complaint):
        points_of(chapter("Text.", **slides))


def test_a_picture_too_wide_to_stand_beside_its_text_goes_beneath_it():
    wide = points.Point("", "", "picture", "", picture=Picture("a.webp", "", 900, 300, 9.0))
    assert 'class="picture beneath" style="--pixels-per-inch: 131px"' in points.html(wide)
