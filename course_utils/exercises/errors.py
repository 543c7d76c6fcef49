"""Put an error in a student's function into plain words, with the line that raised it."""

import linecache
import re
import traceback
from collections.abc import Callable

from course_utils.exercises.time_limit import OutOfTime

# A pattern in "ErrorName: its message" -> what it means. The first match wins.
MEANINGS = {
    r"bitwise_xor|for \^|LogicalXor|logical_xor": "In Python, ^ is not a power. Write x ** 2.",
    r"arrays can be converted to Python scalars": (
        "Something here takes one number, and was given a whole array. The functions of math "
        "are like that: use NumPy's, such as np.sqrt, np.exp and np.log."
    ),
    r"'module' object is not callable": "That name is a library. Call a function inside it.",
    r"object is not callable": (
        "Round brackets straight after a value try to call it, like a function. To multiply, "
        "write the *, as in (1 - y) * (...). To pick an entry, use square brackets."
    ),
    r"'(function|method|builtin_function_or_method)'": (
        "A function is being used as if it were a number or an array. Call it, with round "
        "brackets: f(w), not f * w, and x.mean(), not x.mean."
    ),
    r"no attribute '_id'|Cannot convert the argument `type_value`|has no attribute 'is_floating'": (
        "The tape can follow only TensorFlow's own values. Make the weights a tf.Variable, and "
        "compute the loss with tf functions, such as tf.reduce_mean in place of np.mean."
    ),
    r"non-persistent GradientTape": "A tape can be asked for a gradient only once.",
    r"expected to be a \w+ tensor but is a|must have the same dtype": (
        "TensorFlow will not mix kinds of number, such as float32 with float64. Leave the inputs "
        "as they came, or convert one with tf.cast(a, b.dtype)."
    ),
    r"(Tensor|Variable)' object has no attribute": (
        "This is a TensorFlow value, and lacks NumPy's methods. Use tf's functions, such as "
        "tf.reduce_sum(a), tf.reduce_mean(a) and tf.transpose(a)."
    ),
    r"'NoneType'": (
        "Something here is None. That comes from a function with no return line, from one that "
        "changes an array in place, such as np.fill_diagonal, or from a "
        "tape that did not see the loss being computed inside its with block."
    ),
    r"matmul|not aligned|Matrix size-incompatible": (
        "In A @ B, A must have as many columns as B has rows. Print both shapes. You may need "
        "the other order, a .T, or * in place of @."
    ),
    r"broadcast|Incompatible shapes": (
        "These shapes do not fit together. NumPy lines shapes up from the right, and each pair "
        "of sizes must be equal, or 1. Print the shapes. To give each row its own number, keep "
        "it as a column: sum(axis=1, keepdims=True), or a[:, None]."
    ),
    r"truth value of an array": (
        "if, while, and, or, max and min work on one value at a time, and this is a whole array. "
        "For every entry at once, use np.where, & and |, or np.maximum and np.minimum."
    ),
    r"cannot reshape": (
        "The new shape must hold exactly as many numbers as the old. The check tries inputs of "
        "many sizes, so take each size from len or .shape."
    ),
    r"AxisError": "The array has no such axis. The first is axis=0, and a table also has axis=1.",
    r"too many indices|invalid index to scalar|not subscriptable": (
        "There are more indices in the square brackets than this value has axes. A single "
        "number has none, a row of numbers has one, and a table has two."
    ),
    r"indices must be|valid indices|used as indices|interpreted as an integer": (
        "A position or a count must be a whole number. If you divided, use // in place of /."
    ),
    r"boolean index did not match": "A mask needs one True or False for each entry it picks from.",
    r"out of bounds|out of range": (
        "That position is past the end. Counting starts at 0, and the check tries inputs of "
        "many sizes, so take each size from len or .shape."
    ),
    r"Cannot interpret .* as a data type|Field elements must be": (
        "A shape or a list of numbers needs brackets of its own: np.zeros((3, 2)), "
        "np.array([a, b])."
    ),
    r"inhomogeneous|with a sequence": (
        "An array was put where one number belongs, or rows of unlike lengths into one array. "
        "Is a sum or a mean missing?"
    ),
    r"Cannot cast ufunc": "This array holds whole numbers, so += cannot store a fraction in it.",
    r"values to unpack|cannot unpack": (
        "The names on the left of the = (or after the for) are not as many as the values."
    ),
    r"not iterable|has no len|unsized object|iteration over a 0-d": (
        "This is a single value, and it is being treated as several. To repeat something n "
        "times, loop over range(n)."
    ),
    r"'list'|multiply sequence|concatenate list": (
        "This is a Python list, which has no arithmetic of its own. np.array(...) turns it into "
        "an array."
    ),
    r"my_\w+\(\) (missing|takes)|<lambda>\(\) (missing|takes)": (
        "The function is called with the arguments in the exercise's def line. Keep that line "
        "as it was."
    ),
    r"UnboundLocalError": "That name is used before the line that gives it a value has run.",
    r"NameError": (
        "Python does not know that name. Check its spelling, and that it is an argument or is "
        "made on an earlier line. NumPy's functions begin with np."
    ),
    r"AttributeError": "The name after the dot does not exist. Check its spelling.",
    r"ZeroDivisionError": "Something is divided by zero.",
    r"math domain error|expected a (positive|nonnegative) input": (
        "A logarithm needs a number above zero, and a square root one that is not below it."
    ),
    r"OverflowError": "A number grew too large to hold. If this is a descent, it is going uphill.",
    r"RecursionError": "The function calls itself, and never stops doing so.",
    r"MemoryError": "That array would not fit in memory. Print the shapes that go into it.",
}
ENDLESS = (
    "Your function was still running after several seconds, so it was stopped. That usually means "
    "an endless loop. Does each round change what the loop's condition tests, and in the right "
    "direction?"
)


def explain(error: BaseException, answer: Callable | None) -> str:
    """What happened, where in the student's code, and what it usually means."""
    where = _students_line(error, answer)
    if isinstance(error, OutOfTime):
        return f"{ENDLESS}{where}"
    if isinstance(error, KeyboardInterrupt):
        return f"You stopped your function.{where}"
    # TensorFlow wraps its messages in the names of its own operations.
    message = re.sub(r"\{\{.*?\}\} ?| \[Op:.*", "", str(error)).strip().partition("\n")[0]
    said = f"{type(error).__name__}: {message}"
    meanings = (meaning for pattern, meaning in MEANINGS.items() if re.search(pattern, said))
    meaning = next(meanings, "")
    return f"Your function stopped with an error. {meaning}".strip() + f"{where}\n  {said}"


def _students_line(error: BaseException, answer: Callable | None) -> str:
    """The innermost line that is the student's own, and not a library's."""
    notebook = getattr(answer, "__globals__", None)
    own = [
        (frame.f_code.co_filename, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is notebook or frame.f_globals.get("__name__") == "__main__"
    ]
    if not own or own[-1][1] is None:
        return ""
    file, number = own[-1]
    return f"\n  line {number}:  {linecache.getline(file, number).strip()}"
