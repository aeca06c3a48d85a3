import pickle
import tracemalloc
from collections import Counter
from fractions import Fraction
from functools import cache, partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, stats
from scipy.spatial import distance
from sklearn.neighbors import KNeighborsClassifier

from helpers import KDTree, KNNClassifier, datasets, error_rate
from helpers import neighbors as nb
from helpers.neighbors.distances import safe_lp_distance
from helpers.neighbors.shortcut import Shortcut
from tests.textbook import VALUES, assert_example

SIX = datasets.load("lihang_3_2_kdtree").to_numpy()


def integer_search(points, queries, p):
    """Every row in order of distance, in exact integers."""
    gaps = np.abs(queries[:, None] - points)
    table = gaps.max(axis=2) if p == np.inf else (gaps**p).sum(axis=2)
    rows = np.argsort(table, axis=1, kind="stable")
    return np.take_along_axis(table, rows, 1) ** (1 if p == np.inf else 1 / p), rows


def test_lihang_3_1():
    def gap(x, p):
        return nb.lp_distance([1, 1], x, p)

    def nearest_name(p):
        return KNNClassifier(1, p).fit([[5, 1], [4, 4]], ["x2", "x3"]).predict([[1, 1]])[0]

    found = {f"L{p}(x1,x3)": gap([4, 4], p) for p in (1, 2, 3, 4, np.inf)}
    found["Lp(x1,x2), every p"] = [gap([5, 1], p) for p in (1, 2, 3, 4, np.inf)]
    found["nearest for p=1,2,3,4"] = [nearest_name(p) for p in (1, 2, 3, 4)]
    found["p at which they tie"] = optimize.brentq(lambda p: gap([4, 4], p) - gap([5, 1], p), 1, 4)
    assert_example("lihang_3_1", found)


def test_lihang_3_2():
    def described(node):
        return node and {
            "point": SIX[node.rows[0]],
            "axis": node.axis,
            "left": described(node.left),
            "right": described(node.right),
        }

    tree, query = KDTree(SIX), [3, 4.5]
    mirrored = KDTree(-SIX)  # its upper medians are the lower medians of SIX

    def right_first(node):
        return (
            [SIX[node.rows[0]], *right_first(node.right), *right_first(node.left)] if node else []
        )

    distances, rows = tree.query([query], k=1)
    measured = [step.node.rows[0] for step in tree.steps(query) if step.action == "measure"]
    found = {
        "preorder": [SIX[node.rows[0]] for node in tree.nodes()],
        "tree": described(tree.root),
        "preorder with the lower median": right_first(mirrored.root),
        "nearest": SIX[rows[0, 0]],
        "distance, sqrt(13)/2": distances[0, 0],
        "points measured": tree.points_measured([query])[0],
        "order measured": SIX[measured],
        "all six by distance": SIX[tree.query([query], k=6)[1][0]],
    }
    assert_example("lihang_3_2", found)


def test_knn_vote():
    X, y = np.arange(50)[:, None], [1] * 42 + [0] * 8
    predicted = KNNClassifier(50).fit(X, y).predict(X)
    assert_example("knn_vote", {"disagreement rate": error_rate(y, predicted)})


def test_cover_hart():
    def average(error):
        def integrand(x):
            p0, p1 = stats.norm.pdf(x, [-1, 1])
            return error(p1 / (p0 + p1)) * (p0 + p1) / 2

        return integrate.quad(integrand, -10, 10, points=[0])[0]

    bayes = average(lambda q: min(q, 1 - q))
    found = {
        "Bayes error": bayes,
        "upper bound 2R*(1-R*)": nb.cover_hart_bound(bayes),
        "constant label noise 0.1: 1-NN error, equal to the bound": nb.limiting_error(0.1, 1),
        "bound for K=3, R*=0.1": nb.cover_hart_bound(0.1, 3),
    }
    for k in (1, 3, 5, 15):
        found[f"limiting {k}-NN error"] = average(lambda q, k=k: nb.limiting_error(q, k))
    assert_example("cover_hart", found, rtol=1e-7)


