"""The HTML for what was chosen. static/pages.js later joins or divides these points into slides."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from tools.site import figures, markdown
from tools.site.frames import Picture
from tools.slides.blocks import OUTPUTS, PROSE, Block, Topic
from tools.slides.choice import ABOUT_OUTPUT, ABOUT_PICTURE

# The layouts of static/deck.css, the best first: pixels across and down, and down for each control.
ROOM = {"beside": (760, 600, 42), "beside tall": (760, 600, 0), "beneath": (1184, 480, 42)}
PIXELS_PER_INCH = (130, 175)  # at the least, the pictures' 10-point letters are 18 pixels high
# A term's name in Chinese is left to the notes. Of "(TP, 真正例)", "(TP)" stays.
GLOSS = re.compile(r"(, [^(),]*[\u4e00-\u9fff](?=\)))| \([^(),]*[\u4e00-\u9fff][^(),]*\)")


@dataclass(eq=False)
class Point:
    heading: str
    section: str
    kind: str
    body: str
    remark: str = ""  # after the heading
    picture: Picture | None = None
    notes: list[str] = field(default_factory=list)


def points(topic: Topic, before: Point) -> list[Point]:
    """One for each block that others go with. The prose is their notes, or else `before`'s."""
    made = {owner: _point(owner, topic) for owner in _owners(topic.blocks)}
    current = next(iter(made.values()), before)
    for block in topic.blocks:
        for point in dict.fromkeys(made[owner] for owner in block.shown.values()) or [current]:
            point.notes.append(_note(block))
            current = point
    return list(made.values())


def html(point: Point) -> str:
    layout, style, picture = "", "", ""
    if point.picture:
        layout, scale = _fit(point.picture)
        style = f' style="--pixels-per-inch: {scale}px"'
        # reveal.js takes the class "controls" for its own arrows, and hides it.
        picture = figures.html(point.picture).replace('class="controls"', 'class="knobs"')
    section = "" if point.section == point.heading else point.section
    remark = f' <span class="remark">{escape(point.remark)}</span>' if point.remark else ""
    return (
        f'<section class="{point.kind} {layout}"{style}><h2>{inline(point.heading)}{remark}</h2>'
        f'<div class="body"><div class="text"><div class="point">{point.body}</div></div>{picture}'
        f"</div><footer>{inline(section)}</footer>"
        f'<aside class="notes">{"".join(point.notes)}</aside></section>\n'
    )


def prose(text: str) -> str:
    """As HTML, without links: they lead to pages that a deck does not have."""
    return re.sub(r"</?a\b[^>]*>", "", markdown.to_html(text))


def inline(text: str) -> str:
    return prose(f"# {text}").strip().removeprefix("<h1>").removesuffix("</h1>")


def _owners(blocks: list[Block]) -> list[Block]:
    """In the notebook's order, except that an answer comes straight after its explorer."""
    owners = {owner for block in blocks for owner in block.shown.values()}
    pictures = [block.picture for block in blocks]
    place = {b: pictures.index(b.picture) if b.picture else i for i, b in enumerate(blocks)}
    return sorted((block for block in blocks if block in owners), key=place.get)


def _point(owner: Block, topic: Topic) -> Point:
    chosen = {
        block: parts
        for block in topic.blocks
        if (parts := [part for i, part in enumerate(block.parts) if block.shown.get(i) is owner])
    }
    body = "".join(_content(block, parts) for block, parts in chosen.items())
    body = body or f"<p>{escape(owner.text)}</p>"  # a picture without words has its description
    point = Point(topic.heading, topic.section, owner.kind, body, picture=owner.picture)
    if owner.kind == "listing":
        point.remark = "the code"
    elif owner.kind == "list" and owner.text.startswith("1."):
        point.remark = "the steps"
    elif owner.kind == "explorer":
        said = " ".join(part for block in chosen if block.kind in PROSE for part in chosen[block])
        looks = ABOUT_PICTURE.search(said) or ABOUT_OUTPUT.search(said) or "**Predict" not in said
        point.kind = "question" if looks else "question blind"
    elif owner.is_answer:
        point.kind, point.remark = "answer", "the answer"
    elif owner.kind != "picture":
        point.kind += " flows"
    return point


def _content(block: Block, parts: list[str]) -> str:
    match block.kind:
        case "mistake" | "prompt" if parts[0] == block.parts[0]:
            inside = "".join(prose(GLOSS.sub("", part)) for part in parts)
            return f'<div class="callout {block.kind}">{inside}</div>'
        case "text" | "mistake" | "prompt":
            return "".join(prose(GLOSS.sub("", part)) for part in parts)
        case "listing":
            return _lines(parts, "code", _highlighted)
        case "printed":
            return _lines(parts, "output", escape)
        case "frame":
            return markdown.with_math(block.text)
        case "picture" | "explorer":
            return ""
        case "solution":
            return f'<div class="callout solution fragment">{prose(block.text)}</div>'
    return prose(GLOSS.sub("", block.text))


def _lines(parts: list[str], kind: str, mark_up: Callable[[str], str]) -> str:
    """deck.css makes the letters as large as the counts of columns and rows allow."""
    lines = "\n\n".join(parts).split("\n")
    start = f'<pre class="{kind}" style="--columns: {max(map(len, lines))}; --rows: {len(lines)}">'
    spans = (
        "".join(f'<span class="line">{line}\n</span>' for line in mark_up(part).splitlines())
        for part in parts
    )
    return "".join(f"{start}{inside}</pre>" for inside in spans)


def _highlighted(code: str) -> str:
    return highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))


def _note(block: Block) -> str:
    if block.kind in OUTPUTS:
        hidden = not block.shown and block.kind in ("printed", "frame")
        return _content(block, block.parts) if hidden else ""
    return prose(block.text)


def _fit(picture: Picture) -> tuple[str, int]:
    """Where the picture goes, and its pixels to the inch."""
    across = picture.inches or picture.width / 100
    down = across * picture.height / picture.width
    scales = {
        name: min(x / across, (y - row * len(picture.controls)) / down)
        for name, (x, y, row) in ROOM.items()
    }
    least, most = PIXELS_PER_INCH
    layout = max(scales, key=lambda name: min(scales[name], least))
    return layout, int(min(scales[layout], most))
