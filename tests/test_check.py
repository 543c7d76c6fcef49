"""`check`, `use`, `watch` and `progress`, on a small lesson of their own."""

import math
import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from course_utils import check, exercises, hint, load_tensorflow, progress, solution, use, watch
from course_utils.exercises import trials, using
from course_utils.exercises.guards import guard
from course_utils.exercises.judging import RIGHT, UNTRIED, WRONG, judge
from course_utils.exercises.kinds import Choice, Code, Descent


def double(x):
    return 2 * x


def split(x):
    return x > 0, int(np.sum(x > 0))


def length(w):
    return load_tensorflow().reduce_sum(w**2)


def numbers(rng):
    return (rng.normal(size=rng.integers(3, 7)).round(1),)


DOUBLE = Code(
    double,
    numbers,
    ["hint"],
    "why",
    mistakes={"No seventh.": lambda x: x[7]},
    edges={"Try a huge number.": (np.array([1e6]),)},
    descent=lambda: Descent(
        np.ones(2), 0.1, 20, lambda answer, at: answer(at), loss=lambda at: at @ at
    ),
)
LESSON = {
    "98-double": DOUBLE,
    "98-split": Code(split, numbers, [], ""),
    "98-length": Code(length, numbers, [], "", tape=(0,)),
    "98-pick": Choice("b", {"a": "No.", "b": "Yes."}, []),
}


@pytest.fixture(autouse=True)
def lesson(monkeypatch):
    module = SimpleNamespace(EXERCISES=LESSON, __spec__=True)
    monkeypatch.setitem(sys.modules, "course_utils.exercises.lesson98", module)
    monkeypatch.setattr(exercises, "_slots", {})
    monkeypatch.setattr(exercises, "_outcomes", {})


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        (lambda x: -2 * x, "sign is wrong"),
        (lambda x: 6 * x, "3 times the right one"),
        (lambda x: 2 * x[:, None], "yours is an array of shape (3, 1)"),
        (lambda x: x.sum(), "yours is one number"),
        (lambda x: x * np.nan, "not a number"),
        (lambda x: "six", "neither a number"),
        (lambda x: [str(2 * entry) for entry in x], "neither a number"),
        (lambda x: (x, np.ones((2, 2))), "neither a number"),
        (lambda x: (2 * entry for entry in x), "neither a number"),
        (lambda x: x[7], "No seventh"),
        (lambda x: x[9], "past the end"),
        (lambda x: None, "return line"),
        (lambda x: 2 * x.clip(-9, 9), "Try a huge number"),
        (lambda x: print("x is", len(x)) or x, "printed\n  x is 3"),
        (lambda x: sys.exit(), "SystemExit"),
        (lambda: 0, "def line"),
        (lambda x: x ^ 2, "^ is not a power"),
        (lambda x: math.sqrt(x), "np.sqrt"),
        (lambda x: (1 - x)(x), "write the *"),
        (lambda x: 2 * x.mean, "x.mean()"),
        (lambda x: x @ np.ones(9), "as many columns"),
        (lambda x: x + np.ones(9), "keepdims"),
        (lambda x: max(x, 0), "np.maximum"),
        (lambda x: x.sum(axis=1), "no such axis"),
        (lambda x: x.reshape(-1, 64), "as many numbers"),
        (lambda x: x[0, 0], "more indices"),
        (lambda x: x[len(x) / 2], "use //"),
        (lambda x: np.zeros(3, 2), "brackets of its own"),
        (lambda x: list(x) / 2, "Python list"),
        (lambda x: [2 * entry for entry in len(x)], "range(n)"),
        (lambda x: sqrt(x), "Check its spelling"),  # noqa: F821
        (6.0, "the function itself"),
    ],
)
def test_wrong_answers_are_explained(answer, says):
    verdict = judge(DOUBLE, answer)
    assert verdict.startswith(WRONG) and says in verdict


def test_an_error_shows_the_students_line_and_not_the_librarys():
    def my_double(x):
        return np.linalg.inv(x)

    assert "return np.linalg.inv(x)" in judge(DOUBLE, my_double)


