import math

EQUIVALENT = {
    "01-gradient": {"fixed(position.shape[0])": "a position is always (w, b)"},
    "01-units": {"fixed(position.shape[0])": "a position is always (w, b)"},
}


def my_loss(y_hat, y):
    total = 0
    for i in range(len(y)):
        total += (y_hat[i] - y[i]) ** 2
    return total / (2 * len(y))


def my_secant_slope(f, w, h):
    left, right = w, w + h
    return (f(right) - f(left)) / (right - left)


def my_gradient(position, x, y):
    slopes = [0, 0]
    for i in range(len(x)):
        error = position[0] * x[i] + position[1] - y[i]
        slopes[0] += error * x[i] / len(x)
        slopes[1] += error / len(x)
    return slopes


def my_standardise(x):
    mean = sum(x) / len(x)
    deviation = math.sqrt(sum((value - mean) ** 2 for value in x) / len(x))
    for i in range(len(x)):
        x[i] = (x[i] - mean) / deviation
    return list(x)


def my_original_units(position, mean, deviation):
    weight = position[0] / deviation
    return weight, position[1] - weight * mean


def my_largest_rate(x):
    return 2 * len(x) / sum(area * area for area in x)


def my_walk(derivative, w, alpha, flat):
    while True:
        slope = derivative(w)
        if -flat < slope < flat:
            return w
        w -= alpha * slope