def test_simulated_error_reaches_its_limit():
    X, y = datasets.gaussian_classes(80_000, [-1, 1])
    predicted = KNNClassifier(15).fit(X[::2], y[::2]).predict_each_k(X[1::2])
    for k in (1, 3, 5, 15):
        limit = VALUES["cover_hart"][f"limiting {k}-NN error"]
        assert error_rate(y[1::2], predicted[k]) == pytest.approx(limit, abs=0.008)


@pytest.mark.parametrize("p", [1, 2, 3, np.inf])
@pytest.mark.parametrize("leaf_size", [1, 7])
def test_tree_equals_exact_search_for_every_k_with_duplicates(p, leaf_size):
    rng = np.random.default_rng(leaf_size)
    points, queries = rng.integers(0, 4, (24, 3)), rng.integers(-2, 6, (2000, 3))
    assert len(np.unique(points, axis=0)) < len(points)
    distances, rows = integer_search(points, queries, p)
    tree = KDTree(points, leaf_size)
    for k in range(1, len(points) + 1):
        for some in (slice(None), slice(20 * k, 20 * k + 20)):  # the short cut; the printed search
            found = tree.query(queries[some], k, p)
            np.testing.assert_array_equal(found[1], rows[some, :k])
            np.testing.assert_allclose(found[0], distances[some, :k], rtol=1e-14)


@given(
    seed=st.integers(0, 10**6),
    n=st.integers(1, 900),
    d=st.integers(1, 12),
    levels=st.sampled_from([1, 2, 10, 10_000]),
    leaf_size=st.sampled_from([1, 2, 30, 256]),
    p=st.sampled_from([1, 2, 2, 2, 3, 4, np.inf]),
    offset=st.sampled_from([0, 1_700_000_000]),
)
def test_every_search_equals_exact_search(seed, n, d, levels, leaf_size, p, offset):
    rng = np.random.default_rng(seed)
    points, queries = rng.integers(0, levels, (n, d)), rng.integers(0, levels, (60, d))
    points[: n // 2, 0] += offset if p in (1, np.inf) else offset // 10**5  # two far clusters
    k = int(rng.integers(1, min(n, 40) + 1))
    rows = integer_search(points, queries, p)[1][:, :k]
    points, queries = points + float(offset), queries + float(offset)
    tree = KDTree(points, leaf_size)
    np.testing.assert_array_equal(tree.query(queries, k, p)[1], rows)
    for query, expected in zip(queries[:3], rows, strict=False):
        np.testing.assert_array_equal(list(tree.steps(query, k, p))[-1].rows, expected)
        found = nb.nearest(points, query, k, partial(nb.lp_distance, p=p))
        np.testing.assert_array_equal(found[1], expected)


@given(
    seed=st.integers(0, 10**6),
    n=st.sampled_from([2, 30, 600]),
    d=st.sampled_from([1, 2, 9, 20]),
    scale=st.sampled_from([1, 1, 1e-170, 1e98]),
    p=st.sampled_from([1, 1.5, 2, 2, 2, 3, 60, np.inf]),
)
def test_the_short_cut_equals_the_printed_search_where_rounding_decides(seed, n, d, scale, p):
    """Tenths that tie on paper differ in their last bits, and other searches round otherwise."""
    rng = np.random.default_rng(seed)
    points, queries = (scale * (rng.integers(-4, 5, (m, d)) / 10) for m in (n, 50))
    k, shortcut = int(rng.integers(1, min(n, 25) + 1)), Shortcut(points)
    expected = [nb.nearest(points, q, k, partial(safe_lp_distance, p=p)) for q in queries]
    rows = shortcut.rows(queries, k, p)
    np.testing.assert_array_equal(rows, [found for _, found in expected])
    np.testing.assert_array_equal(shortcut.distances(queries, rows, p), [d for d, _ in expected])


def test_thousands_of_copies_do_not_all_have_to_be_measured(monkeypatch):
    rng = np.random.default_rng(0)
    X, lengths = rng.integers(0, 2, (20_000, 2)), []
    attempt = Shortcut._attempt
    monkeypatch.setattr(
        Shortcut,
        "_attempt",
        lambda *a, **k: lengths.append(a[-1]) or attempt(*a, **k),
    )
    rows = KDTree(X).query(X[:100], 3)[1]
    assert rows.tolist() == [np.flatnonzero((x == X).all(axis=1))[:3].tolist() for x in X[:100]]
    assert max(lengths) < 20


@pytest.mark.parametrize("p", [1, 1.5, 2, 7.3, np.inf])
def test_tree_equals_scipy_on_real_numbers(p):
    rng = np.random.default_rng(0)
    points, queries = rng.normal(size=(3000, 3)), rng.normal(size=(1000, 3))
    table = distance.cdist(queries, points, "minkowski", p=p)
    np.testing.assert_array_equal(
        KDTree(points, 99).query(queries, 9, p)[1], table.argsort()[:, :9]
    )


def test_tight_clusters_far_apart_keep_their_digits():
    times = np.r_[np.arange(200.0), 1.7e9 + np.arange(200.0)][:, None]
    np.testing.assert_array_equal(KDTree(times).query(times + 0.25)[1][:, 0], np.arange(400))


@pytest.mark.parametrize(("scale", "p"), [(1e8, 60), (1e-8, 60), (1e-170, 2), (1e99, 5), (9, 2000)])
def test_powers_neither_overflow_nor_underflow(scale, p):
    expected = 4 * scale * (1 + 0.75**p) ** (1 / p)
    for queries in ([[0, 0]], [[0, 0]] * 50):
        found = KDTree([[3 * scale, 4 * scale]]).query(queries, p=p)[0]
        np.testing.assert_allclose(found, expected, rtol=1e-12)


def test_pruning_uses_the_kth_best_distance():
    assert SIX[KDTree(SIX, 1).query([[8.5, 6]], k=2)[1][0]].tolist() == [[9, 6], [5, 4]]


def test_the_search_measures_few_points_in_the_plane():
    rng = np.random.default_rng(0)
    assert 3 < KDTree(rng.random((500, 2))).points_measured(rng.random((30, 2)), 3).mean() < 40


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(("n", "d", "p"), [(150, 4, 2), (150, 4, 1), (6500, 2, 2), (6500, 2, 3)])
def test_agrees_with_scikit_learn_on_imbalanced_classes(weights, n, d, p):
    X, y = datasets.gaussian_classes(n + 300, np.eye(3, d), priors=[0.85, 0.1, 0.05])
    ours = KNNClassifier(6, p, weights).fit(X[:n], y[:n])
    theirs = KNeighborsClassifier(6, p=p, weights=weights).fit(X[:n], y[:n])
    queries = X[n - 20 :]  # some are training rows, at distance 0
    np.testing.assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries))
    np.testing.assert_array_equal(ours.predict(queries), theirs.predict(queries))


