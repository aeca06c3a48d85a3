"""The comparison behind your_data.ipynb, and the notebook itself on awkward tables."""

import os

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import helpers
from helpers import datasets
from helpers.core.base import Estimator
from helpers.display import lettering
from helpers.display.page import full_draw
from helpers.workbench import Plane, compare, describe, pose
from helpers.workbench.methods import methods_for
from helpers.workbench.mistake_plots import draw_mistakes
from helpers.workbench.uploads import find_file, store_upload
from tools.course import ROOT, positions, read

PENGUINS = datasets.load("penguins")
rng = np.random.default_rng(0)
x, z = rng.normal(size=(2, 60)).round(2)
sign = np.where(x > 0, "up", "down")
CHINESE = {"身高": x, "城市": rng.choice(["北京", "上海"], 60), "y": np.where(x > 0, "高", "矮")}
AWKWARD = {
    "tiny classes": {"x": x, "z": z, "y": ["lone", "pair", "pair", *sign[3:]]},
    "a class of one": {"x": x, "y": ["lone"] + ["rest"] * 59},
    "many labels": {"town": [f"t{i % 28}" for i in range(60)], "x": x, "y": sign},
    "dates": {"day": pd.date_range("2024-01-01", periods=60), "y": x.cumsum()},
    "all text": {"a": sign, "b": np.where(z > 0, "p", None), "y": sign},
    "text to numbers": {"a": sign, "y": x},
    "nearly all missing": {"x": [1.5, 2.5] + [None] * 58, "y": z},
    "ten rows": {"x": x[:10], "z": z[:10], "y": x[:10] > 0},
    "counts": {"a": rng.poisson(3, 60), "b": rng.poisson(1, 60), "y": rng.integers(3, size=60)},
    "Chinese": CHINESE,
    "Chinese without a font": CHINESE,
    "Chinese amounts without a font": {**CHINESE, "y": z},
    "markup": {"<b>x</b>": x, "price $_$": z, "y": np.where(x > 0, "$^$", "_low")},
}


def run_notebook(target, variables=None, only=None, time=None):
    variables = {} if variables is None else variables
    for cell in read(ROOT / "notebooks/your_data.ipynb").cells:
        if cell.cell_type == "code" and (only is None or cell.id in only):
            source = cell.source.replace('TARGET = "species"', f"TARGET = {target!r}")
            exec(source.replace("TIME = None", f"TIME = {time!r}"), variables)
    return variables


