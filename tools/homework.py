"""Write a paper for each student: python -m tools.homework --name week3 --roster class.csv ..."""

import argparse
import hmac
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.workbench.uploads import as_csv
from tools.papers import Refusal, options, pages
from tools.papers.assignment import (
    STORE,
    Assignment,
    Student,
    file_name,
    folder_of,
    load,
    save,
    secret,
)
from tools.papers.lists import normal, read_roster
from tools.papers.tasks import Paper, draw, first_new

ON_THE_FORM = "This paper is yours alone. Enter your answers on the form, under the same labels."


def assignment_for(folder: Path, given: argparse.Namespace) -> Assignment:
    """The assignment that was set before under this name, or a new one."""
    plan = options.plan(options.topics(given.topics), given) if given.topics else []
    if not (folder / STORE).exists():
        if not plan:
            raise Refusal("TOPICS must be given, as in TOPICS=kd-build,gain.")
        return Assignment(given.title or f"Homework {given.name}", plan)
    earlier = load(folder)
    restated = given.topics or given.concepts or given.marks
    if (restated and plan != earlier.plan) or given.title not in ("", earlier.title):
        raise Refusal(
            f"{given.name} has been set already, and its papers are never replaced. To add students, "
            "give only NAME and ROSTER. For other problems, choose another NAME."
        )
    return earlier


def newcomers(assignment: Assignment, roster: dict[str, str]) -> dict[str, str]:
    known = {normal(number) for number in assignment.students}
    new = {number: name for number, name in roster.items() if normal(number) not in known}
    absent = {number.lstrip("0"): number for number in known - set(map(normal, roster))}
    for number in new:
        if earlier := absent.get(normal(number).lstrip("0")):
            raise Refusal(
                f"The roster has {number}, but {earlier} has a paper. A spreadsheet may have dropped "
                f"the zeros of one. Write {earlier} in the roster; marking takes either."
            )
    return new


def deal(assignment: Assignment, students: dict[str, str], key: str) -> None:
    """Give each of these students a paper that nobody else has."""
    papers = {_wording(student.paper) for student in assignment.students.values()}
    taken = {statement for paper in papers for statement in paper}
    for number, name in students.items():
        rng = np.random.default_rng(list(hmac.digest(key.encode(), number.encode(), "sha256")))

        def fresh(rng: np.random.Generator = rng) -> Paper:
            paper = []
            for source, marks in assignment.plan:
                paper.append(draw(source, marks, rng, taken, leeway=0.1))
                taken.add(paper[-1].statement)
            return paper

        paper = first_new(fresh, lambda new: _wording(new) not in papers, "Add another topic.")
        papers.add(_wording(paper))
        assignment.students[number] = Student(name, paper)
        if [len(t.answer) for t in paper] != [len(t.answer) for t in assignment.first_paper]:
            raise Refusal("These topics now have other parts. Set the newcomers another NAME.")


def _wording(paper: Paper) -> tuple[str, ...]:
    return tuple(task.statement for task in paper)


def write_missing(assignment: Assignment, folder: Path) -> None:
    (folder / "papers").mkdir(exist_ok=True)
    for number, (name, paper) in assignment.students.items():
        if not (path := folder / "papers" / file_name(number)).exists():
            opening = f"{pages.addressed(number, name)}\n\n{ON_THE_FORM}"
            text = pages.questions(assignment.title, opening, paper)
            path.write_text(pages.as_html(text, "homework"), "utf-8")
    if not (path := folder / "form.csv").exists():
        path.write_bytes(
            as_csv(pd.DataFrame(columns=["Student number", *assignment.labels.values()]))
        )


def make(given: argparse.Namespace) -> None:
    folder = folder_of(given.name)
    assignment = assignment_for(folder, given)
    if new := newcomers(assignment, read_roster(given.roster, given.column)):
        deal(assignment, new, secret(folder))
        save(assignment, folder)
    write_missing(assignment, folder)
    print(f"{folder / 'papers'}: {len(assignment.students)} in all, {len(new)} new")
    print(f"{folder / 'form.csv'}: the headings of the answer form")
    print(f"Keep a copy of {folder}, and share nothing else from it.")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--name", required=True)
    parser.add_argument("--roster", required=True, help="a CSV or xlsx file")
    parser.add_argument("--column", default="", help="the heading of the student numbers")
    options.add_paper_options(parser)
    options.run(parser, make, arguments)


if __name__ == "__main__":
    main()