def test_numbers_are_shown_without_rounding_noise():
    verdict = judge(DOUBLE, lambda x: (7.353999999999999, np.float64(0.1) + 0.2))
    assert "(7.354, 0.3)" in verdict


def no_variable(x):
    tf = load_tensorflow()
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(x**2)
    return tape.gradient(loss, x)


def numpy_on_the_tape(x):
    tf = load_tensorflow()
    w = tf.Variable(x)
    with tf.GradientTape() as tape:
        loss = np.sum(w**2)
    return tape.gradient(loss, w)


def before_the_tape(x):
    tf = load_tensorflow()
    w = tf.Variable(x)
    squares = w**2
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(squares)
    return tape.gradient(loss, w)


def two_before_the_tape(x):
    with load_tensorflow().GradientTape():
        pass
    return np.array([before_the_tape(x), before_the_tape(x)])


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        (two_before_the_tape, "inside its with block"),
        (no_variable, "tf.Variable"),
        (numpy_on_the_tape, "in place of np.mean"),
        (before_the_tape, "inside its with block"),
        (lambda x: before_the_tape(x).numpy(), "inside its with block"),
        (lambda x: load_tensorflow().constant(x).mean(), "tf.reduce_mean"),
        (lambda x: load_tensorflow().constant(x) * load_tensorflow().ones(1), "tf.cast"),
    ],
)
def test_the_tapes_errors_are_explained(answer, says):
    assert says in judge(DOUBLE, answer)


def test_a_tensorflow_answer_must_stay_on_the_tape():
    tf, exercise = load_tensorflow(), LESSON["98-length"]
    assert judge(exercise, lambda w: tf.tensordot(w, w, 1)).startswith(RIGHT)
    assert "leave the tape" in judge(exercise, lambda w: np.sum(w.numpy() ** 2))
    assert "leave the tape" in judge(exercise, lambda w: tf.reduce_sum(w * w.numpy()))


def endless(x):
    while True:
        print("again")


def endless_and_deaf(x):
    for _ in range(2):
        try:
            while True:
                x = x + 1
        except BaseException:
            pass
    while True:
        x = x + 1


@pytest.mark.parametrize("answer", [endless, endless_and_deaf])
def test_an_endless_loop_is_stopped_and_named_on_any_thread(answer, monkeypatch):
    monkeypatch.setattr(trials, "PATIENCE", 0.1)
    verdicts = [judge(DOUBLE, answer)]
    thread = threading.Thread(target=lambda: verdicts.append(judge(DOUBLE, answer)), daemon=True)
    thread.start()
    thread.join(60)
    assert len(verdicts) == 2
    assert all("endless loop" in verdict and "line " in verdict for verdict in verdicts)
    assert len(verdicts[0]) < 2000


def test_a_slow_import_is_not_an_endless_loop(tmp_path, monkeypatch):
    (tmp_path / "slow_library.py").write_text("import time\nfor _ in range(150): time.sleep(0.01)")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(trials, "PATIENCE", 0.7)
    assert judge(DOUBLE, lambda x: __import__("slow_library") and 2 * x).startswith(RIGHT)


def test_the_stop_button_gives_one_line(capsys):
    def my_double(x):
        raise KeyboardInterrupt

    check("98-double", my_double)
    assert "You stopped your function" in capsys.readouterr().out


ANYTHING = st.recursive(
    st.none() | st.floats() | st.integers() | st.text() | st.complex_numbers() | st.just(np.eye(3)),
    lambda part: st.lists(part) | st.tuples(part, part) | st.dictionaries(st.text(), part),
    max_leaves=5,
)


@given(ANYTHING, st.sampled_from(["98-double", "98-split", "98-pick"]))
def test_no_result_can_make_the_judge_raise(result, name):
    assert judge(LESSON[name], lambda x: result).startswith(WRONG)


