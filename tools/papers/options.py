"""What the three commands share: the options that describe a paper, and errors in plain words."""

import argparse
from collections.abc import Callable

from helpers.exercises import QUESTIONS, TOPICS
from tools.papers import Refusal

MOST_PROBLEMS = 200


def add_paper_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--topics", default="", help=f"some of {','.join(TOPICS)}")
    parser.add_argument("--concepts", default="", help="concept questions, such as 2Q1,6Q3")
    parser.add_argument("--title", default="")
    parser.add_argument(
        "--marks", default="", help="for a part: one number, or one for each problem"
    )


def run(
    parser: argparse.ArgumentParser,
    command: Callable[[argparse.Namespace], None],
    arguments: list[str] | None,
) -> None:
    try:
        command(parser.parse_args(arguments))
    except (Refusal, OSError) as error:
        parser.exit(2, f"{error}\n")


def split(text: str) -> list[str]:
    return text.replace(",", " ").split()


def topics(text: str) -> list[str]:
    for topic in (found := split(text.lower())):
        if topic not in TOPICS:
            raise Refusal(f"TOPICS must be among {', '.join(TOPICS)}, not {topic!r}.")
    return found


def plan(drills: list[str], options: argparse.Namespace) -> list[tuple[str, int]]:
    """Each problem's topic or concept question, with the marks for each of its parts."""
    concepts = list(dict.fromkeys(split(options.concepts.upper())))
    if unknown := [number for number in concepts if number not in QUESTIONS]:
        raise Refusal(f"CONCEPTS must be numbers from 1Q1 to {max(QUESTIONS)}, not {unknown[0]!r}.")
    sources, marks = drills + concepts, split(options.marks) or ["1"]
    if len(drills) > MOST_PROBLEMS:
        raise Refusal(f"There must be at most {MOST_PROBLEMS} problems.")
    if len(marks) not in (1, len(sources)) or not set(marks) <= set(map(str, range(1, 101))):
        raise Refusal(
            f"MARKS must be one whole number from 1 to 100, or one for each of the {len(sources)} "
            f"problems, not {options.marks!r}."
        )
    return list(zip(sources, map(int, marks * len(sources)), strict=False))
