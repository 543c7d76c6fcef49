"""Turn a Python function into a TensorFlow graph, tuned for many small operations."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from course_utils.loops.startup import load_tensorflow

tf = load_tensorflow()


def graph(function: Callable, *inputs: Any) -> Callable:
    """Trace `function` once, for arguments that fit these `tf.TensorSpec`s."""
    # On a CPU, handing small operations from thread to thread takes longer than they do.
    executor = "" if tf.config.get_visible_devices("GPU") else "SINGLE_THREADED_EXECUTOR"
    with tf.experimental.function_executor_type(executor):
        traced = tf.function(function, autograph=False).get_concrete_function(*inputs)

    def call(*arguments: Any) -> Any:
        with tf.experimental.function_executor_type(executor):
            return traced(*arguments)

    return call


@contextmanager
def without_rewriting() -> Iterator[None]:
    """Skip TensorFlow's search for a better graph, which a short training never repays."""
    option = "disable_meta_optimizer"
    before = tf.config.optimizer.get_experimental_options().get(option, False)
    tf.config.optimizer.set_experimental_options({option: True})
    try:
        yield
    finally:
        tf.config.optimizer.set_experimental_options({option: before})
