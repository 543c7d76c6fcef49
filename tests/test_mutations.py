"""`check` accepts no wrong answer, and every right one."""

import numpy as np
import pytest
from lessons import CODE, second_answers
from mutants import mutants

from course_utils.exercises import trials
from course_utils.exercises.comparing import same
from course_utils.exercises.judging import RIGHT, judge
from course_utils.exercises.kinds import Code
from course_utils.exercises.trials import attempt


def survivors(exercise):
    changed = mutants(exercise)
    assert changed
    return {
        change for change, mutant in changed.items() if judge(exercise, mutant).startswith(RIGHT)
    }


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(trials, "PATIENCE", 1.0)  # many mutants never end


@pytest.mark.parametrize("name", CODE)
def test_every_mutation_is_refused_unless_it_is_equivalent(name, impatient):
    assert survivors(CODE[name]) == set(second_answers(name).EQUIVALENT.get(name, {}))


@pytest.mark.parametrize("name", CODE)
def test_an_answer_in_loops_and_lists_is_accepted(name):
    verdict = judge(CODE[name], getattr(second_answers(name), CODE[name].stub))
    assert verdict.startswith(RIGHT), verdict


@pytest.mark.parametrize("name", CODE)
def test_the_two_answers_agree_on_many_more_inputs(name):
    exercise = CODE[name]
    second = getattr(second_answers(name), exercise.stub)
    for case in [*exercise.cases(range(100, 130)), *exercise.edges.values()]:
        ours, theirs = (attempt(answer, case, exercise.tape) for answer in (exercise.solve, second))
        assert ours.error is None and theirs.error is None
        assert same(theirs.result, ours.result, exercise.tolerance), case


def shrink(x, alpha):
    return np.where(x > 0, alpha * x, 1) / len(x)


def test_a_check_whose_inputs_do_not_vary_is_found_out():
    lazy = Code(shrink, lambda rng: (rng.normal(size=5), 0.1), [], "")
    assert survivors(lazy) >= {
        "fixed(alpha)",
        "fixed(x.shape[0])",
        "return np.where(x >= 0, alpha * x, 1) / len(x)",
        "return np.where(x > 0, alpha * x, 1) / fixed(len(x))",
    }