@pytest.mark.parametrize("name", ["01-nothing", "99-loss", "loss", print, None])
def test_an_unknown_exercise_is_named_without_an_error(name, capsys):
    check(name, None), watch(name, None), hint(name), solution(name)
    assert capsys.readouterr().out.count("no exercise") == 4


@pytest.mark.parametrize(
    "answer", [..., lambda x: ..., lambda x: 2 * ..., lambda x: np.array([..., ...])]
)
def test_a_stub_is_untried(answer):
    assert judge(DOUBLE, answer) == UNTRIED


def recording(calls, function=double):
    return lambda x: calls.append(len(x)) or function(x)


def test_the_lesson_runs_on_an_answer_from_when_it_passes_until_it_fails(capsys):
    function, calls = use("98-double"), []
    assert "until my_double passes" in capsys.readouterr().out
    check("98-double", recording(calls))
    assert "now runs on this function" in capsys.readouterr().out
    assert function(x=np.ones(50)).sum() == 100 and calls[-1] == 50
    use("98-double")
    assert capsys.readouterr().out == "Running on your my_double.\n"
    check("98-double", recording(calls, np.negative))
    assert "back on the course's" in capsys.readouterr().out
    assert function(np.ones(60)).sum() == 120 and 60 not in calls


def test_lists_come_back_in_the_form_of_the_courses_result():
    check("98-split", lambda x: [[float(v > 0) for v in x], float(sum(v > 0 for v in x))])
    x = np.array([3.0, -1, 2])
    mask, count = use("98-split")(x)
    assert x[mask].tolist() == [3, 2] and list(range(count)) == [0, 1]


def test_an_answer_that_writes_to_its_argument_leaves_the_lessons_data_alone(capsys):
    check("98-double", lambda x: np.multiply(x, 2, out=x))
    x = np.ones(4)
    assert use("98-double")(x).sum() == 8 and x.sum() == 4
    assert "Running on your" in capsys.readouterr().out


def test_a_result_that_is_part_of_an_argument_can_be_written_to(monkeypatch):
    monkeypatch.setattr(DOUBLE, "solve", lambda x: x[1:])
    check("98-double", lambda x: x[1:])
    x = np.ones(3)
    use("98-double")(x)[0] = 5
    assert x.sum() == 3


def test_an_answer_that_only_calls_the_lessons_own_is_refused(capsys):
    function = use("98-double")
    check("98-double", lambda x: function(x))
    assert "which it is to replace" in capsys.readouterr().out
    assert function(np.ones(3)).sum() == 6


FACTOR = 2


def times_the_factor(x):
    return [FACTOR * entry for entry in x]


def through_a_helper(x):
    return times_the_factor(x)


def test_an_answer_is_dropped_when_a_variable_that_it_reads_changes(monkeypatch, capsys):
    check("98-double", through_a_helper)
    function = use("98-double")
    monkeypatch.setitem(globals(), "FACTOR", 2.0)
    assert function(np.ones(3)).sum() == 6 and "has changed" not in capsys.readouterr().out
    monkeypatch.setitem(globals(), "FACTOR", 7)
    assert function(np.ones(3)).sum() == 6
    assert "reads FACTOR, which has changed" in capsys.readouterr().out
    check("98-double", through_a_helper)
    assert "It reads FACTOR from the notebook" in capsys.readouterr().out


def test_an_answer_that_fails_later_is_reported_once(capsys):
    check("98-double", lambda x: 2 * x if len(x) < 10 else x[99])
    function = use("98-double")
    assert [function(np.ones(20)).sum() for _ in range(3)] == [40] * 3
    assert capsys.readouterr().out.count("past the end") == 1


def test_one_endless_call_is_given_to_the_course_and_small_ones_are_not(monkeypatch, capsys):
    monkeypatch.setattr(using, "PATIENCE", 0.2)
    calls = []
    check("98-double", recording(calls, lambda x: endless_and_deaf(x) if len(x) > 9 else 2 * x))
    function = use("98-double")
    calls.clear()
    assert [function(np.ones(n)).sum() for n in (20, 30, 4)] == [40, 60, 8]
    assert calls == [20, 4]
    assert capsys.readouterr().out.count(DOUBLE.speed_up) == 1