def test_after_an_error_no_later_cell_shows_the_results_of_before(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variables = run_notebook("sex")
    assert (
        len(pd.read_csv("uploads/predictions/penguins-predictions.csv")["predicted sex"].dropna())
        == 11
    )
    with pytest.raises(ValueError, match="no column 'kind'"):
        run_notebook("kind", variables, only=["pose"])
    for cell in ["compare", "mistakes", "tree", "plane", "tune", "curves", "test", "predict"]:
        with pytest.raises(ValueError, match="has not finished"):
            run_notebook("kind", variables, only=[cell])
    plt.close("all")


def test_each_table_has_its_own_new_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    new_birds = PENGUINS.head(3).to_csv(index=False).encode()
    store_upload("uploads/new_rows/penguins.csv", "birds.csv", new_birds)
    needed = ["imports", "settings", "read", "pose", "tune", "test", "upload-new", "predict"]
    assert run_notebook("sex", only=needed)["saved"].name == "birds-predictions.csv"
    store_upload("uploads", "mine.csv", pd.DataFrame({"x": x, "y": z}).to_csv(index=False).encode())
    assert run_notebook("y", only=needed)["new_rows"].empty
    plt.close("all")


def test_the_plane_shows_the_label_column_that_the_tree_uses():
    table = pd.DataFrame({"x": x, "z": z, "side": np.where(np.arange(60) % 3, "a", "b")})
    assert Plane(pose(table.assign(y=table.side == "a"), "y")).names[0] == "side"


@pytest.mark.sweep
@pytest.mark.parametrize("name", AWKWARD)
def test_the_notebook_on_an_awkward_upload(name, tmp_path, monkeypatch):
    """Warnings are errors here, so a missing glyph fails the test, as does broken mathematics."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(plt.rcParams, "figure.dpi", 60)  # fewer pixels, with the same layout
    if "without a font" in name:
        monkeypatch.setattr(lettering, "CJK_FONTS", [])
    store_upload("uploads", "mine.csv", pd.DataFrame(AWKWARD[name]).to_csv(index=False).encode())
    variables = run_notebook("y", time="day" if name == "dates" else None)
    scores = variables["comparison"].table()
    assert len(scores) == len(methods_for(variables["problem"]))
    assert (np.isfinite(scores.iloc[:, 0]) | (scores.remarks != "")).all()
    assert not scores.remarks.str.contains("Failed").any()
    explorer = variables["two_columns"]
    (slider,) = explorer.controls.values()
    for value in positions(slider):
        slider.value = value
        assert not explorer.frame().text
    assert explorer.frames.backdrop is not None


def test_every_estimator_of_the_course_is_compared():
    exported = [getattr(helpers, name) for name in helpers.__all__]
    course = {kind for kind in exported if isinstance(kind, type) and issubclass(kind, Estimator)}
    tried = {type(m.model) for y in ("sex", "body_mass_g") for m in methods_for(pose(PENGUINS, y))}
    assert course - tried == {helpers.GaussianNB}  # which NaiveBayes is, on numbers


def test_preparation_is_fitted_inside_each_fold_as_scikit_learn_does_it():
    table = datasets.load("auto_mpg")[["horsepower", "weight", "origin", "mpg"]]
    table = table.assign(origin=table.origin.astype(str), weight=table.weight[50:])
    problem = pose(table, "mpg", group=False, time=False)
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    columns = make_column_transformer((numbers, [0, 1]), (OneHotEncoder(), [2]))
    folds = problem.folds(5)
    theirs = cross_val_predict(make_pipeline(columns, Ridge(10)), problem.X, problem.y, cv=folds)
    np.testing.assert_allclose(compare(problem).predictions("Ridge, λ = 10"), theirs)


def test_copied_rows_do_not_leak_between_folds():
    noise = np.random.default_rng(1).normal(size=(100, 5))
    table = pd.DataFrame(noise[:, 1:]).add_prefix("x").assign(y=noise[:, 0] > 0)
    problem = pose(pd.concat([table] * 3, ignore_index=True), "y")
    assert "copy an earlier row: 200" in problem.notes[-1]
    assert compare(problem).table()["error rate"].min() > 0.3  # a tree that had seen them: 0.01


def test_rows_that_agree_by_chance_are_not_copies():
    problem = pose(PENGUINS[["island", "year", "flipper_length_mm", "species"]], "species")
    assert problem.groups.tolist() == list(range(344))


def test_rows_without_a_target_and_methods_that_stop_short_are_reported():
    problem = pose(PENGUINS, "sex")
    assert "11 of 344 rows have no 'sex'" in problem.notes[1] and len(problem.unlabelled) == 11
    scores = compare(problem).table()
    assert "did not converge" in scores.remarks["Perceptron"]
    assert scores["error rate"]["Logistic regression"] < 0.12
    assert scores["error rate"]["Baseline: most common class"] == pytest.approx(165 / 333, abs=1e-3)


def test_a_method_out_of_time_is_listed():
    comparison = compare(pose(PENGUINS, "species"), seconds=1e-9)
    assert comparison.best.startswith("Baseline")
    assert "Stopped after 1 of 5 folds" in comparison.table().remarks["CART"]


def test_learning_from_a_sample_is_reported(monkeypatch):
    monkeypatch.setattr("helpers.workbench.methods.MAX_CELLS", 1)
    scores = compare(pose(PENGUINS, "body_mass_g")).table()
    assert "200 rows in each fold" in scores.remarks["Least squares"]


def test_describe_gives_ranges_and_says_what_is_left_out():
    extra = {"name": [f"n{i}" for i in range(60)], "same": 1, "none": np.nan}
    table = pd.DataFrame({**extra, "学号": rng.permutation(60) * 7, "x": x, "y": sign})
    described = describe(table)
    assert described.index[described["left out because"] == ""].tolist() == ["x", "y"]
    assert described.loc["x", ["smallest", "largest"]].tolist() == [x.min(), x.max()]
    assert list(pose(table, "y").X) == ["x"]
    assert list(pose(table, "y", keep=["学号"], leave_out=["x"]).X) == ["学号"]


def test_a_lone_column_that_counts_up_is_used():
    assert list(pose(datasets.load("lihang_5_2_regression"), "y").X) == ["x"]


@pytest.mark.parametrize(
    ("target", "task", "classifying"),
    [("year", None, True), ("year", "regression", False), ("flipper_length_mm", None, False)],
)
def test_the_task_is_recognised(target, task, classifying):
    assert pose(PENGUINS, target, task, time=False).classifying == classifying


@pytest.mark.parametrize(
    ("table", "arguments", "cause"),
    [
        (PENGUINS, ["kind"], r"Choose target from \['species'"),
        (PENGUINS, ["species", "regression"], "holds labels"),
        (PENGUINS, ["bill_length_mm", "classification"], "limit is 50"),
        (PENGUINS[:9], ["sex"], "At least 10"),
        (PENGUINS[:50], ["species"], "one value"),
        (PENGUINS[["sex"]], ["sex"], "No column is left"),
    ],
)
def test_problems_that_cannot_be_posed(table, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        pose(table, *arguments)


def test_without_a_chinese_font_names_are_numbered_with_a_key(monkeypatch, capsys):
    monkeypatch.setattr(lettering, "CJK_FONTS", [])
    figure = draw_mistakes(compare(pose(pd.DataFrame(CHINESE), "y")), "CART")
    full_draw(figure)
    plt.close(figure)
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["[1]", "[2]"]
    assert capsys.readouterr().out == "Key: [1] 矮, [2] 高\n"


def test_an_upload_stays_in_its_folder_and_replaces_nothing(tmp_path):
    folder = tmp_path / "uploads"
    assert find_file(None, folder) is None
    first = store_upload(folder, "../a.csv", b"first")
    assert find_file(None, folder) == first == folder / "a.csv"
    assert store_upload(folder, "a.csv", b"second") == folder / "a (2).csv"
    assert first.read_bytes() == b"first"
    os.utime(first, (0, 0))
    assert find_file("a.csv", folder) == folder / "a (2).csv"  # the newest of that name
    assert find_file(first, folder) == first and (folder / ".gitignore").read_text() == "*\n"
    with pytest.raises(ValueError, match=r"no file 'b\.csv'"):
        find_file("b.csv", folder)
    with pytest.raises(ValueError, match="must end in"):
        store_upload(folder, "a.pdf", b"")
