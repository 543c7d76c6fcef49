# %% [markdown] tags=["slide"]
# # 03. From a line to a network
#
# **A line predicts a number. Can it learn to name a flower?**
#
# In about 90 minutes, with two places to pause, you will:
#
# - let TensorFlow find gradients for you;
# - turn a line into a classifier, and give it the right loss;
# - stack lines into a network, and work out its gradient by hand;
# - train the same network in Keras;
# - read handwriting with your own code.

# %% [markdown]
# From lessons 01 and 02:
#
# - A line predicts $\hat y = wx + b$, and a loss $J$ measures how wrong it is.
# - Each step of descent subtracts the learning rate $\alpha$ times the gradient.
# - The chain rule multiplies the slopes along a chain of causes.
# - For a table $X$, the weights' gradient is $X^\top$ times the errors, divided by $n$.
# - An epoch is one pass through the rows, in mini-batches. Held-out rows test the result.

# %% [markdown] tags=["slide"]
# ## Petals give a flower away
#
# The **iris** data has 150 flowers, 50 from each of three species. We want to name a flower's
# species from the length and width of its petals.
#
# Predicting a name, or **class**, is called **classification**.

# %%
import matplotlib.pyplot as plt
import numpy as np

from course_utils import check, datasets, hint, plots, progress, solution, use, watch  # noqa: F401

SEED = 0  # change it for other starting weights and other held-out flowers
iris = datasets.iris()
petals, species = iris.X[:, 2:], iris.labels

# %% tags=["drawing", "slide"]
# Drawing: the flowers' petals
PETALS = iris.feature_names[2:]
plots.plot_map(petals, species, axis_names=PETALS, class_names=False).set_aspect("auto")
plots.show("Setosa's small petals lie far from the rest. Versicolor and virginica overlap a bit.")

# %% [markdown]
# Which species could you fence off with a ruler? Where would you make mistakes?
#
# Classification needs longer formulas than a line's, so first we get help with the gradients.

# %% [markdown] tags=["slide"]
# ## The tape finds a gradient for us
#
# TensorFlow calculates with arrays, which it calls **tensors**. A **tape** records each operation
# on a `tf.Variable`, then applies the chain rule to the record.
#
# Try it on the smallest model, $\hat y = wx$, which must learn to negate a number. We know
# this gradient already:
#
# $$
# J = \frac{1}{2n}\sum_i (\hat y_i - y_i)^2
# \qquad \frac{dJ}{dw} = \frac{1}{n}\sum_i (\hat y_i - y_i)\,x_i
# $$

# %%
from course_utils import about, descend, explore, load_tensorflow

tf = load_tensorflow()  # "import tensorflow", without its start-up notices

# %% tags=["slide-code"]
xs = np.array([-2.0, -1.0, 1.0, 2.0])
ys = -xs
w = tf.Variable(2.0)

with tf.GradientTape() as tape:  # the tape records the indented lines
    J = tf.reduce_mean((w * xs - ys) ** 2) / 2  # reduce_mean is TensorFlow's np.mean
by_tape = tape.gradient(J, w).numpy()  # .numpy() turns a tensor into NumPy's kind

by_hand = np.mean((2.0 * xs - ys) * xs)
print(f"by the tape {by_tape:.2f}, by hand {by_hand:.2f}")

# %% [markdown] tags=["slide"]
# The tape agrees with the formula. To learn, repeat three things: record the loss, ask for its
# gradient, and step. `w.assign_sub(amount)` is how a variable does `w = w - amount`.
#
# To negate, $w$ must travel from 2 to $-1$.

# %%
w = tf.Variable(2.0)
history = []
for _ in range(40):
    history.append(w.numpy())
    with tf.GradientTape() as tape:
        J = tf.reduce_mean((w * xs - ys) ** 2) / 2
    w.assign_sub(0.1 * tape.gradient(J, w))

# %% tags=["drawing", "slide"]
# Drawing: the weight against the step
plt.plot(history, "o-")
plt.gca().set(xlabel="step", ylabel="w", title=f"After training, 7 becomes {7 * w.numpy():.2f}")
plots.show("The weight falls from 2 and settles at minus 1.")

# %% tags=["guard"]
assert np.isclose(by_tape, by_hand) and abs(w.numpy() + 1) < 0.001

# %% [markdown]
# ### Exercise: put a whole line on the tape
#
# Return the gradient of the same loss for $\hat y = wx + b$. Do no calculus. A `tf.Variable` can
# hold a whole array, and you can index it as usual. The tape sees only what happens inside its
# `with` block, and gives `None` if it saw no route from variable to loss.
#
# For this and every loss or gradient below, `watch` plays the descent that your answer gives, right
# or wrong: `watch("03-tape", my_tape_gradient)`.


# %% tags=["exercise"]
def my_tape_gradient(line, x, y):
    """Return the gradient of J, shape (2,), at the array line = [w, b]. x and y have shape (n,)."""
    return ...


check("03-tape", my_tape_gradient)  # stuck? hint("03-tape") or solution("03-tape")

# %% [markdown]
# Let it fit a line whose answer we know: $y = 3x + 1$.

# %%
tape_gradient = use("03-tape")

line = np.zeros(2)
for _ in range(60):
    line = line - 0.2 * tape_gradient(line, xs, 3 * xs + 1)
print(f"w = {line[0]:.2f}  b = {line[1]:.2f}")

# %% tags=["guard"]
assert np.allclose(line, [3, 1], atol=0.001)

# %% [markdown] tags=["slide"]
# ## Three new curves, and their slopes
#
# To turn a line into a probability we need three curves:
#
# - The **exponential**, $e^s$ or `np.exp(s)`, where $e$ is about 2.718. It is always positive.
# - The **logarithm**, $\log p$ or `np.log(p)`, which undoes it: $\log e^s = s$.
# - The **reciprocal**, $1/u$.
#
# We measure their slopes as in lesson 01, with a very short secant.

# %% [markdown]
# Read each row of the results. Can you guess its rule before you look at the picture?


# %% tags=["slide"]
def measured_slope(f, at):
    return (f(at + 1e-6) - f(at)) / 1e-6


