"""Adam: momentum, and a step size of its own for each weight. It moves them as Keras's does."""

from typing import Any

from course_utils.loops.tracing import tf

# Keras's defaults: how slowly the two running means forget, and a guard against dividing by zero.
BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-7


class Adam:
    """Keeps a running mean of each variable's gradient, and another of its square."""

    def __init__(self, variables: list) -> None:
        self.constraints = [variable.constraint for variable in variables]
        self.weights = [variable.value for variable in variables]
        self.means = [tf.Variable(tf.zeros_like(weight)) for weight in self.weights]
        self.squares = [tf.Variable(tf.zeros_like(weight)) for weight in self.weights]
        self.steps = tf.Variable(0.0, dtype=tf.float64)

    def step(self, gradients: list, rate: Any) -> None:
        if all(gradient is None for gradient in gradients):
            raise ValueError(
                "The loss does not depend on the weights. Compute it from y_hat in tf."
            )
        t = self.steps.assign_add(1)
        exact = {"lr": rate, "beta1": BETA_1, "beta2": BETA_2, "epsilon": EPSILON}
        exact |= {"beta1_power": BETA_1**t, "beta2_power": BETA_2**t}
        settings = {
            dtype: {name: tf.cast(value, dtype) for name, value in exact.items()}
            for dtype in {weight.dtype for weight in self.weights}
        }
        for weight, mean, square, constraint, gradient in zip(
            self.weights, self.means, self.squares, self.constraints, gradients, strict=True
        ):
            if gradient is None:
                continue
            # One operation for a whole update, where Keras's Adam builds a dozen.
            tf.raw_ops.ResourceApplyAdam(
                var=weight.handle,
                m=mean.handle,
                v=square.handle,
                grad=tf.convert_to_tensor(gradient),  # an Embedding's gradient lists only some rows
                **settings[weight.dtype],
            )
            if constraint is not None:
                weight.assign(constraint(weight))
