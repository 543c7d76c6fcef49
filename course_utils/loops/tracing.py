"""Turn a Python function into a TensorFlow graph, tuned for many small operations."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from course_utils.loops.startup import load_tensorflow
from course_utils.numerics.threads import shared

tf = load_tensorflow()


def graph(function: Callable, *inputs: Any) -> Callable:
    """Trace `function` once, for arguments that fit these `tf.TensorSpec`s."""

    def tidily(*arguments: Any) -> Any:
        result = function(*arguments)
        forget_custom_gradients()
        return result

    # On a CPU, handing small operations from thread to thread takes longer than they do.
    executor = "" if tf.config.get_visible_devices("GPU") else "SINGLE_THREADED_EXECUTOR"
    with tf.experimental.function_executor_type(executor):
        traced = tf.function(tidily, autograph=False).get_concrete_function(*inputs)

    def call(*arguments: Any) -> Any:
        with tf.experimental.function_executor_type(executor):
            return traced(*arguments)

    return call


def forget_custom_gradients() -> None:
    """Call this at the end of a traced function that nothing will differentiate later.

    TensorFlow lists each traced custom gradient, such as silu's, for as long as Python runs. The
    entry holds on to the whole graph and its data, and there is no public way to remove it.
    """
    from tensorflow.python.framework.ops import _gradient_registry

    for operation in tf.compat.v1.get_default_graph().get_operations():
        if operation.type == "IdentityN" and "_gradient_op_type" in operation.node_def.attr:
            _gradient_registry._registry.pop(operation.get_attr("_gradient_op_type").decode(), None)


@shared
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