at = np.array([0.5, 1, 2, 4])
print("at the points      ", at.tolist())
print("exp has the slopes ", measured_slope(np.exp, at).round(2).tolist())
print("log has the slopes ", measured_slope(np.log, at).round(2).tolist())
print("1/u has the slopes ", measured_slope(np.reciprocal, at).round(2).tolist())

# %% tags=["drawing", "slide"]
# Drawing: three curves, their measured slopes, and a rule for each
curves = [
    ("s", "$e^s$", "$e^s$", np.exp, np.exp, (-2, 2)),
    ("p", r"$\log p$", "$1/p$", np.log, np.reciprocal, (0.15, 4)),
    ("u", "$1/u$", "$-1/u^2$", np.reciprocal, lambda u: -1 / u**2, (0.5, 4)),
]
_, axes = plt.subplots(2, 3, figsize=(11, 5.4), sharex="col")
for (top, bottom), (letter, name, rule_name, f, rule, ends) in zip(axes.T, curves, strict=True):
    fine, coarse = np.linspace(*ends, 200), np.linspace(*ends, 12)
    top.plot(fine, f(fine))
    top.set(title=name, ylabel="height")
    bottom.plot(fine, rule(fine), color=plots.COLOURS[1], label=f"the rule {rule_name}")
    bottom.plot(coarse, measured_slope(f, coarse), "ko", label="measured")
    bottom.set(xlabel=letter, ylabel="slope")
    bottom.legend()
    top.grid()
    bottom.grid()
plots.show("Exp, log and 1/u. Beneath each, its measured slopes lie exactly on a simple rule.")

# %% tags=["guard"]
for *_, f, rule, ends in curves:
    assert np.allclose(measured_slope(f, np.linspace(*ends)), rule(np.linspace(*ends)), rtol=1e-4)
assert np.allclose(measured_slope(lambda s: np.array([2, 3]) ** s, 0), [0.69, 1.10], atol=0.005)

# %% [markdown]
# Each rule has a short reason.
#
# - **The slope of $e^s$ is $e^s$.** A nudge of $h$ multiplies the height by $e^h$, wherever you
#   stand, so the rise is in proportion to the height. For $2^s$ the slope is 0.69 times the
#   height, and for $3^s$ it is 1.10 times. The number $e$ is the one in between for which it is
#   exactly 1.
# - **The slope of $\log p$ is $1/p$.** If $p = e^s$, then $p$ moves $p$ times as far as $s$. So
#   $s$, which is $\log p$, moves $1/p$ times as far as $p$.
# - **The slope of $1/u$ is $-1/u^2$.** The rise is $\frac{1}{u+h} - \frac{1}{u}$, which is
#   $\frac{-h}{u(u+h)}$. Divide by $h$, and let $h$ vanish.

# %% [markdown] tags=["slide"]
# ## The sigmoid turns a score into a probability
#
# Is this flower a virginica? Let $y$ be 1 for yes and 0 for no, and $x$ the standardised petal
# length. A line runs past 0 and 1, so we call its output a **score**, $s$, and squash it with the
# **sigmoid**:
#
# $$
# s = wx + b \qquad \hat y = \frac{1}{1 + e^{-s}}
# $$
#
# This is **logistic regression**. To decide, set a **threshold**: say yes when $\hat y > 0.5$.

# %% [markdown]
# Since $e^{-s}$ is positive, $1 + e^{-s}$ is above 1, and one over it lies between 0 and 1. It
# passes the threshold at $s = 0$.
#
# ### Exercise: write the sigmoid


# %% tags=["exercise"]
def my_sigmoid(s):
    """Return the probability for each score in s, a vector or a table, in the same shape."""
    return ...


check("03-sigmoid", my_sigmoid)  # stuck? hint("03-sigmoid") or solution("03-sigmoid")

# %% [markdown]
# Now fit it by hand. The **accuracy** is the share of flowers classified correctly. Can you get
# it above 90%? Which slider slides the curve, and which steepens it?

# %%
sigmoid = use("03-sigmoid")

length = petals[:, 0]
x = (length - length.mean()) / length.std()
y = np.where(species == "virginica", 1.0, 0.0)  # 1 where that is true, and 0 elsewhere


def accuracy(w, b):
    says_yes = sigmoid(w * x + b) > 0.5
    return np.mean(says_yes == y)  # True counts as 1, and False as 0


# %% tags=["drawing", "slide"]
# Drawing: a sigmoid to fit by hand
from course_utils import view_scene
from course_utils.viewer import curve, points


def show_sigmoid(w=2, b=0):
    grid = np.linspace(-2, 2, 200)
    return view_scene(
        None,  # a still picture, with no run to play
        points(np.column_stack([x, y]), species),
        curve(np.column_stack([grid, sigmoid(w * grid + b)])),
        curve([[-2, 0.5], [2, 0.5]], "faint", name="threshold"),
        title=f"With w = {w} and b = {b}, {accuracy(w, b):.0%} of the flowers are classed rightly",
        axis_names=("petal length, standardised", "probability of virginica"),
        equal=False,
    )


explore(show_sigmoid, w=(-4, 10, 2), b=(-6, 2, 1))

# %% tags=["guard"]
assert accuracy(2, 0) < 0.9 < accuracy(8, -5)

# %% [markdown] tags=["slide"]
# ## Squared error stalls; cross-entropy does not
#
# Accuracy moves in jumps, so it has no slope to descend. To use squared error, we need the
# sigmoid's slope. Write $\hat y = 1/u$ with $u = 1 + e^{-s}$, and multiply along the chain:
#
# $$
# \frac{d\hat y}{ds} = \frac{-1}{u^2} \cdot (-e^{-s})
# = \frac{1}{u}\cdot\frac{u - 1}{u} = \hat y\,(1 - \hat y)
# $$
#
# The sigmoid is nearly flat wherever it is sure, rightly or wrongly.

