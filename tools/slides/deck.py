"""A lecture's points, from its title to its concept questions."""

from dataclasses import replace

from tools.slides.blocks import Block, Topic
from tools.slides.choice import choose
from tools.slides.plan import PLAN, Lecture
from tools.slides.points import Point, inline, points

SUMMARY, QUESTIONS = "Summary", "Check your understanding"


def deck(lecture: Lecture, topics: list[Topic]) -> list[Point]:
    taught = _taught(lecture, topics)
    chosen = [topics[0]] * lecture.opens + taught
    if lecture.closes:
        chosen += [topic for topic in topics if topic.section == SUMMARY]
    for topic in chosen:
        choose(topic)
    if lecture.closes:
        chosen += [one for t in topics if t.section == QUESTIONS for one in _questions(t)]
    found = [_title(lecture, topics[0], taught)]
    for topic in chosen:
        found += points(topic, found[-1])
    return found


def _taught(lecture: Lecture, topics: list[Topic]) -> list[Topic]:
    numbers = {topic.number for topic in topics if topic.number}
    wanted = numbers if lecture.sections is None else set(lecture.sections)
    if not wanted or wanted - numbers:
        raise ValueError(
            f"lecture {lecture.number} of {PLAN} must keep to its sections, 1 to {len(numbers)}."
        )
    return [topic for topic in topics if topic.number in wanted]


def _title(lecture: Lecture, opening: Topic, taught: list[Topic]) -> Point:
    sections = dict.fromkeys(t.section for t in taught if any(block.shown for block in t.blocks))
    outline = "".join(f"<li>{inline(section)}</li>" for section in sections)
    body = f'<p class="chapter">Lecture {lecture.number} · {inline(opening.heading)}</p>'
    return Point(lecture.title, "", "title", f"{body}<ul>{outline}</ul>")


def _questions(topic: Topic) -> list[Topic]:
    """Each is a question, its choices and its solution, which go on one slide."""
    found: list[list[Block]] = []
    for i, solution in enumerate(topic.blocks):
        if solution.kind == "solution":
            asked = topic.blocks[i - 1].cell
            found.append([*(block for block in topic.blocks if block.cell is asked), solution])
            for block in found[-1]:
                block.shown = dict.fromkeys(range(len(block.parts)), solution)
    return [replace(topic, blocks=blocks) for blocks in found]
