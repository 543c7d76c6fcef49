"""Judge each answer of each submission. The solutions never leave this process's side."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module

import cloudpickle
from joblib import cpu_count
from tqdm import tqdm

from course_utils.exercises.judging import UNTRIED, WRONG, judge, judge_trials, outcome
from course_utils.exercises.kinds import TRIALS, Code
from marking.answers import Answers
from marking.programs import USUAL, Program
from marking.sandbox import Guest, Sandbox
from marking.submissions import Submission

MOST_AT_ONCE = 4  # each may take the sandbox's whole allowance of memory


@dataclass
class Marked:
    submission: Submission
    verdicts: dict[str, str] = field(default_factory=dict)  # by exercise, as `check` words them
    written: list[tuple[str, str]] = field(default_factory=list)  # (heading, text)

    @property
    def right(self) -> int:
        return list(map(outcome, self.verdicts.values())).count("right")


def mark_all(submissions: list[Submission], sandbox: Sandbox, seed: int) -> list[Marked]:
    """Everyone gets the same inputs: those that `check` used, and as many fresh ones."""
    seeds = [*range(TRIALS), *range(seed, seed + TRIALS)]
    cases: dict[str, list[tuple]] = {}
    for assignment in {
        s.assignment.name: s.assignment for s in submissions if s.assignment
    }.values():
        # Some inputs are functions, and the module that made them is not in the sandbox.
        cloudpickle.register_pickle_by_value(import_module(assignment.module))
        cases |= {name: code.cases(seeds) for name, code in assignment.functions.items()}
    pool = ThreadPoolExecutor(min(cpu_count(), MOST_AT_ONCE))
    try:
        marked = pool.map(partial(mark, sandbox=sandbox, cases=cases), submissions)
        return list(tqdm(marked, "Marking", len(submissions), unit="notebook", file=sys.stderr))
    finally:
        pool.shutdown(cancel_futures=True)


def mark(submission: Submission, sandbox: Sandbox, cases: dict[str, list[tuple]]) -> Marked:
    marked, assignment = Marked(submission), submission.assignment
    if assignment is None:
        return marked
    answers, earlier = Answers(submission.cells, assignment), dict[str, Code]()
    marked.written = answers.written()
    # In the lesson's order, so that no solution is in the sandbox until its exercise is judged.
    with closing(Guest(sandbox)) as guest:
        for name, exercise in assignment.exercises.items():
            if not isinstance(exercise, Code):
                marked.verdicts[name] = judge(exercise, answers.letter(name))
                continue
            marked.verdicts[name] = UNTRIED
            if answer := answers.function(name):
                unreliable = {n for n in earlier if outcome(marked.verdicts[n]) != "right"}
                program = Program(answer, answers.statements, earlier, unreliable)
                marked.verdicts[name] = _judge_in(guest, program, exercise, cases[name])
            earlier[name] = exercise
    return marked


def _judge_in(guest: Guest, program: Program, exercise: Code, cases: list[tuple]) -> str:
    loading = [USUAL["tf"]] if exercise.tape else []  # the tape needs it, even if they did not
    if (defining := guest.define([*loading, *program.sources])).error:
        return f"{WRONG} {defining.complaint}"
    return judge_trials(exercise, cases, partial(guest.call, tape=exercise.tape))