# %% [markdown]
# The two links are the reciprocal's slope and the slope of $u$, whose minus comes from the $-s$.
# Then $e^{-s}$ is replaced by $u - 1$.
#
# So for one flower, $\frac12(\hat y - y)^2$ has slope $(\hat y - y)\,\hat y\,(1 - \hat y)$ with
# respect to the score. Suppose the model gives a virginica $\hat y = 0.001$. It is badly wrong,
# yet that slope is only $-0.001$, and it learns almost nothing.

# %% [markdown] tags=["slide"]
# **Cross-entropy** charges $-\log$ of the probability given to the true class. That is $\hat y$
# when $y = 1$, and $1 - \hat y$ when $y = 0$. It carries no half.
#
# $$
# J = -\frac{1}{n}\sum_i \Big( y_i \log \hat y_i + (1 - y_i)\log(1 - \hat y_i) \Big)
# $$
#
# For one flower, its slope with respect to the score is simply the error, $\hat y - y$.

# %% [markdown]
# Here is why. When $y = 1$ the charge is $-\log \hat y$, with slope $-1/\hat y$. Multiply by the
# sigmoid's slope, $\hat y(1 - \hat y)$, and $\hat y - 1$ is left. When $y = 0$ the same steps
# leave $\hat y$. The logarithm cancels the sigmoid's flatness: our badly judged virginica now has
# a slope of $-0.999$.

# %% tags=["drawing", "slide"]
# Drawing: the two losses for one flower
s = np.linspace(-6, 6, 200)
plt.plot(s, -np.log(sigmoid(s)), label="cross-entropy")
plt.plot(s, (sigmoid(s) - 1) ** 2 / 2, "--", label="squared error")
plt.gca().set(xlabel="score given to a true virginica", ylabel="loss for that flower")
plt.title("On the left, the model is sure and wrong")
plt.legend()
plots.show("For very negative scores, squared error is flat and cross-entropy slopes steadily.")

# %% [markdown]
# Put a ball at the far left of each curve. Which would roll?
#
# ### Exercise: write the cross-entropy


# %% tags=["exercise"]
def my_cross_entropy(y_hat, y):
    """Return J, one number. Both have shape (n,). Each y is 0 or 1; each y_hat lies between."""
    return ...


check("03-cross-entropy", my_cross_entropy)  # stuck? hint("03-cross-entropy")

# %% [markdown] tags=["slide"]
# Race the two losses from one bad start, $w = -6$ and $b = 3$. That model is sure that virginicas
# have *short* petals.
#
# As for the line, the gradient for $w$ is the mean of each flower's slope times its $x$, and for
# $b$ it is the mean slope.

# %%
cross_entropy = use("03-cross-entropy")


def with_cross_entropy(line):
    y_hat = sigmoid(line[0] * x + line[1])
    slopes = y_hat - y
    return cross_entropy(y_hat, y), [np.mean(slopes * x), np.mean(slopes)]


def with_squared_error(line):
    y_hat = sigmoid(line[0] * x + line[1])
    slopes = (y_hat - y) * y_hat * (1 - y_hat)
    return np.mean((y_hat - y) ** 2) / 2, [np.mean(slopes * x), np.mean(slopes)]


# %% tags=["drawing", "slide"]
# Drawing: the race between the two losses
from course_utils import view_contours

runs = {
    "cross-entropy": descend(with_cross_entropy, [-6, 3], learning_rate=1, steps=500),
    "squared error": descend(with_squared_error, [-6, 3], learning_rate=1, steps=500),
}
title = "500 steps from one start, on the contours of cross-entropy"
view_contours(with_cross_entropy, runs, axis_names=("w", "b"), title=title)

# %% [markdown]
# Press play. The two loss curves measure different things, so compare how far each falls, not
# their heights.

# %% [markdown] tags=["slide"]
# After 500 steps, squared error still has $w$ negative.
#
# Is that really because the model was sure and wrong? The sigmoid's slope is never above $1/4$, so
# perhaps squared error only needs four times the learning rate. Give it that, and vary the start.

# %% [markdown]
# A star hands over the entries of a list or array as separate arguments: `accuracy(*line)` means
# `accuracy(line[0], line[1])`.

# %% tags=["slide"]
print("Accuracy after 100 steps       cross-entropy   squared error, at 4 times the rate")
starts = {"unsure": [0, 0], "wrong": [-2, 1], "sure and wrong": [-6, 3]}
for name, line in starts.items():
    first = descend(with_cross_entropy, line, learning_rate=1, steps=100).position
    second = descend(with_squared_error, line, learning_rate=4, steps=100).position
    print(f"starting {name:21} {accuracy(*first):13.2f} {accuracy(*second):15.2f}")

# %% tags=["guard"]
assert accuracy(*runs["cross-entropy"].position) > 0.9
assert accuracy(*runs["squared error"].position) < 0.5 and runs["squared error"].position[0] < 0
assert accuracy(*first) > 0.9 and accuracy(*second) < 0.5
for easy in [[0, 0], [-2, 1]]:
    assert accuracy(*descend(with_squared_error, easy, 4, steps=100).position) > 0.9
assert accuracy(*descend(with_squared_error, [-6, 3], 4, steps=500).position) > 0.9
# A far larger rate gets out of that start, but not out of one that is twice as sure.
assert accuracy(*descend(with_squared_error, [-12, 6], 64, steps=100).position) < 0.7
assert accuracy(*descend(with_cross_entropy, [-12, 6], 1, steps=100).position) > 0.9

# %% [markdown]
# Squared error does as well from the first two starts. It stalls only where the model is sure and
# wrong, and needs a few hundred steps to crawl out.
#
# **A place to pause.** Save the notebook. When you come back, click this cell and choose *Run All
# Above Selected Cell* in the Run menu (in Colab, *Run before* in the Runtime menu).

# %% [markdown] tags=["slide"]
# ## A hidden layer can bend
#
# A **unit** is a line followed by a bend, its **activation**. The simplest bend is **ReLU**,
# which replaces negative numbers with zero:
#
# $$
# h = \max(0,\; wx + b)
# $$
#
# A **layer** is a row of units, each with its own weights. A **network** feeds one layer's outputs
# to the next. A layer before the last is **hidden**: the data never says what it should output.

