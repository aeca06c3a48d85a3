"""Several rows for one person, animal or site, and a time that is spread over several columns."""

import calendar

import numpy as np
import pandas as pd
import pytest

from helpers.workbench import compare, describe, pose, tune

rng = np.random.default_rng(0)
WHO = np.repeat(np.arange(40), 5)
UNEVEN = np.repeat(np.arange(40), rng.integers(2, 9, 40))
CODES = np.array([f"B{n:02}" for n in range(40)])
WORDS = np.array([a + b for a in "bcdfghjk" for b in ("an", "el", "in", "or", "us")])
SERIALS = np.sort(rng.choice(np.arange(100, 9000), 40, replace=False))


def visits(who, traits=2, **columns):
    """Each unit has its own traits and its own level of y, and the two are unrelated."""
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(who.max() + 1, traits))[who]).add_prefix("trait ")
    x, noise = rng.normal(size=(2, len(who)))
    return table.assign(x=x, y=rng.normal(size=who.max() + 1)[who] + noise / 10, **columns)


def sides(problem):
    tuning = tune(problem, seconds=1e-9)
    return [*problem.folds(5), *problem.folds(5, rows=tuning.train), (tuning.train, tuning.test)]


@pytest.mark.parametrize(
    ("name", "who", "values", "traits"),
    [
        ("patient_id", rng.permutation(UNEVEN), SERIALS, 0),
        ("Cow", rng.permutation(UNEVEN), WORDS, 0),
        ("Subject", WHO // 5, SERIALS.argsort(), 0),
        ("姓名", rng.permutation(UNEVEN), WORDS, 0),
        ("a", UNEVEN, CODES, 0),
        ("a", rng.permutation(UNEVEN), CODES, 1),
        ("a", rng.permutation(WHO), WORDS, 0),
        ("a", UNEVEN, WORDS, 1),
        ("a", UNEVEN, np.arange(40), 0),
        ("a", WHO, SERIALS, 0),
        ("a", UNEVEN, SERIALS, 2),
        ("a", rng.permutation(UNEVEN), np.arange(40), 2),
        ("a", UNEVEN // 3, CODES, 0),
        ("a", np.repeat(np.arange(11), rng.integers(20, 30, 11)), np.arange(1, 12), 0),
        ("ccn", np.repeat(np.arange(14), 9), 11_500 + np.arange(14) * 2, 0),
    ],
)
def test_a_unit_is_left_out_and_never_on_both_sides(name, who, values, traits):
    table = visits(who, traits, **{name: values[who]})
    problem = pose(table, "y")
    assert name not in problem.X and "id-like" in describe(table).remark[name]
    assert f"same {name!r} stay together" in " ".join(problem.notes)
    for train, held_out in sides(problem):
        assert not set(who[train]) & set(who[held_out])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("town", rng.choice(WORDS, 200)),
        ("town", np.sort(rng.choice(WORDS, 200))),
        ("diagnosis", rng.choice(CODES, 200)),
        ("subject", np.tile(WORDS[:8], 25)),  # taught at school
        ("variety", WORDS[WHO]),
        ("payment_type_id", rng.integers(1, 9, 200)),
        ("family", rng.integers(1, 9, 200)),  # its size
        ("comment_num", rng.integers(0, 40, 200)),
        ("arrests", np.sort(rng.geometric(0.4, 200) ** 2 // 3)),
        ("size", 2 ** (WHO // 2)),
        ("pressure", 10 + 5 * WHO),
        ("weight", rng.permutation(SERIALS)[WHO]),
    ],
)
def test_categories_and_amounts_are_no_units(name, values):
    problem = pose(visits(np.arange(200), **{name: values}), "y")
    assert name in problem.X and len(set(problem.groups)) == 200


def test_units_that_share_folds_flatter_the_error():
    table = visits(WHO, cow=CODES[WHO])

    def error(**options):
        return compare(pose(table, "y", **options)).table()["RMS error"].min() / table.y.std()

    assert min(error(), error(leave_out="cow")) > 0.9 > 0.3 > error(group=False)
    assert "cow" in pose(table, "y", group=False).X and "cow" in pose(table, "y", keep="cow").X


def test_any_column_can_be_named_as_the_group():
    who = rng.permutation(WHO // 5)
    table = visits(who, ward=WORDS[who], side=who % 2, notes=[[n] for n in who], odd=np.inf)
    problem = pose(table, "y", group="ward", leave_out=["notes", "odd"])
    assert "ward" not in problem.X
    assert all(not set(who[train]) & set(who[test]) for train, test in sides(problem))
    for group, cause in [("side", "needs 6 different values"), ("y", "Choose group from")]:
        with pytest.raises(ValueError, match=cause):
            pose(table, "y", group=group, leave_out=["notes", "odd"])


def test_pupils_stay_with_their_school_and_a_gap_is_no_unit():
    table = visits(WHO, pupil=WHO, school=np.where(WHO < 36, CODES[WHO // 4], None))
    assert len(set(pose(table, "y").groups)) == 9 + 4


def test_the_target_under_another_name_is_no_unit():
    problem = pose(visits(WHO, code=CODES[WHO]).assign(y=WORDS[WHO]), "y")
    assert "'code' gives the answer away" in " ".join(problem.notes)


DAYS = pd.date_range("2020", periods=200)


def test_units_that_come_and_go_are_judged_forward_and_unseen():
    day = DAYS[WHO * 4 + np.tile(np.arange(5) * 3, 40)]
    for train, held_out in sides(pose(visits(WHO, patient=WHO, date=day), "y")):
        assert day[train].max() < day[held_out].min() and not set(WHO[train]) & set(WHO[held_out])


def test_units_that_last_are_judged_forward_unless_the_question_is_about_them():
    who, day = np.repeat(np.arange(24), 12), np.tile(DAYS[:12], 24)
    table = visits(who, country=WORDS[who], date=day)
    problem = pose(table, "y")
    assert problem.times is not None and "country" in problem.X
    assert "set group to 'country'" in " ".join(problem.notes)
    stopwatch = table.drop(columns="date").assign(time=np.sort(rng.random((24, 12))).ravel())
    for problem in (
        pose(table, "y", group="country"),
        pose(table.assign(y=who % 2), "y"),
        pose(stopwatch, "y"),
    ):
        assert problem.times is None and len(set(problem.groups)) == 24
    with pytest.raises(ValueError, match="either time or group"):
        pose(table, "y", time="date", group="country")


MONTHS = pd.date_range("2020", periods=48, freq="MS")


@pytest.mark.parametrize(
    ("when", "columns"),
    [
        (MONTHS, {"year": MONTHS.year, "month": MONTHS.month}),
        (MONTHS, {"Month": [calendar.month_name[m] for m in MONTHS.month], "Year": MONTHS.year}),
        (MONTHS, {"YrSold": MONTHS.year, "MoSold": MONTHS.strftime("%m")}),
        (MONTHS, {"年": MONTHS.year, "月": MONTHS.month}),
        (
            MONTHS.to_period("Q"),
            {"year": MONTHS.year, "quarter": [f"Q{q}" for q in MONTHS.quarter]},
        ),
        (DAYS, {"year": DAYS.year, "month": DAYS.month, "day": DAYS.day}),
    ],
)
def test_a_year_and_its_parts_are_one_clock(when, columns):
    order = rng.permutation(len(when))
    table = pd.DataFrame({**columns, "y": rng.normal(size=len(when))}).iloc[order]
    for train, held_out in sides(pose(table, "y")):
        assert when[order][train].max() < when[order][held_out].min()


def test_a_year_and_month_of_birth_are_no_series():
    born = {"birth year": rng.integers(1990, 1998, 200), "birth month": rng.integers(1, 13, 200)}
    assert pose(visits(np.arange(200), **born), "y").times is None


def test_subjects_who_miss_a_few_sessions_are_still_units():
    rng = np.random.default_rng(0)
    sizes = [60, 60, 60, 60, 58, 58, 58, 58, 54, 54, 54, 52]
    subject = rng.permutation(np.repeat([3, 10, 15, 16, 19, 31, 51, 52, 63, 78, 79, 86], sizes))
    table = pd.DataFrame(rng.normal(size=(len(subject), 2)), columns=["x", "y"])
    assert list(pose(table.assign(subject=subject), "y").X) == ["x"]
    assert "dose" in pose(table.assign(dose=subject), "y").X
