"""The front page, whose lists are also the navigation."""

from collections.abc import Iterable
from pathlib import Path

from tools.site import markdown


def toctree(entries: Iterable[str], caption: str = "") -> str:
    options = [":maxdepth: 1", *([f":caption: {caption}"] if caption else [])]
    return "\n".join(["```{toctree}", *options, "", *entries, "```"])


def front_page(root: Path, notebooks: list[Path], manual: list[Path]) -> str:
    """The README's title and first paragraph, then every page."""

    def entry(path: Path) -> str:
        name = path.relative_to(root).with_suffix("").as_posix()
        return "Running the notebooks <README>" if name == "README" else name

    opening = (root / "README.md").read_text("utf-8").split("\n\n")[:2]
    return "\n\n".join(
        [
            *map(markdown.for_sphinx, opening),
            "This is the web edition, which needs nothing installed. To change the code, check an "
            "exercise or use your own data, [run the notebooks](README.md).",
            toctree(map(entry, notebooks), "Course"),
            toctree([*map(entry, manual), "reference/index"], "Manual"),
        ]
    )