@pytest.mark.parametrize(("theirs", "ours", "too_slow"), [(0.1, 0.001, True), (0.1, 0.05, False)])
def test_many_calls_are_too_slow_only_if_the_course_is_much_quicker(
    theirs, ours, too_slow, monkeypatch, capsys
):
    clock = [0.0]

    def taking(seconds):
        def double(x):
            clock[0] += seconds
            return 2 * x

        return double

    monkeypatch.setattr(
        using, "time", SimpleNamespace(perf_counter=lambda: clock[0], thread_time=lambda: clock[0])
    )
    monkeypatch.setattr(DOUBLE, "solve", taking(ours))
    check("98-double", taking(theirs))
    function = use("98-double")
    for _ in range(100):
        function(np.ones(3))
    assert ("too slow" in capsys.readouterr().out) == too_slow


def test_progress_follows_the_latest_verdicts(capsys):
    progress()
    assert "No exercise has been checked" in capsys.readouterr().out
    check("98-double", double)
    check("98-pick", "a")
    check("98-pick", "(B)")
    check("98-split", double)
    capsys.readouterr()
    progress()
    assert capsys.readouterr().out == (
        "2 of 4 right.\n  right: 98-double, 98-pick\n  wrong: 98-split\n  untried: 98-length\n"
    )


def test_watch_plays_the_answers_own_steps(capsys):
    check("98-double", lambda x: x)
    assert 'watch("98-double", my_double)' in capsys.readouterr().out
    yours, right = watch("98-double", lambda x: x).scene["curves"]
    np.testing.assert_allclose(yours["losses"], 2 * 0.9 ** (2 * np.arange(21)))
    np.testing.assert_allclose(right["losses"], 2 * 0.8 ** (2 * np.arange(21)))


@pytest.mark.parametrize("scale", [-1e3, -1e200, 0])
def test_a_runaway_or_a_standstill_can_be_drawn(scale):
    assert watch("98-double", lambda x: scale * x).figure().axes


@pytest.mark.parametrize("answer", [lambda x: ..., lambda x: x[9], lambda x: 1, lambda x: x / 0, 3])
def test_watch_says_why_there_is_nothing_to_play(answer, capsys):
    assert watch("98-double", answer) is None
    assert "There is no descent to watch. Not " in capsys.readouterr().out
    check("98-double", answer)
    assert "watch" not in capsys.readouterr().out


def test_a_guard_fails_the_tests_and_only_remarks_to_a_reader(monkeypatch, capsys):
    with pytest.raises(AssertionError), guard():
        assert 1 > 2
    monkeypatch.delenv("DOWN_TO_TWO_STRICT")
    with guard():
        assert 1 > 2
    assert "changed a seed" in capsys.readouterr().out


def strides_by_the_columns(w, X, y, alpha, size):
    for i in range(0, len(y), len(w)):
        X_batch, y_batch = X[i : i + size], y[i : i + size]
        w = w - alpha * X_batch.T @ (X_batch @ w - y_batch) / len(y_batch)
    return w


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("01-loss", lambda y_hat, y: sum((y_hat - y) ** 2) / 10),
        ("02-gradient", lambda w, X, y: (X @ w - y, X)),
        ("02-epoch", strides_by_the_columns),
        ("02-momentum", lambda w, v, s, a, b: (w + 0.9 * v - 0.2 * s, 0.9 * v - 0.2 * s)),
        (
            "06-batch-loss",
            lambda W, a, b, y: np.mean((np.linalg.norm((a - b) @ W, axis=1) - y) ** 2),
        ),
        ("10-order", lambda y, y_hat: abs(spearmanr(y, y_hat)[0])),
        ("11-standardise", lambda X: (X - X.mean(0)) / np.maximum(X.std(0), 1)),
    ],
)
def test_answers_that_are_right_only_on_some_inputs_are_refused(name, answer):
    assert judge(exercises.find(name), answer).startswith(WRONG)