# %% [markdown] tags=["slide"]
# Why would we want a hidden layer? Ask about versicolor. Its petals are of middling length, so the
# score must rise and then fall. No line does that, but two units can.


# %%
def relu(a):
    return np.maximum(0, a)  # the larger of 0 and each entry


def by_two_units(length):
    h1, h2 = relu(length - 3.7), relu(3.7 - length)  # weights chosen by eye
    return h1, h2, 6 - 5 * h1 - 5 * h2


h1, h2, score = by_two_units(length)
is_versicolor = species == "versicolor"
print(f"accuracy of the two units: {np.mean((score > 0) == is_versicolor):.2f}")
print(f"accuracy of always saying no: {np.mean(~is_versicolor):.2f}")  # ~ means "not"

# %% tags=["guard"]
assert np.mean((score > 0) == is_versicolor) > 0.9
for cut in length:  # no single threshold, either way round, does much better than saying no
    assert 0.3 < np.mean((length > cut) == is_versicolor) < 0.7

# %% tags=["drawing", "slide"]
# Drawing: two ramps, their peak, and its sigmoid
grid = np.linspace(1, 7, 200)
h1, h2, score = by_two_units(grid)
figure, axes = plt.subplots(1, 3, figsize=(11, 3.6))
axes[0].plot(grid, h1, "-", grid, h2, "--")
axes[0].legend(["h1", "h2"])
axes[1].plot(grid, score, color="black")
axes[2].plot(grid, sigmoid(score), color="black")
for ax, name in zip(axes, ["hidden units", "score: 6 − 5 h1 − 5 h2", "probability"], strict=True):
    ax.set(xlabel="petal length (cm)", ylabel=name)
figure.suptitle("Two units pick out versicolor, whose petals are of middling length")
plots.show("Two opposite ramps add up to a peak at 3.7 cm, and the sigmoid rounds it to a bump.")

# %% [markdown]
# Two ramps make a peak, and the sigmoid makes it a bump. Without ReLU the sum would be one
# straight line again, however many units we added.

# %% [markdown] tags=["slide"]
# ## Softmax shares a probability among three species
#
# To name any flower, give each species $c$ its own score. **Softmax** makes the scores positive
# with the exponential, then divides by the total:
#
# $$
# \hat y_c = \frac{e^{s_c}}{e^{s_1} + e^{s_2} + e^{s_3}}
# $$
#
# The target becomes a row such as $(0, 1, 0)$, with a 1 at the true species. The loss is still
# $-\log$ of the probability given to the truth, and its slope for each score is still the error.

# %% [markdown]
# Here is why. Dividing exponentials subtracts their powers, so the log of a ratio is a difference
# of logs. The loss therefore equals $\log(e^{s_1} + e^{s_2} + e^{s_3}) - s_\text{true}$. By the
# chain rule, the first term's slope with respect to $s_c$ is one over the total, times $e^{s_c}$:
# that is $\hat y_c$. The second takes away 1 for the true species. So the slope is once more the
# error, $\hat y_c - y_c$.
#
# ### Exercise: write softmax
#
# Each row needs its own total. A sum with `keepdims=True` keeps the axis that it adds along, with
# size 1. Think back to lesson 02's trap: what shape must the totals have?


# %% tags=["exercise"]
def my_softmax(S):
    """Return probabilities, shape (n, k), from scores S for n flowers (rows) and k classes."""
    return ...


check("03-softmax", my_softmax)  # stuck? hint("03-softmax") or solution("03-softmax")

# %%
softmax = use("03-softmax")

S = np.array([[-1.0, 1.0, 0.0]])  # made-up scores for one flower
shares = softmax(S)

# %% tags=["drawing", "slide"]
# Drawing: scores, their exponentials, and their shares
figure, axes = plt.subplots(1, 3, figsize=(11, 3.1))
stages = {"score": S, "exponential": np.exp(S), "share of the total": shares}
for ax, (name, values) in zip(axes, stages.items(), strict=True):
    ax.bar_label(ax.bar(np.unique(species), values[0]), fmt="%.2f")
    ax.set(ylabel=name, ymargin=0.2)
figure.suptitle("Softmax keeps the order, and the shares add up to 1")
plots.show("The scores -1, 1 and 0 become 0.37, 2.72 and 1, then the shares 0.09, 0.67 and 0.24.")

# %% [markdown] tags=["slide"]
# ## Backpropagation is the chain rule, run backwards
#
# Put each unit's weights in one column of a matrix. Then one product runs all of a layer's
# regressions, and a whole network is four steps:
#
# $$
# A = XW_1 + b_1 \qquad H = \max(0, A)
# $$
#
# $$
# S = HW_2 + b_2 \qquad \hat Y = \text{softmax}(S)
# $$


# %% tags=["slide-code"]
def forward(X, W1, b1, W2, b2):
    A = X @ W1 + b1  # (n, d) @ (d, h): a column for each of h hidden units
    H = relu(A)
    return A, H, softmax(H @ W2 + b2)  # (n, h) @ (h, k): a column for each of k classes


def network_loss(Y, Y_hat):
    given_to_truth = np.sum(Y * Y_hat, axis=1)
    return -np.mean(np.log(given_to_truth))


# %% [markdown] tags=["slide"]
# To descend, we need the slope of $J$ for every weight. **Backpropagation** starts at the loss and
# walks back, one link at a time, reusing the slopes that it has just found.
#
# We write `dS` for $\partial J/\partial S$: a table of slopes, one for each entry of $S$. Likewise
# `dH`, `dA` and the rest. Each has the shape of the thing it is named after.

# %% tags=["drawing", "slide"]
# Drawing: values flow forward, and slopes flow back
FORWARD, BACK = plots.COLOURS[0], plots.COLOURS[2]


def box(x, y, text, colour, shape="round", size=15):
    look = {"boxstyle": f"{shape},pad=0.4", "fc": "white", "ec": colour, "lw": 2}
    plt.text(x, y, text, ha="center", va="center", size=size, bbox=look, zorder=3)