@given(st.integers(0, 10**6), st.integers(1, 12))
def test_weighted_ties_equal_exact_fractions(seed, k):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(1, 7, (12, 1)), rng.integers(0, 3, 12)
    votes = Counter()
    for row in np.argsort(X[:, 0], kind="stable")[:k]:
        votes[y[row]] += Fraction(1, int(X[row, 0]))
    expected = max(sorted(votes), key=votes.get)
    assert KNNClassifier(k, weights="distance").fit(X, y).predict([[0]])[0] == expected


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_one_search_equals_refitting(weights, monkeypatch):
    monkeypatch.setattr("helpers.neighbors.models.VOTES_AT_ONCE", 50)
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 2, (40, 2)), rng.choice(list("abc"), 40)  # more duplicates than k
    model = KNNClassifier(6, weights=weights).fit(X, y)
    each, errors = model.predict_each_k(X + 0.1), model.leave_one_out_errors()
    for k in range(1, 7):
        single = KNNClassifier(k, weights=weights)
        np.testing.assert_array_equal(each[k], single.fit(X, y).predict(X + 0.1))
        left_out = [
            single.fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]])[0] for i in range(40)
        ]
        assert errors[k] == error_rate(y, left_out)


@given(st.integers(0, 10**6), st.integers(1, 12), st.sampled_from([13, 40, 220]))
def test_the_estimator_equals_the_plain_version_on_tied_tables(seed, k, n):
    rng = np.random.default_rng(seed)
    X, queries = rng.integers(0, 4, (n, 2)), rng.integers(-1, 5, (15, 2))
    y = rng.choice(list("abc"), n, p=[0.2, 0.7, 0.1])
    model = KNNClassifier(k).fit(X, y)
    assert model.predict(queries).tolist() == [nb.knn_predict(X, y, q, k) for q in queries]
    assert model.leave_one_out_errors()[k] == nb.leave_one_out_error(X, y, k)


