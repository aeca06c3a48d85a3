"""From a problem to predictions: set a test part aside, tune on the rest, score once, and predict."""

import warnings
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.base import Constant, ConvergenceWarning
from helpers.core.checks import Array, check_choice
from helpers.workbench import knobs
from helpers.workbench.columns import Column
from helpers.workbench.comparison import (
    Progress,
    Result,
    folds_of,
    in_blocks,
    ranked,
    run_folds,
    sample,
)
from helpers.workbench.measures import FOR_AMOUNTS, FOR_CLASSES, Measure
from helpers.workbench.methods import Method, methods_for
from helpers.workbench.preparation import Preparation, Prepared
from helpers.workbench.problem import Problem


@dataclass
class Tuning:
    """Each result holds, for each fold, the measure at [value of the knob, tilt]."""

    problem: Problem
    measure: Measure
    train: Array
    test: Array  # no part in any choice
    methods: dict[str, Method]
    results: dict[str, Result]
    seed: int

    @property
    def best(self) -> str:
        return self.table().index[0]

    def curve(self, name: str) -> pd.DataFrame:
        """The measure at each value of a method's knob, with its standard deviation over the folds."""
        folds = self._folds(name)[:, :, self._choice(name)[1]]
        columns = {
            self.measure.name: folds.mean(axis=0),
            "sd over folds": folds.std(axis=0, ddof=1),
        }
        knob = self.methods[name].knob
        return pd.DataFrame(columns, pd.Index(knob.values, name=knob.symbol))

    def value(self, name: str) -> float:
        """The best value of a method's knob."""
        place, _ = self._choice(name)
        return self.methods[name].knob.values[place]

    def table(self) -> pd.DataFrame:
        """Every method at its best setting, by cross-validation on the training part."""
        lines = {}
        for name in (name for name, result in self.results.items() if result.folds):
            symbol, value = self.methods[name].knob.symbol, self.value(name)
            lines[name] = *self.curve(name).loc[value], f"{symbol} = {value:g}" if symbol else ""
        columns = [self.measure.name, "sd over folds", "setting"]
        return ranked(lines, columns, self.results, self.measure.sign)

    def choose(self, name: str | None = None) -> "Chosen":
        """Score one method, by default the best, on the test part. Then fit it to all the rows."""
        name = name or self.best
        tilt = self.measure.tilts[self._choice(name)[1]]
        X, y = self.problem.X.iloc[self.test], self.problem.y[self.test]
        scores = []
        for method in (name, next(iter(self.methods))):  # and the baseline
            answers = _answers(self._fit(method, self.train), X, self.problem)
            scores.append(self.measure(_numbered(y, self.problem), answers, tilt))
        model = self._fit(name, np.arange(len(self.problem.y)))
        return Chosen(name, model, scores[0], scores[1], self.problem, self.measure, tilt)

    def _folds(self, name: str) -> Array:
        """The folds in which the measure is defined."""
        return np.array([fold for fold in folds_of(name, self.results) if not np.isnan(fold).any()])

    def _choice(self, name: str) -> tuple[int, int]:
        """The places of the best value and the best tilt."""
        means = self.measure.sign * self._folds(name).mean(axis=0)
        best = np.argmax(means <= means.min() + 1e-12 * abs(means.min()))
        return divmod(int(best), means.shape[1])

    def _fit(self, name: str, rows: Array) -> Prepared:
        method = self.methods[name]
        rows = sample(rows, method.max_rows, self.seed)
        tuned = method.knob.set(method.model, self.value(name), len(rows))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # see remarks
            return method.fit(self.problem, rows, tuned)