def arrow(start, end, colour, gap=24, **look):
    look |= {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": gap, "shrinkB": gap}
    plt.annotate("", end, start, arrowprops=look)


plt.figure(figsize=(11, 4.6))
for place, name in enumerate(["X", "A", "H", "S", "J"]):
    box(place, 2, f" {name} ", FORWARD)
for place, link in enumerate(["@ W1 + b1", "ReLU", "@ W2 + b2", "softmax,\nthen the loss"]):
    arrow((place, 2), (place + 1, 2), FORWARD)
    plt.text(place + 0.5, 2.1, link, ha="center")
for place, name in [(1, "dA"), (2, "dH"), (3, "dS")]:
    box(place, 1, name, BACK)
arrow((4, 2), (3, 1), BACK)
plt.text(3.55, 1.3, "1. the errors")
for place, link in [(3, "3. back along\nthe weights W2"), (2, "4. passed or\nblocked, by A")]:
    arrow((place, 1), (place - 1, 1), BACK)
    plt.text(place - 0.5, 1.1, link, ha="center")
for place, name, link in [(3, "dW2, db2", "2. times H"), (1, "dW1, db1", "5. times X")]:
    box(place, 0, name, BACK, "square")
    arrow((place, 1), (place, 0), BACK, gap=18)
    plt.text(place + 0.05, 0.47, link)
plt.text(-0.35, 2, "values go\nforward", ha="right", va="center", color=FORWARD, weight="bold")
plt.text(-0.35, 1, "slopes come\nback", ha="right", va="center", color=BACK, weight="bold")
plt.text(-0.35, 0, "the gradient", ha="right", va="center", color=BACK, weight="bold")
plt.axis((-1, 4.3, -0.3, 2.55))
plt.axis("off")
plots.show(
    "Values flow from X through A, H and S to the loss J. Slopes flow back through dS, dH and dA. "
    "The last layer's gradient branches off at dS, and the first layer's at dA."
)

# %% [markdown] tags=["slide"]
# Try it on a network small enough to do by hand. It has two inputs, two hidden units, two classes
# and no biases. There is one flower, $x = (2, 3)$, and it belongs to the second class.
#
# Going forward, the first unit gets $2 \times 2 + 3 \times (-1) = 1$. The second gets $-1$, which
# ReLU turns to 0. The scores are 3 and 1, so the network leans to the wrong class.

# %%
x_one, y_one = np.array([[2.0, 3]]), np.array([[0.0, 1]])
W1, W2 = np.array([[2.0, 1], [-1, -1]]), np.array([[3.0, 1], [-1, 2]])
no_bias = np.zeros(2)

A, H, Y_hat = forward(x_one, W1, no_bias, W2, no_bias)
J_one = network_loss(y_one, Y_hat)
print(f"probabilities {Y_hat[0].round(2)}, loss {J_one:.2f}")

# %% tags=["drawing", "slide"]
# Drawing: the small network's values, and then its slopes


def draw_small(columns, colour, title, backwards):
    """`columns` is {name: two numbers}, from the inputs to the scores."""
    heights = [1, 0]
    for place, (name, numbers) in enumerate(columns.items()):
        plt.text(place, 1.4, name, ha="center", weight="bold")
        for height, number in zip(heights, numbers, strict=True):
            text = f"{round(number, 2) + 0:g}".replace("-", "−")
            box(place, height, f"{text:^4}", colour if place or not backwards else "0.6", size=14)
    links = [(1, unit, unit, "ReLU") for unit in (0, 1)]
    for place, weights in [(0, W1), (2, W2)]:
        links += [(place, i, j, f"× {weight:g}") for (i, j), weight in np.ndenumerate(weights)]
    for place, i, j, text in links:
        ends = np.array([(place, heights[i]), (place + 1, heights[j])])
        if backwards and place == 0:
            text = f"{(x_one[0, i] * columns['dA'][j]).round(2) + 0:g}"
            plt.plot(*ends.T, color="0.6", linewidth=1.5)
        else:
            arrow(*ends[:: -1 if backwards else 1], colour, gap=28)
        if backwards and place == 1:
            text = "passes" if A[0, i] > 0 else "blocked"
        share = 0.5 if i == j else 0.3
        where = (1 - share) * ends[0] + share * ends[1]
        label = {"fc": "#ffc966" if backwards and place == 0 else "white", "ec": "none", "pad": 2}
        plt.text(*where, text.replace("-", "−"), ha="center", va="center", bbox=label, zorder=4)
    plt.title(title, color=colour, loc="left", weight="bold")
    plt.axis((-0.25, 3.25, -0.3, 1.65))
    plt.axis("off")


plt.figure(figsize=(10, 6.4))
plt.subplot(2, 1, 1)
values = {"x": x_one[0], "A": A[0], "H": H[0], "S": H[0] @ W2}
draw_small(values, FORWARD, "Forward: softmax turns the scores into 0.88 and 0.12", False)
plt.subplot(2, 1, 2)
error = Y_hat[0] - y_one[0]
carried = np.sum(W2 * error, axis=1)
slopes = {"x": x_one[0], "dA": np.where(A[0] > 0, carried, 0), "dH": carried, "dS": error}
draw_small(slopes, BACK, "Back, from the right: the truth is 0 and 1. dW1 is shaded", True)
plots.show(
    "Forward, the inputs 2 and 3 give A = 1 and -1, H = 1 and 0, and the scores 3 and 1. Back, "
    "dS = 0.88 and -0.88 give dH = 1.76 and -2.64. ReLU blocks the second, so dA = 1.76 and 0."
)

# %% [markdown]
# Follow the lower picture from the right.
#
# 1. **The scores.** Each slope is an error: `dS` is $(0.88 - 0,\ 0.12 - 1)$. With $n$ flowers the
#    loss is a mean, so we would divide by $n$.
# 2. **The last layer** is a regression whose inputs are $H$. A weight's slope is its input times
#    its score's slope. So the two weights that leave the first unit get $1 \times 0.88$ and
#    $1 \times (-0.88)$, and those that leave the second get 0. A bias has the input 1.
# 3. **The hidden outputs.** Nudge the first $h$, and the two scores move 3 times and 1 times as
#    far. Both changes reach the loss, so they add: $3 \times 0.88 + 1 \times (-0.88) = 1.76$.
#    Check the second unit's $-2.64$ yourself.
# 4. **ReLU** has slope 1 where $A > 0$, and 0 elsewhere. The first unit passes its 1.76 on. The
#    second is switched off: a nudge to its $-1$ changes nothing, so its slope is 0.
# 5. **The first layer** is a regression whose inputs are $x$. As in step 2, the weights into the
#    first unit get $2 \times 1.76 = 3.52$ and $3 \times 1.76 = 5.28$.
#
# Do not take that on trust. Nudge each weight of `W1`, and measure how the loss responds.

# %%
measured = np.zeros((2, 2))
for i in range(2):
    for j in range(2):
        nudged = W1.copy()
        nudged[i, j] += 1e-6
        _, _, Y_nudged = forward(x_one, nudged, no_bias, W2, no_bias)
        measured[i, j] = (network_loss(y_one, Y_nudged) - J_one) / 1e-6
print(measured.round(2))

# %% tags=["guard"]
assert np.allclose([slopes["dS"], slopes["dH"]], [[0.88, -0.88], [1.76, -2.64]], atol=0.005)
assert np.allclose(measured, np.outer(x_one, slopes["dA"]), atol=0.002)

# %% [markdown]
# They match. But nudging runs the whole network once for each weight. Backpropagation gets every
# slope from one trip forward and one trip back.
#
# ### Exercise: carry the slopes back
#
# Steps 1, 2 and 5 are lesson 02's gradient again. Write the new ones, 3 and 4, for any number of
# flowers and units. Let the shapes guide you. `A > 0` is a table of `True` and `False`, which
# multiply like 1 and 0.


# %% tags=["exercise"]
def my_hidden_slopes(A, W2, dS):
    """Return dA, shape (n, h), from A (n, h), W2 (h, k) and dS (n, k). ReLU blocks where A <= 0."""
    return ...


check("03-backward", my_hidden_slopes)  # stuck? hint("03-backward") or solution("03-backward")

# %%
hidden_slopes = use("03-backward")

# %% [markdown] tags=["slide"]
# Here is the whole backward pass. The numbers in the comments are the steps of the diagram.


# %% tags=["slide-code"]
def backward(X, Y, W1, b1, W2, b2):
    """Backpropagation, with the steps numbered as in the diagram."""
    A, H, Y_hat = forward(X, W1, b1, W2, b2)
    dS = (Y_hat - Y) / len(X)  # 1
    dW2, db2 = H.T @ dS, dS.sum(axis=0)  # 2, added up over the flowers
    dA = hidden_slopes(A, W2, dS)  # 3 and 4
    dW1, db1 = X.T @ dA, dA.sum(axis=0)  # 5
    return dW1, db1, dW2, db2


# %% [markdown]
# ### Exercise: backpropagate through another activation
#
# Suppose that the hidden units use the sigmoid in place of ReLU. Which links of the chain change?
# Given `dS`, find `dW1`. You may call `sigmoid`.


# %% tags=["exercise"]
def my_hidden_gradient(W1, b1, W2, X, dS):
    """Return dW1, in the shape of W1, when H = sigmoid(X @ W1 + b1).

    The shapes are W1 (d, h), b1 (h,), W2 (h, k), X (n, d) and dS (n, k).
    """
    return ...


check("03-backpropagation", my_hidden_gradient)  # stuck? hint("03-backpropagation")

# %% [markdown]
# **A place to pause.** Save the notebook. When you come back, click this cell and choose *Run All
# Above Selected Cell* in the Run menu (in Colab, *Run before* in the Runtime menu).

# %% [markdown] tags=["slide"]
# ## Keras builds the same network, and the tape agrees with us
#
# Back to the irises, with two inputs, eight hidden units and three scores. We hold out 20 flowers
# of each species, and start from random weights.
#
# **Keras** is TensorFlow's kit of ready-made layers. A `Dense` layer is `activation(X @ W + b)`,
# and `Sequential` joins layers in order.

# %%
from sklearn.model_selection import train_test_split

names, codes = np.unique(species, return_inverse=True)  # the three names; each flower's 0, 1 or 2
# stratify takes the same share of each species
rows, held_out = train_test_split(np.arange(150), test_size=60, stratify=codes, random_state=SEED)
standardised = (petals - petals[rows].mean(axis=0)) / petals[rows].std(axis=0)
X = standardised[rows]
Y = np.eye(3)[codes[rows]]  # np.eye(3) has the rows (1, 0, 0), (0, 1, 0) and (0, 0, 1)

rng = np.random.default_rng(SEED)  # normal(mean, deviation, shape) draws random numbers
start = [rng.normal(0, 0.5, (2, 8)), np.zeros(8), rng.normal(0, 0.5, (8, 3)), np.zeros(3)]

# %% tags=["slide-code"]
keras = tf.keras


def network(weights, activation="relu"):
    hidden = keras.layers.Dense(8, activation=activation)
    output = keras.layers.Dense(3, activation="softmax")
    model = keras.Sequential([keras.Input((2,)), hidden, output])  # Input: two numbers a flower
    model.set_weights(weights)  # W1, b1, W2 and b2
    return model


def loss(Y, Y_hat):  # the cross-entropy in TensorFlow. Keras puts the targets first
    return -tf.reduce_mean(tf.reduce_sum(Y * tf.math.log(Y_hat), axis=1))


# %% [markdown]
# Keras keeps only about seven digits, so `atol` below allows a small difference.

# %% [markdown] tags=["slide"]
# Now we test both of our backpropagations against the tape.


# %% tags=["slide"]
def taped_gradient(model, X, Y):
    with tf.GradientTape() as tape:
        J = loss(Y, model(X))
    return tape.gradient(J, model.trainable_variables)  # dW1, db1, dW2 and db2


model = network(start)
for ours, theirs in zip(backward(X, Y, *start), taped_gradient(model, X, Y), strict=True):
    assert np.allclose(ours, theirs, atol=0.001), "backward and the tape should agree"
print(f"With ReLU, backpropagation and the tape agree on all {model.count_params()} slopes.")

# %%
hidden_gradient = use("03-backpropagation")

model = network(start, "sigmoid")
dS = (model(X).numpy() - Y) / len(X)

ours = hidden_gradient(start[0], start[1], start[2], X, dS)
theirs = taped_gradient(model, X, Y)[0]
assert np.allclose(ours, theirs, atol=0.001), "hidden_gradient and the tape should agree"
print(f"With the sigmoid, all {ours.size} slopes of W1 agree too.")

# %% tags=["guard"]
assert np.allclose(network(start)(X), forward(X, *start)[2], atol=0.001)

# %% [markdown]
# The tape does what you just did, for any formula. From here on we can trust it.

# %% [markdown] tags=["slide"]
# ## `train` is the tape's loop, with Adam taking the steps
#
# In a network some slopes can be far steeper than others, as in lesson 01's valley.
#
# **Adam** keeps two running averages for each weight: its slope, as momentum does, and its slope
# squared. It divides the first by the square root of the second, so steepness cancels. A weight
# whose slope holds steady moves about $\alpha$ each step. One whose slope keeps changing sign
# moves less.

# %% tags=["slide"]
three_weights = keras.Variable(np.zeros(3, "float32"))
adam = keras.optimizers.Adam(learning_rate=0.1)
for step in range(10):
    three_slopes = tf.constant([100, 0.01, (-1) ** step])  # constant makes a tensor
    adam.apply([three_slopes], [three_weights])  # one step

print("Ten steps of Adam at α = 0.1 move a weight")
kinds = ["is always 100", "is always 0.01", "flips between 1 and -1"]
for moved, kind in zip(three_weights.numpy(), kinds, strict=True):
    print(f"  by {moved:.1f} if its slope {kind}")

# %% tags=["guard"]
assert np.allclose(three_weights.numpy()[:2], -1, atol=0.01) and abs(three_weights.numpy()[2]) < 0.3

# %% [markdown] tags=["slide"]
# The loop that trains our network is the one that learned to negate, with mini-batches and Adam.

# %% tags=["slide-code"]
by_hand = network(start)
adam = keras.optimizers.Adam(learning_rate=0.02)
rng = np.random.default_rng(SEED)

for _ in range(10):  # epochs
    for batch in rng.permutation(90).reshape(3, 30):  # shuffled, 30 flowers at a time
        with tf.GradientTape() as tape:
            J = loss(Y[batch], by_hand(X[batch]))
        gradients = tape.gradient(J, by_hand.trainable_variables)
        adam.apply(gradients, by_hand.trainable_variables)

# %% [markdown]
# The course's `train` is this loop, made fast. Like `descend`, it returns a `Run`. (A number
# printed with `~` may differ a little on your machine.)

# %%
from course_utils import train

model = network(start)
run = train(model, loss, (X, Y), epochs=10, batch_size=30, learning_rate=0.02, random_state=SEED)
print(f"loss by our loop {about(loss(Y, by_hand(X)), 3)}, by train {about(run.losses[-1], 3)}")

# %% tags=["guard"]
assert np.allclose(model(X), by_hand(X), atol=0.01)

# %% [markdown] tags=["slide"]
# ## One species is easy, and two overlap
#
# Train for longer, and after each epoch ask the network for the likeliest species at every point of
# the plane. The areas that share an answer are the **decision regions**.

# %% tags=["drawing"]
# Drawing: the likeliest species at each point of a grid
side = np.linspace(-2.2, 2.2, 90)
plane = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)


