"""Exam papers and marked homework. `tools.sheet`, `tools.homework` and `tools.marks` run them."""


class Refusal(Exception):
    """Why a command cannot go on, and what to do about it."""