def test_a_copy_of_the_predictions_for_every_k_takes_about_a_byte_for_each():
    X, y = datasets.gaussian_classes(4000, np.eye(2))
    model = KNNClassifier(50).fit(X[:99], np.array(["a long label", "another"])[y[:99]])
    copy = pickle.dumps(model.predict_each_k(X))
    assert len(copy) < 1.1 * 50 * len(X)
    assert list(pickle.loads(copy)) == list(range(1, 51))
    np.testing.assert_array_equal(pickle.loads(copy)[50], model.predict(X))


def test_predictions_for_every_k_tell_hundreds_of_classes_apart():
    X = np.arange(300)[:, None]
    assert KNNClassifier(2).fit(X, range(300)).predict_each_k(X)[1].tolist() == list(range(300))


def test_p_like_k_can_change_after_fitting():
    model = KNNClassifier(1, p=1).fit([[4, 0], [3, 3]], ["A", "B"])
    assert [model.set_params(p=p).predict([[0, 0]])[0] for p in (1, 4)] == ["A", "B"]


def test_no_misleading_zeros():
    assert np.isnan(nb.correlation_distance([1, 2, np.nan], [3, 2, 1]))
    with pytest.raises(ValueError, match="constant row"):
        nb.correlation_distance([0.1] * 3, [3, 2, 1])
    with pytest.raises(ValueError, match="2 or more"):
        nb.knn_density(SIX, [[0, 0]], 1, unbiased=True)


def test_other_distances_equal_scipy():
    rng = np.random.default_rng(0)
    covariance = np.cov(rng.normal(size=(4, 9)))
    for a, b in rng.normal(size=(20, 2, 4)):
        expected = distance.mahalanobis(a, b, np.linalg.inv(covariance))
        assert nb.mahalanobis_distance(a, b, covariance) == pytest.approx(expected)
        assert nb.correlation_distance(a, b) == pytest.approx(distance.correlation(a, b))


@given(st.text("abc", max_size=7), st.text("abc", max_size=7))
def test_edit_distance_equals_its_recursive_definition(a, b):
    @cache
    def edits(a, b):
        if not a or not b:
            return len(a + b)
        return min(edits(a[1:], b) + 1, edits(a, b[1:]) + 1, edits(a[1:], b[1:]) + (a[0] != b[0]))

    assert nb.edit_distance(a, b) == edits(a, b)


def test_any_function_can_be_the_metric():
    words = KNNClassifier(1, metric=nb.edit_distance).fit(["cat", "horse"], ["small", "large"])
    assert words.predict(["house", "bat"]).tolist() == ["large", "small"]
    assert words.fit([["cat"], ["horse"]], [0, 1]).predict([["house"], ["bat"]]).tolist() == [1, 0]
    X, y = datasets.gaussian_classes(60, np.eye(2))
    by_function = KNNClassifier(metric=distance.cityblock).fit(X, y).predict_proba(X)
    np.testing.assert_array_equal(by_function, KNNClassifier(p=1).fit(X, y).predict_proba(X))
    with pytest.raises(ValueError, match="one finite number"):
        KNNClassifier(metric=lambda a, b: np.nan).fit(X, y).predict(X)


@pytest.mark.parametrize("d", [1, 2, 3])
def test_only_the_k_minus_one_density_is_unbiased(d):
    samples = np.random.default_rng(0).random((400, 40, d))  # true density 1
    centre = np.full((1, d), 0.5)
    for unbiased, expected in [(True, 1), (False, 5 / 4)]:
        estimates = [nb.knn_density(points, centre, 5, unbiased)[0] for points in samples]
        assert np.mean(estimates) == pytest.approx(expected, abs=0.1)


def test_memory_does_not_grow_with_queries_times_rows():
    X, y = datasets.gaussian_classes(8000, np.eye(2, 10))
    tracemalloc.start()
    KNNClassifier().fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # the whole table of distances would take 512 MB