def regions(model):
    return np.argmax(model(plane), axis=1).reshape(90, 90)


# %%
model = network(start)
run = train(model, loss, (X, Y), epochs=60, batch_size=30, learning_rate=0.02, record=regions)

# %% tags=["drawing", "slide"]
# Drawing: the decision regions, epoch by epoch
from course_utils import view_regions

axis_names = ("petal length, standardised", "petal width, standardised")
title = "The network's decision regions, and the flowers that it trained on"
view_regions(X, species[rows], run, (-2.2, 2.2, -2.2, 2.2), axis_names, title=title)

# %% [markdown]
# Play it from the start. Which species is settled first? The network also has firm answers in the
# corners, where it has never seen a flower. Would you trust them?

# %% [markdown] tags=["slide"]
# The fair test is the 60 held-out flowers. A **confusion matrix** counts them, with a row for each
# true species and a column for each answer. Mistakes lie off the diagonal.

# %%
# argmax gives the position of the largest number in each row
answers = np.argmax(model(standardised[held_out]), axis=1)
right_share = np.mean(answers == codes[held_out])
print(f"held-out accuracy {about(right_share)}")

# %% tags=["drawing", "slide"]
# Drawing: the confusion matrix, and where the mistakes lie
from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix

counts = confusion_matrix(codes[held_out], answers)
missed = petals[held_out][answers != codes[held_out]]
_, (left, right) = plt.subplots(1, 2, figsize=(11, 4.2), width_ratios=[1, 1.3])
ConfusionMatrixDisplay(counts, display_labels=names).plot(cmap="Blues", colorbar=False, ax=left)
left.set(xlabel="the network's answer", ylabel="true species", title="60 held-out flowers")
plots.plot_map(petals, species, right, "Its mistakes, ringed", PETALS, class_names=False)
right.scatter(*missed.T, s=220, facecolors="none", edgecolors="black", linewidths=2, zorder=5)
right.set_aspect("auto")
plots.show("Nearly all the counts lie on the diagonal. Any mistakes are where two species meet.")

