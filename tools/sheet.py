"""Write a printable problem sheet and its key: python -m tools.sheet --seed 7

Each is one HTML file with its math as MathML, so it needs no network, script or font file.
"""

import argparse
from itertools import zip_longest
from pathlib import Path

import mistune
import numpy as np
from latex2mathml.converter import convert

from helpers.exercises.drills import TOPICS, Problem, new_problem

MOST_PROBLEMS = 200
STYLE = """
body { font: 11pt/1.5 Georgia, serif; max-width: 46em; margin: 2em auto; padding: 0 1em; }
h1 { font-size: 1.5em; } h2 { font-size: 1.1em; margin: 0; }
section { break-inside: avoid; border-top: 1px solid #999; padding: 0.8em 0; }
table { border-collapse: collapse; margin: 0.6em 0; }
th, td { border: 1px solid #999; padding: 0.1em 0.7em; }
math { math-style: normal; }
.room { height: 6em; }
@page { margin: 18mm; }
"""


class MathRenderer(mistune.HTMLRenderer):
    def inline_math(self, text: str) -> str:
        return convert(text)


def choose(seed: int, chapters: list[int], count: int | None) -> list[tuple[str, Problem]]:
    """`count` different problems (by default one for each topic), spread over the chapters."""
    rng = np.random.default_rng(seed)
    groups = [
        rng.permutation([name for name in TOPICS if TOPICS[name].chapter == c])
        for c in rng.permutation(chapters)  # or a short sheet would never reach the late chapters
    ]
    rota = [str(name) for turn in zip_longest(*groups) for name in turn if name]
    topics = sorted(
        (rota[i % len(rota)] for i in range(count or len(rota))), key=list(TOPICS).index
    )
    chosen: dict[str, tuple[str, Problem]] = {}
    for topic in topics:
        fresh = (new_problem(topic, int(rng.integers(10**9))) for _ in range(200))
        problem = next((p for p in fresh if p.statement not in chosen), None)
        if problem is None:
            raise SystemExit(f"There are not that many different problems on {topic}. Lower COUNT.")
        chosen[problem.statement] = TOPICS[topic].title, problem
    return list(chosen.values())


def page(title: str, introduction: str, sections: list[tuple[str, str]], room: str = "") -> str:
    to_html = mistune.create_markdown(renderer=MathRenderer(), plugins=["table", "math"])
    body = "\n".join(
        f"<section><h2>{number}. {heading}</h2>\n{to_html(text)}{room}</section>"
        for number, (heading, text) in enumerate(sections, start=1)
    )
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title>\n'
        f"<style>{STYLE}</style>\n<h1>{title}</h1>\n<p>{introduction}</p>\n{body}\n</html>\n"
    )


def write(folder: Path, seed: int, chapters: list[int], count: int | None) -> None:
    problems = choose(seed, chapters, count)
    recipe = f"SEED={seed} CHAPTERS={','.join(map(str, chapters))} COUNT={len(problems)}"
    sheet = page(
        "Statistical learning: problems",
        "Name: ______________________________<br>Give exact fractions, or three significant digits.",
        [(title, problem.question) for title, problem in problems],
        room='<div class="room"></div>',
    )
    key = page(
        "Statistical learning: key",
        f"Made by <code>make sheet {recipe}</code>. Anyone with the repository can produce this key.",
        [
            (title, f"{problem.statement}\n\n**Solution.** {problem.worked}")
            for title, problem in problems
        ],
    )
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in {"sheet.html": sheet, "key.html": key}.items():
        (folder / name).write_text(text, "utf-8")
        print(folder / name)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--chapters", default="1,2,3,4,5,6,7", help="such as 1,2,6")
    parser.add_argument("--count", type=int, help="by default, one problem for each topic")
    options = parser.parse_args(arguments)
    chapters = sorted(set(options.chapters.replace(",", " ").split()))
    if not chapters or not set(chapters) <= {str(topic.chapter) for topic in TOPICS.values()}:
        parser.error(
            f"chapters must be numbers from 1 to 7, such as 1,2,6, not {options.chapters!r}"
        )
    if not 0 <= options.seed < 10**40:  # it also names the folder
        parser.error("seed must be 0 or more, with at most 40 digits")
    if options.count is not None and not 1 <= options.count <= MOST_PROBLEMS:
        parser.error(f"count must be from 1 to {MOST_PROBLEMS}")
    write(
        Path("build/sheets") / str(options.seed),
        options.seed,
        list(map(int, chapters)),
        options.count,
    )


if __name__ == "__main__":
    main()
