"""Lesson 03's exercises, answered in loops and lists."""

import math

from course_utils import load_tensorflow

_SHIFT = "Adding one number to all of a row's scores leaves its probabilities as they were."
EQUIVALENT = {
    "03-tape": {"fixed(line.shape[0])": "A line is always two numbers."},
    "03-backpropagation": {
        "H = 1 / (1 + np.exp(X @ W1 + b1))": "That is 1 - H, and only H * (1 - H) is used."
    },
    "03-softmax": {
        "E = np.exp(S + S.max(axis=1, keepdims=True))": _SHIFT,
        "E = np.exp(S - S.min(axis=1, keepdims=True))": _SHIFT,
        "E = np.exp(S - S.max(keepdims=True))": _SHIFT,
    },
}


def my_tape_gradient(line, x, y):
    tf = load_tensorflow()
    w, b = tf.Variable(line[0]), tf.Variable(line[1])
    with tf.GradientTape() as tape:
        J = 0
        for i in range(len(x)):
            J += (w * x[i] + b - y[i]) ** 2 / (2 * len(x))
    return tape.gradient(J, [w, b])


def my_sigmoid(s):
    if s.ndim > 1:
        return [my_sigmoid(row) for row in s]
    return [math.exp(score) / (1 + math.exp(score)) for score in s]


def my_cross_entropy(y_hat, y):
    total = 0
    for probability, target in zip(y_hat, y, strict=True):
        total -= math.log(probability if target == 1 else 1 - probability)
    return total / len(y)


def my_softmax(S):
    shares = []
    for row in S:
        total = sum(math.exp(score) for score in row)
        shares.append([math.exp(score) / total for score in row])
    return shares


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def my_hidden_slopes(A, W2, dS):
    for i in range(len(A)):
        for unit in range(len(W2)):
            A[i][unit] = dot(W2[unit], dS[i]) if A[i][unit] > 0 else 0
    return A.tolist()


def my_hidden_gradient(W1, b1, W2, X, dS):
    dW1 = [[0.0] * len(b1) for _ in W1]
    for row, slopes in zip(X, dS, strict=True):
        for unit in range(len(b1)):
            h = 1 / (1 + math.exp(-dot(row, W1[:, unit]) - b1[unit]))
            for j in range(len(row)):
                dW1[j][unit] += row[j] * h * (1 - h) * dot(W2[unit], slopes)
    return dW1