# %% tags=["guard"]
assert right_share >= 0.9
assert counts[0, 0] == counts[0].sum() == counts[:, 0].sum()  # setosa is never confused
for flower in missed:  # each has a flower of both overlapping species within 6 mm
    assert {1, 2} <= set(codes[np.linalg.norm(petals - flower, axis=1) < 0.6])

# %% [markdown]
# Setosa is never confused with anything. Any mistakes lie on the border between versicolor and
# virginica.
#
# Did this task need the hidden layer? Train three plain lines and a softmax in the same way.

# %%
plain = keras.Sequential([keras.Input((2,)), keras.layers.Dense(3, activation="softmax")])
plain.set_weights([np.zeros((2, 3)), np.zeros(3)])
train(plain, loss, (X, Y), epochs=60, batch_size=30, learning_rate=0.02)

plain_answers = np.argmax(plain(standardised[held_out]), axis=1)
plain_share = np.mean(plain_answers == codes[held_out])
print(f"held-out accuracy with no hidden layer {about(plain_share)}")

# %% tags=["guard"]
assert abs(plain_share - right_share) < 0.06

# %% [markdown]
# It does about as well: two straight fences are enough for these flowers, and with three scores
# versicolor can simply win in the middle. Always try the simple model. Hidden layers will earn
# their keep in lesson 09.
#
# ### Exercise: why does this network learn nothing?
#
# Here is our eight-unit network again. The only change is that every weight starts at zero.

