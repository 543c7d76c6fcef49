"""Every small slip that might be made in a solution: a sign, a constant, an axis, a size."""

import ast
import copy
from numbers import Real

import numpy as np

from course_utils import load_tensorflow


def both_ways(*pairs):
    return {a: b for pair in pairs for a, b in (pair, pair[::-1])}


OPERATORS = both_ways((ast.Add, ast.Sub), (ast.Mult, ast.Div), (ast.BitAnd, ast.BitOr))
BOUNDARIES = both_ways((ast.Lt, ast.LtE), (ast.Gt, ast.GtE))
OPPOSITES = both_ways((ast.Lt, ast.Gt), (ast.LtE, ast.GtE), (ast.Eq, ast.NotEq))
FUNCTIONS = both_ways(
    ("mean", "sum"),
    ("reduce_mean", "reduce_sum"),
    ("min", "max"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("any", "all"),
    ("log", "log2"),
    ("std", "var"),
) | {"median": "mean", "nanmedian": "nanmean"}
DROPPED = {"abs", "sqrt", "exp", "log", "square", "sort"}


def changes(node):
    """What might stand in this node's place."""

    def changed(**fields):
        return type(node)(**dict(ast.iter_fields(node)) | fields)

    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in OPERATORS:
            yield changed(op=OPERATORS[type(op)]())
        case ast.UnaryOp(op=ast.USub() | ast.Invert()):
            yield node.operand
        case ast.Compare(ops=[op]):
            for table in (BOUNDARIES, OPPOSITES):
                if type(op) in table:
                    yield changed(ops=[table[type(op)]()])
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(value=float(value)):
            yield ast.Constant(2 * value or 1.0)
        case ast.Attribute(attr="T"):
            yield node.value
        case ast.Attribute(attr=name) if name in FUNCTIONS:
            yield changed(attr=FUNCTIONS[name])
        case ast.Call():
            if ast.unparse(node.func).rpartition(".")[2] in DROPPED and node.args:
                yield node.args[0]
            if ast.unparse(node.func) == "len":
                yield ast.Call(ast.Name("fixed"), [node], [])
            if any(keyword.arg == "axis" for keyword in node.keywords):
                yield changed(keywords=[k for k in node.keywords if k.arg != "axis"])


def mutated_sources(exercise):
    """{what was changed: the changed solution}."""
    tree, found = ast.parse(exercise.source()), {}
    for node in ast.walk(tree):
        for replacement in changes(node):
            # deepcopy takes anything in its memo to be copied already.
            source = ast.unparse(
                ast.fix_missing_locations(copy.deepcopy(tree, {id(node): replacement}))
            )
            new_lines = set(source.splitlines()) - set(ast.unparse(tree).splitlines())
            found[" / ".join(sorted(line.strip() for line in new_lines))] = source

    # These work only for the first size or setting that they meet.
    head, _, body = ast.unparse(tree).partition("\n")
    for name, value in zip(exercise.parameters, exercise.cases()[0], strict=True):
        if isinstance(value, Real):
            facts = [name]
        elif isinstance(value, np.ndarray):
            facts = [f"{name}.shape[{axis}]" for axis in range(value.ndim)]
        else:
            facts = [f"len({name})"] * isinstance(value, list)
        for fact in facts:
            found[f"fixed({fact})"] = f"{head}\n    assert {fact} == fixed({fact})\n{body}"
    return found


def mutants(exercise):
    """{what was changed: the changed function}."""
    functions = {}
    for change, source in mutated_sources(exercise).items():
        first = {}
        names = {"np": np, "fixed": lambda value, first=first: first.setdefault("value", value)}
        exec(source, names | {"tf": load_tensorflow() if "tf." in source else None}, made := {})
        functions[change] = made[exercise.stub]
    return functions