@dataclass
class Chosen:
    """The chosen model, fitted to every row that has a target, and how it did on the test part."""

    name: str
    model: Prepared
    test_score: float
    baseline_score: float
    problem: Problem
    measure: Measure
    tilt: float

    def predict(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows, followed by the prediction and any probabilities. See also `.attrs["notes"]`."""
        if rows.empty:
            raise ValueError("There are no rows to predict.")
        X = self.model.preparation_.read(rows)
        notes, answers, added = self._check(X), _answers(self.model, X, self.problem), {}
        predicted = answers
        if self.problem.classifying:
            classes = np.unique(self.problem.y)
            predicted = classes[self.measure.decide(answers, self.tilt)]
            if hasattr(self.model, "predict_proba"):
                added = {f"P({label})": p for label, p in zip(classes, answers.T, strict=True)}
        added = {f"predicted {self.problem.target}": predicted} | added
        table = pd.concat([rows, pd.DataFrame(added, rows.index)], axis=1)
        table.attrs = {"notes": notes}
        return table

    def _check(self, rows: pd.DataFrame) -> list[str]:
        """Notes on what is new in these rows."""
        notes = []
        for name, column in rows.items():
            known, seen = column.dropna(), self.problem.X[name]
            if column.dtype != float and len(new := known[~known.isin(seen)]):
                notes.append(
                    f"Column {name!r} has labels that training never saw, such as {new.iloc[0]!r}, "
                    f"in {len(new):,} of {len(rows):,} rows. They count as rare labels."
                )
            elif column.dtype == float and len(far := known[_is_far(known, seen)]):
                where = f"Column {name!r}, row {far.index[0]}, holds {far.iloc[0]:.10g}"
                if name in self.problem.dates and far.abs().max() > 9999:
                    raise ValueError(
                        f"{where}, but the model learned dates. Write it as 2024-02-01."
                    )
                notes.append(
                    f"⚠ {where}, far from the {seen.min():g} to {seen.max():g} that training saw. "
                    f"Check its unit. Such rows: {len(far):,}."
                )
        if self.tilt:
            notes.append(
                f"To suit {self.measure.name}, rare classes are favoured: the prediction is not "
                "always the most probable class."
            )
        return notes


def tune(
    problem: Problem,
    measure: str | None = None,
    positive: Any = None,
    folds: int = 5,
    seconds: float = 120,
    seed: int = 0,
    progress: Progress = iter,
) -> Tuning:
    """Set aside a fifth of the rows (of the times, in a series), and tune each knob on the rest.

    `measure` is "error rate" (the default), "balanced error", "F1" or "AUC" for classes, and "RMS
    error" (the default) or "mean absolute error" for amounts. F1 is about the rarer of two classes,
    unless `positive` names the other.
    """
    train, test = problem.folds(5 if problem.times is None else 4, seed)[-1]
    judge, y = _measure(problem, train, measure, positive), _numbered(problem.y, problem)

    @cache  # methods that use the same rows in the same form share the work
    def prepare(rows: bytes, form: str, max_labels: int) -> tuple[Preparation, Any]:
        X = problem.X.iloc[np.frombuffer(rows, np.intp)]
        preparation = Preparation(X, form, max_labels)
        return preparation, preparation.encode(X)

    def try_each_value(method: Method, rows: Array, held_out: Array) -> Array:
        preparation, X = prepare(rows.tobytes(), method.form, method.max_labels)
        classes, one_class = np.unique(y[rows]), problem.has_one_class(rows)
        knob, model = (knobs.NONE, Constant()) if one_class else (method.knob, method.model)
        ask = knob.fit_all(model, X, y[rows])
        parts = [ask(preparation.encode(part)) for part in in_blocks(problem.X.iloc[held_out])]
        found = np.empty((len(knob.values), len(judge.tilts)))
        for i, pieces in enumerate(zip(*parts, strict=True)):
            answers = _widened(np.concatenate(pieces), classes, len(judge.shares))
            found[i] = [judge(y[held_out], answers, tilt) for tilt in judge.tilts]
        return np.broadcast_to(found, (len(method.knob.values), len(judge.tilts)))

    methods = [method for method in methods_for(problem) if not method.is_twin]
    splits = problem.folds(folds, seed, train)
    _check_judgeable(judge, y, [held_out for _, held_out in splits], test)
    results = run_folds(methods, splits, try_each_value, seconds, seed, progress)
    by_name = {method.name: method for method in methods}
    return Tuning(
        problem, judge, train, test, by_name, dict(zip(by_name, results, strict=True)), seed
    )


def _measure(problem: Problem, train: Array, name: str | None, positive: Any) -> Measure:
    names = FOR_CLASSES if problem.classifying else FOR_AMOUNTS
    check_choice("measure", name := name or names[0], names)
    if not problem.classifying:
        return Measure(name, np.ones(0))
    classes = np.unique(problem.y).tolist()
    shares = np.bincount(_numbered(problem.y[train], problem), minlength=len(classes)) / len(train)
    if positive is not None and (len(classes) != 2 or positive not in classes):
        raise ValueError(f"positive must be one of two classes, but the classes are {classes}.")
    rarer = 0 if shares[0] < shares[1] else 1
    return Measure(name, shares, rarer if positive is None else classes.index(positive))


def _check_judgeable(judge: Measure, y: Array, held_out: list[Array], test: Array) -> None:
    """F1 and AUC need the rare class among the rows that are judged."""

    def is_defined(rows: Array) -> bool:
        return not np.isnan(judge(y[rows], np.ones((len(rows), len(judge.shares))), 0))

    if judge.name in ("F1", "AUC") and (sum(map(is_defined, held_out)) < 2 or not is_defined(test)):
        raise ValueError(
            f"A class has too few rows for {judge.name}: it must occur in the test part, and in two "
            "folds. Add rows of it, or choose 'error rate' or 'balanced error'."
        )


def _is_far(new: Column, seen: Column) -> Column:
    span = seen.max() - seen.min()
    return ~new.between(seen.min() - 2 * span, seen.max() + 2 * span)


def _numbered(y: Array, problem: Problem) -> Array:
    return np.searchsorted(np.unique(problem.y), y) if problem.classifying else y


def _widened(answers: Array, classes: Array, K: int) -> Array:
    """Scores for all K classes, from those for the classes that training saw. Amounts pass through."""
    if answers.ndim == 1:
        return answers
    scores = np.zeros((len(answers), K))
    scores[:, classes] = answers
    return scores


def _answers(model: Prepared, X: pd.DataFrame, problem: Problem) -> Array:
    parts = map(model.preparation_.encode, in_blocks(X))
    answers = np.concatenate([knobs.answer(model.model_, part) for part in parts])
    if not problem.classifying:
        return answers
    return _widened(answers, _numbered(model.classes_, problem), len(np.unique(problem.y)))
