"""The exam-practice panel: pick a topic, get a problem, answer it, see the solution."""

from typing import Any

import ipywidgets as widgets
import numpy as np

from helpers.display.page import show_live
from helpers.exercises.drills import TOPICS, new_problem


def practice(topic: str = "primal", seed: int | None = None) -> None:
    """Show the panel. Without a `seed`, the problems are new every time."""
    still = {"text/markdown": "*Run this cell to get the practice panel.*"}
    show_live(Tutor(topic, seed).box, still)


class Tutor:
    def __init__(self, topic: str, seed: int | None) -> None:
        new_problem(topic)  # refuses an unknown topic by name
        self.rng = np.random.default_rng(seed)
        titles = {f"{found.chapter}. {found.title}": name for name, found in TOPICS.items()}
        self.topic = widgets.Dropdown(
            options=list(titles.items()), value=topic, layout={"width": "24em"}
        )
        self.question, self.reply, self.fields = widgets.Output(), widgets.Output(), widgets.VBox()
        self.topic.observe(self.start, "value")
        top = [self.topic, _button("New problem", self.start)]
        buttons = [
            _button("Check", self.check),
            _button(
                "Hint", lambda _: _put(self.reply, f"**Hint.** {' '.join(self.problem.hints)}")
            ),
            _button("Show solution", lambda _: _put(self.reply, self.problem.worked)),
        ]
        self.box = widgets.VBox(
            [widgets.HBox(top), self.question, self.fields, widgets.HBox(buttons), self.reply]
        )
        self.start()

    def start(self, _event: Any = None) -> None:
        seed = int(self.rng.integers(1_000_000))
        self.problem = new_problem(self.topic.value, seed)
        again = f'`new_problem("{self.topic.value}", seed={seed})`'
        _put(self.question, f"{self.problem.statement}\n\nThis is {again}.")
        _put(self.reply, "")
        old, style = self.fields.children, {"description_width": "24em"}
        self.fields.children = [
            widgets.Text(
                description=name, style=style, layout={"width": "40em", "max_width": "95%"}
            )
            for name in self.problem.answer
        ]
        for field in old:
            field.close()

    def check(self, _event: Any = None) -> None:
        given = {field.description: field.value for field in self.fields.children}
        _put(self.reply, self.problem.mark(given).markdown)


def _button(label: str, action: Any) -> Any:
    button = widgets.Button(description=label)
    button.on_click(action)
    return button


def _put(output: Any, text: str) -> None:
    output.outputs = (
        {"output_type": "display_data", "data": {"text/markdown": text}, "metadata": {}},
    )
