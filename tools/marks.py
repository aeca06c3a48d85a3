"""Mark homework: python -m tools.marks --name week3 --answers answers.csv"""

import argparse
from collections import Counter
from itertools import count
from pathlib import Path

from helpers.workbench.uploads import as_csv
from tools.papers import options, reports
from tools.papers.assignment import file_name, folder_of, load
from tools.papers.grading import grade
from tools.papers.lists import read_answers
from tools.papers.pages import as_html

RESULTS = ["marks.csv", "report.html", "feedback"]


def set_aside(folder: Path) -> None:
    """Keep the last run's results, in which the lecturer may have entered marks by hand."""
    if earlier := [folder / name for name in RESULTS if (folder / name).exists()]:
        places = (folder / "earlier" / str(n) for n in count(1))
        place = next(place for place in places if not place.exists())
        place.mkdir(parents=True)
        for path in earlier:
            path.rename(place / path.name)
        print(f"{place}: the last run's results")


def make(given: argparse.Namespace) -> None:
    folder = folder_of(given.name)
    assignment = load(folder)
    scripts, notes = grade(assignment, read_answers(given.answers, given.column, assignment.labels))
    set_aside(folder)
    marks, report, feedback = (folder / name for name in RESULTS)
    marks.write_bytes(as_csv(reports.marks_table(assignment, scripts, notes)))
    report.write_text(as_html(reports.report(assignment, scripts, notes)), "utf-8")
    feedback.mkdir()
    for number, script in scripts.items():
        page = as_html(reports.feedback(assignment, number, script))
        (feedback / file_name(number)).write_text(page, "utf-8")
    totals = sum(script.total is not None for script in scripts.values())
    doubts = ", ".join(f"{n} {kind}" for kind, n in Counter(note.kind for note in notes).items())
    print(f"{marks}: totals for {totals} of {len(assignment.students)} students")
    print(f"{report}: {f'to check: {doubts}' if doubts else 'nothing to check'}")
    print(f"{feedback}: a page for each student who was marked")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--name", required=True)
    parser.add_argument("--answers", required=True, help="a CSV or xlsx file")
    parser.add_argument("--column", default="", help="the heading of the student numbers")
    options.run(parser, make, arguments)


if __name__ == "__main__":
    main()
