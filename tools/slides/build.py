"""Writing the decks, with all that they load, into one folder."""

import shutil
from functools import partial
from html import escape
from importlib.util import find_spec
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from tools.course import read
from tools.site import figures, frames
from tools.slides import blocks, plan, points, steering
from tools.slides.deck import deck

HERE = Path(__file__).parent


def build(root: Path, folder: Path) -> list[Path]:
    """Write a deck for each lecture of the course under `root`, in place of `folder`."""
    lectures, katex = plan.lectures(root), _katex_scripts()
    notebooks = sorted({lecture.notebook for lecture in lectures})
    with TemporaryDirectory() as scratch:  # so that a failure leaves the old decks
        for lecture in lectures:  # a slip in the plan or the metadata shows before the long wait
            _slides(lecture, {}, Path(scratch))
        draft = Path(scratch, "slides")
        drawn = frames.render_all(notebooks, draft)
        decks = write(lectures, drawn, draft, katex)
        shutil.rmtree(folder, ignore_errors=True)
        shutil.move(draft, folder)
    return [folder / name for name in decks]


def write(
    lectures: list[plan.Lecture],
    drawn: dict[Path, frames.Pictures],
    folder: Path,
    katex: list[Path],
) -> list[str]:
    _copy_assets(folder / "static", katex)
    links = {f"lecture-{lecture.number:02}.html": lecture for lecture in lectures}
    for name, lecture in links.items():
        slides = _slides(lecture, drawn.get(lecture.notebook, {}), folder)
        title = escape(f"Lecture {lecture.number}: {lecture.title}")
        _fill("deck.html", folder / name, title=title, slides=slides)
    items = (
        f'<li value="{lecture.number}"><a href="{name}">{escape(lecture.title)}</a></li>\n'
        for name, lecture in links.items()
    )
    _fill("index.html", folder / "index.html", lectures="".join(items))
    return list(links)


def _slides(lecture: plan.Lecture, drawn: frames.Pictures, folder: Path) -> str:
    pictures = partial(frames.pictures_of, drawn=drawn, pages=folder)
    topics = blocks.topics(read(lecture.notebook), pictures)
    try:
        steering.check(topics)
        return "".join(map(points.html, deck(lecture, topics)))
    except ValueError as error:
        raise ValueError(f"{lecture.notebook.name}: {error}") from None


def _fill(template: str, path: Path, **values: str) -> None:
    path.write_text(Template((HERE / template).read_text("utf-8")).substitute(values), "utf-8")


def _katex_scripts() -> list[Path]:
    """The web edition's, which match its style sheet."""
    if not (find_spec("sphinxcontrib") and (spec := find_spec("sphinxcontrib.katex"))):
        raise ValueError('The slides need KaTeX. Run: python -m pip install -e ".[site]"')
    return [Path(spec.origin).with_name(name) for name in ("katex.min.js", "auto-render.min.js")]


def _copy_assets(static: Path, katex: list[Path]) -> None:
    shutil.copytree(HERE / "static", static, dirs_exist_ok=True)
    shutil.copytree(figures.STATIC / "katex", static / "katex", dirs_exist_ok=True)
    for path in [*katex, *figures.ASSETS, *figures.STATIC.glob("formulas.*")]:
        shutil.copy(path, static)
