"""The lessons and their exercises, for the tests that go through them all."""

from importlib import import_module

from build import SOURCES, number

from course_utils.exercises.kinds import Code


def exercises_of(source):
    return import_module(f"course_utils.exercises.lesson{number(source)}").EXERCISES


def code_exercises_of(source):
    return {name: found for name, found in exercises_of(source).items() if isinstance(found, Code)}


def second_answers(name):
    """The module of answers for the lesson that this exercise is in."""
    return import_module(f"answers.lesson{name.partition('-')[0]}")


CODE = {name: found for source in SOURCES for name, found in code_exercises_of(source).items()}