# %%
zeros = [0 * weights for weights in start]
stuck = train(network(zeros), loss, (X, Y), epochs=60, batch_size=30, learning_rate=0.02)

# %% tags=["drawing"]
# Drawing: the loss from each start
plots.plot_loss({"random start": run, "zero start": stuck}, log=False).set_xlabel("epoch")
plots.show("From a random start the loss falls close to zero. From a zero start it stays at 1.1.")

# %% tags=["guard"]
assert np.allclose(stuck.losses, np.log(3), atol=0.02) and run.losses[-1] < 0.2
faster = network(zeros)
train(faster, loss, (X, Y), epochs=20, batch_size=30, learning_rate=0.2)
assert not any(weights.any() for weights in faster.get_weights()[:3])

# %% [markdown]
# (a) The learning rate is too small for this start.
#
# (b) Eight hidden units are too few.
#
# (c) The gradients of both weight matrices are exactly zero, so they never move.
#
# (d) Zero is already the best value for the weights.

# %% tags=["exercise"]
my_answer = ...  # a letter in quotes, such as "a"

check("03-stuck", my_answer)  # stuck? hint("03-stuck") or solution("03-stuck")

# %% [markdown] tags=["slide"]
# ## Your own network reads handwriting
#
# Nothing in your softmax or your backpropagation knows about flowers. So give them a harder job,
# with no TensorFlow at all.
#
# Each handwritten digit is a picture of 8 by 8 pixels. That makes 64 inputs, for 32 hidden units
# and 10 scores. We train on 1,400 pictures, and hold out the other 397.

# %%
digits = datasets.digits()
pixels = digits.X / digits.X.max()  # from 0 to 1
targets = np.eye(10)[digits.labels]

rng = np.random.default_rng(SEED)
order = rng.permutation(len(pixels))
seen, unseen = order[:1400], order[1400:]
untrained = [rng.normal(0, 0.2, (64, 32)), np.zeros(32), rng.normal(0, 0.2, (32, 10)), np.zeros(10)]
orders = [rng.permutation(seen) for _ in range(15)]  # a shuffle for each epoch


def read(pictures, weights):
    A, H, Y_hat = forward(pictures, *weights)
    return np.argmax(Y_hat, axis=1)


# %% tags=["finale"]
def learn(weights, rates):  # a learning rate for each of W1, b1, W2 and b2
    for order in orders:
        for batch in order.reshape(70, 20):
            gradients = backward(pixels[batch], targets[batch], *weights)
            weights = [weights[i] - rates[i] * gradients[i] for i in range(4)]
    return weights


before = np.mean(read(pixels[unseen], untrained) == digits.labels[unseen])
readings = read(pixels[unseen], learn(untrained, [0.2, 0.2, 0.2, 0.2]))
after = np.mean(readings == digits.labels[unseen])
print(f"held-out accuracy: {about(before)} before training, {about(after)} after")

# %% tags=["drawing", "slide"]
# Drawing: some held-out digits, and what the network reads
truth = digits.labels[unseen]
shown = np.concatenate([np.flatnonzero(readings == truth)[:10], np.flatnonzero(readings != truth)])
captions = [f"{readings[i]}" + f", not {truth[i]}" * bool(readings[i] != truth[i]) for i in shown]
plots.plot_images(pixels[unseen][shown[:20]], captions[:20])
plt.suptitle(f"It reads {after:.0%} of unseen digits rightly. Ten of those, then some misses")
plots.show("A row of handwritten digits that the network reads rightly, and a row of its mistakes.")

# %% tags=["guard"]
assert before < 0.4 and after > 0.93

# %% [markdown]
# Would you have read the mistakes correctly?
#
# The last layer needs no slopes carried back, so how much did yours add? As a control, leave the
# hidden layer as it began.

# %%
last_layer_only = read(pixels[unseen], learn(untrained, [0, 0, 0.2, 0.2]))
fixed = np.mean(last_layer_only == digits.labels[unseen])
print(f"held-out accuracy: {about(fixed)} if the hidden layer is fixed, {about(after)} if not")

# %% tags=["guard"]
assert fixed > 0.75 and 1 - fixed > 2.5 * (1 - after)

# %% [markdown]
# Random hidden units get most digits right. In the same 15 epochs, units that learn from your
# slopes make several times fewer mistakes.

# %% [markdown] tags=["slide"]
# ## What to remember
#
# - Write the loss, and the tape gives its gradient.
# - Sigmoid and softmax turn scores into probabilities.
# - Cross-entropy keeps a slope when the model is sure and wrong.
# - A layer is a row of regressions. Activations let a network bend.
# - Backpropagation is the chain rule, from the loss backwards.
# - `train` repeats: batch, loss, gradient, Adam step.

# %%
progress()

# %% [markdown]
# We could draw the flowers because we kept just two of their four measurements. A digit has 64.
# Lesson 04 asks how to draw them all at once.
#
# ## Further reading
#
# - Michael Nielsen, *Neural Networks and Deep Learning*: the chapters on backpropagation and on
#   the cross-entropy.
# - Andrej Karpathy's [micrograd](https://github.com/karpathy/micrograd): `engine.py` does the
#   tape's job in about a hundred lines of Python.
# - Kingma and Ba, [Adam: A Method for Stochastic Optimization](https://arxiv.org/abs/1412.6980).
