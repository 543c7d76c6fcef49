# %% [markdown] tags=["slide"]
# # 02. Multiple regression
#
# **A patient has ten measurements, not one. Do we need ten formulas?**
#
# In about 90 minutes, with two places to pause, you will:
#
# - predict a whole table with one matrix product;
# - learn to read shapes, and avoid a silent trap;
# - descend in mini-batches;
# - test a fit on patients it has never seen;
# - speed up a slow descent with momentum.

# %% [markdown]
# From lesson 01:
#
# - A line predicts $\hat y = wx + b$. Its **loss** $J$ is half the mean of the squared errors
#   $\hat y - y$. The half only keeps the gradient tidy.
# - The **gradient** holds the slopes of $J$. Each step of `descend` subtracts the **learning rate**
#   $\alpha$ times the gradient.
# - To **standardise** is to subtract the mean and divide by the standard deviation.

# %%
import matplotlib.pyplot as plt
import numpy as np

from course_utils import check, datasets, hint, plots, progress, solution, use, watch  # noqa: F401

SEED = 0  # change it for other shuffles and other held-out patients

# %% [markdown] tags=["slide"]
# ## One prediction is a dot product
#
# Each thing that we measure is a **feature**. With $d$ features, each gets its own weight. This is
# **multiple regression**:
#
# $$
# \hat y = x_1 w_1 + x_2 w_2 + \dots + x_d w_d + b = x \cdot w + b
# $$
#
# Now $x$ and $w$ are **vectors**: lists of numbers. Their **dot product** $x \cdot w$ multiplies
# matching entries and adds up the results. Python writes it `x @ w`.

# %%
x = np.array([3, 1, 2])  # one house: bedrooms, bathrooms, floors
w = np.array([4, 2, 1])  # what each adds to the price

print("by hand:", 3 * 4 + 1 * 2 + 2 * 1)
print("x @ w:  ", x @ w)

# %% [markdown] tags=["slide"]
# ## All the predictions are one matrix product
#
# A **matrix** is a table of numbers. Ours, $X$, has a row for each of $n$ houses and a column for
# each of $d$ features. Its **shape** is `(n, d)`.
#
# The **matrix product** $Xw$, written `X @ w`, takes the dot product of every row with $w$. Out
# comes a vector of $n$ numbers, with shape `(n,)`: one size, not two.

# %% tags=["drawing"]
# Drawing: arrays as grids of numbers


def draw(panels, marked=()):
    """Draw {title: array}, a vector as a row. `marked` indexes the cells to colour in each."""
    grids = [np.atleast_2d(array) for array in panels.values()]
    tallest, widths = max(map(len, grids)), [grid.shape[1] + 1 for grid in grids]
    size = (0.62 * sum(widths), 0.62 * tallest + 0.8)
    _, axes = plt.subplots(1, len(grids), figsize=size, width_ratios=widths)
    colours = [np.full(grid.shape, "#d5e6f7") for grid in grids]
    for colour, cells in zip(colours, marked, strict=False):
        colour[cells] = "#ffc966"
    for ax, (title, array), grid, colour in zip(axes, panels.items(), grids, colours, strict=True):
        for (row, column), value in np.ndenumerate(grid):
            ax.add_patch(plt.Rectangle((column, row), 1, 1, fc=colour[row, column], ec="0.3"))
            ax.text(column + 0.5, row + 0.5, f"{value:g}", ha="center", va="center")
        ax.set(xlim=(-0.5, grid.shape[1] + 0.5), ylim=(tallest + 0.1, -0.1), aspect=1)
        ax.set_title(f"{title}\n{array.shape}")
        ax.set_axis_off()


# %%
houses = np.array([[3, 1, 2], [2, 1, 1], [5, 3, 2], [1, 1, 1]])
house_w = np.array([4, 2, 1])
prices = houses @ house_w

# %% tags=["drawing", "slide"]
# Drawing: a matrix times a vector
draw({"X, four houses": houses, "w": house_w, "X @ w": prices}, marked=[0, 0, (0, 0)])
plots.show("The first row of X, 3 1 2, and the weights 4 2 1 make the first of four answers, 16.")

# %% [markdown]
# The first row is our house, and the first answer is its 16. Work out the second in your head.
# Does it match?

# %% [markdown] tags=["slide"]
# The weights can be a matrix too. Each column of $W$ is one set of weights, and gives one column of
# answers.
#
# The rule for shapes is that **the inner sizes must match, and they disappear**:
# `(n, d) @ (d, k)` gives `(n, k)`. In the picture, the marked row and column make the marked
# answer.

# %% tags=["drawing", "slide"]
# Drawing: a matrix times a matrix
W = np.array([[4, 1], [2, 1], [1, 0]])
draw({"X": houses, "W": W, "X @ W": houses @ W}, marked=[2, np.s_[:, 1], (2, 1)])
plots.show("Row 5 3 2 of X and column 1 1 0 of W make the 8 in that row and column of X @ W.")

# %% [markdown]
# ### Exercise: predict a shape
#
# `X` has shape `(150, 4)` and `W` has shape `(4, 2)`. What is the shape of `X @ W`?
#
# (a) `(4, 4)`
#
# (b) `(150, 2)`
#
# (c) `(150,)`
#
# (d) None: the shapes differ, so it is an error.

# %% tags=["exercise"]
my_answer = ...  # a letter in quotes, such as "a"

check("02-shapes", my_answer)  # stuck? hint("02-shapes") or solution("02-shapes")

# %% [markdown]
# Replacing a Python loop by operations on whole arrays is called **vectorising**. What does it
# save? Here is the same product in loops. `timeit` gives the seconds that some calls of a function
# take.

# %%
rng = np.random.default_rng(SEED)  # a source of random numbers; the seed makes them repeatable
X, w = rng.normal(size=(1000, 10)), rng.normal(size=10)  # random numbers, scattered round 0


def by_loops():
    y_hat = np.zeros(1000)
    for i in range(1000):
        for j in range(10):
            y_hat[i] += X[i, j] * w[j]
    return y_hat


def by_product():
    return X @ w


# %%
from timeit import timeit

from course_utils import about

print("The same answer:", np.allclose(by_loops(), by_product()))  # equal, but for rounding
ratio = timeit(by_loops, number=20) / timeit(by_product, number=20)
print(f"The product is {about(ratio, 0)} times as fast.")

# %% [markdown]
# The arithmetic is the same. NumPy does it in compiled code, without returning to Python for each
# number.

# %% [markdown] tags=["slide"]
# ## Broadcasting stretches shapes, even by mistake
#
# The signs `+`, `-`, `*` and `/` work entry by entry. When two shapes differ, NumPy lines them up
# from the right. Where a size is 1 or missing, it repeats that array to fit. This is
# **broadcasting**.
#
# So `(4, 3)` minus `(3,)` subtracts the same three numbers from every row, such as the three
# columns' means.

# %% tags=["drawing", "slide"]
# Drawing: one row of means, subtracted from every row
means = houses.mean(axis=0)
draw({"X": houses, "X.mean(axis=0)": means, "X - X.mean(axis=0)": houses - means})
plots.show("The three column means of X are subtracted from each of its four rows.")

# %% [markdown] tags=["slide"]
# Broadcasting sets a trap. A vector of shape `(4,)` and a column of shape `(4, 1)` can hold the
# same four numbers.
#
# Suppose that the predictions `y_hat` are perfect, but the targets `y` came as a column. We expect
# `y_hat - y` to be four zeros. What do we get?

# %%
y_hat = prices
y = prices.reshape(4, 1)  # the same numbers, in 4 rows and 1 column

print("shape of the errors:", (y_hat - y).shape)
print("loss of perfect predictions:", np.mean((y_hat - y) ** 2) / 2)

# %% tags=["drawing", "slide"]
# Drawing: a vector minus a column
panels = {"y_hat": prices, "y": prices[:, None], "y_hat - y": prices - prices[:, None]}
draw(panels, marked=[0, np.s_[:], np.diag_indices(4)])
plots.show("A vector minus a column gives a 4 by 4 table. Only its diagonal is zero.")

# %% [markdown]
# Both arrays were stretched, so every prediction was compared with every target. The four errors we
# wanted lie on the diagonal. Python raises no error, and `np.mean` turns the whole square into a
# believable, wrong loss.
#
# ### Exercise: mend the errors
#
# Make the subtraction safe. `a.ravel()` flattens an array into a vector.


# %% tags=["exercise"]
def my_errors(y_hat, y):
    """Return the n errors, shape (n,). Either array, or both, may have shape (n,) or (n, 1)."""
    return ...


check("02-errors", my_errors)  # stuck? hint("02-errors") or solution("02-errors")

# %% [markdown]
# As in lesson 01, `use` gives your function once it has passed, and the course's until then.

# %%
errors = use("02-errors")


def loss(w, X, y):
    return np.mean(errors(X @ w, y) ** 2) / 2


print("loss of perfect predictions:", loss(house_w, houses, prices.reshape(4, 1)))

# %% [markdown] tags=["slide"]
# ## The whole gradient is one more product
#
# Give $X$ a last column of ones. Its weight is added to every prediction, so that weight *is* the
# bias, and the model is just $\hat y = Xw$.
#
# The slope for a weight is lesson 01's: multiply each error by that weight's feature, and take the
# mean. With $X_{ij}$ for row $i$ of column $j$,
#
# $$
# \frac{\partial J}{\partial w_j} = \frac{1}{n} \sum_{i=1}^{n} X_{ij} \, (\hat y_i - y_i)
# $$


# %%
def with_ones(X):
    return np.column_stack([X, np.ones(len(X))])


# %% [markdown] tags=["slide"]
# Each slope needs the dot product of a *column* of $X$ with the errors, but `@` works along rows.
# The **transpose** $X^\top$, written `X.T`, turns columns into rows. Then one product gives every
# slope:
#
# $$
# \nabla J = \frac{1}{n} X^\top (Xw - y)
# $$
#
# $\nabla J$, read "grad J", is the gradient. Check the shapes: `(d, n) @ (n,)` gives `(d,)`, one
# slope for each weight.

# %% tags=["drawing", "slide"]
# Drawing: the transpose times the errors
small, misses = with_ones(houses[:, :2]), np.array([1, -1, 2, 0])
panels = {"X, with its ones": small, "X.T": small.T, "errors": misses, "sums": small.T @ misses}
draw(panels, marked=[np.s_[:, 0], 0, 0, (0, 0)])
plots.show("The first column of X is the first row of X.T. Its dot product with the errors is 11.")

# %% [markdown]
# With these made-up errors, the first sum is $3 - 2 + 10 + 0 = 11$. There are four houses, so the
# first weight's slope is $11/4$.
#
# ### Exercise: write the gradient
#
# Right or wrong, `watch("02-gradient", my_gradient)` in a new cell plays the descent that your
# answer gives. Try it with the sign changed.


# %% tags=["exercise"]
def my_gradient(w, X, y):
    """Return the gradient, shape (d,), for w of shape (d,), X (n, d) and y (n,)."""
    return ...


check("02-gradient", my_gradient)  # stuck? hint("02-gradient") or solution("02-gradient")

# %% [markdown]
# `descend` needs an objective, which gives the loss and the gradient. We shall fit several tables,
# so this function makes the objective for any of them. `rows` will let it look at only some rows.

# %%
gradient = use("02-gradient")


def objective_for(X, y):
    def objective(w, rows=slice(None)):  # slice(None) selects every row, as : does
        return loss(w, X[rows], y[rows]), gradient(w, X[rows], y[rows])

    return objective


# %% [markdown] tags=["slide"]
# ## The same gradient finds four hidden weights
#
# Test a method first where you know the truth. The library scikit-learn can make up 500 rows of
# four features, with targets built from weights that it tells us.
#
# Start every weight at zero. Will descent find the true ones?

# %%
from sklearn.datasets import make_regression

from course_utils import descend

X, y, true_w = make_regression(500, 4, coef=True, random_state=7)
run = descend(objective_for(with_ones(X), y), np.zeros(5), learning_rate=0.1, steps=100)

# %% tags=["drawing", "slide"]
# Drawing: each weight against the step
for j, name in enumerate(["$w_1$", "$w_2$", "$w_3$", "$w_4$", "bias"]):
    plt.plot(run.steps, run.path[:, j], marker=plots.MARKERS[j], markevery=10, label=name)
plt.hlines([*true_w, 0], 0, 100, colors="black", linestyles=":", linewidth=1, label="true values")
plt.gca().set(xlabel="step", ylabel="weight", title="Each weight settles on its true value")
plt.legend(loc="center left", bbox_to_anchor=(1, 0.5))
plots.show("Four weights climb to their true values within 100 steps. The bias ends at zero.")

# %% tags=["guard"]
assert np.allclose(run.position, [*true_w, 0], atol=0.05)

# %% [markdown]
# A hundred steps are enough. Remember that number: real data will be less kind.
#
# **A place to pause.** Save the notebook. When you come back, click this cell and choose *Run All
# Above Selected Cell* in the Run menu (in Colab, *Run before* in the Runtime menu).

# %% [markdown] tags=["slide"]
# ## Mini-batches take more steps for the same work
#
# A step on one row is cheap, but points only roughly downhill. A step on all the rows is exact, but
# must read them all.
#
# A **mini-batch** lies between: a few rows, chosen at random. Shuffle the rows, deal them into
# batches, and take one step per batch. That is one **epoch**.

# %% [markdown]
# ### Exercise: one epoch of any batch size
#
# The rows come already shuffled, so take them in order. Seven rows in batches of three make three
# steps: on rows 0 to 2, on rows 3 to 5, and on row 6 alone. You may call `gradient`.


# %% tags=["exercise"]
def my_epoch(w, X, y, alpha, size):
    """Return w, shape (d,), after one step on each batch of `size` rows of X (n, d) and y (n,).

    The last batch may be shorter, and `size` may be anything from 1 up.
    """
    return ...


check("02-epoch", my_epoch)  # stuck? hint("02-epoch") or solution("02-epoch")

# %% [markdown]
# Back to the 100 houses of lesson 01, for five epochs in batches of 10. `rng.permutation(100)`
# shuffles the row numbers, and `X[order]` picks the rows in that order.

# %%
epoch = use("02-epoch")
area, y = datasets.house_prices()
X = with_ones((area - area.mean()) / area.std())

rng = np.random.default_rng(SEED)
orders = [rng.permutation(100) for _ in range(5)]  # a new shuffle for each epoch
w = np.zeros(2)
for order in orders:
    w = epoch(w, X[order], y[order], 0.1, 10)
    print(f"J = {loss(w, X, y):.1f}")

# %% [markdown] tags=["slide"]
# Given the batches, `descend` hands the objective one at each step. Five epochs of 100 houses, in
# batches of 10, make 50 steps.
#
# Compare that with two runs on all the rows. One reads as many rows, and one takes as many steps.

# %%
objective = objective_for(X, y)
batches = np.reshape(orders, (50, 10))  # 50 batches of 10 row numbers

in_batches = descend(objective, np.zeros(2), learning_rate=0.1, steps=50, batches=batches)
same_work = descend(objective, np.zeros(2), learning_rate=0.1, steps=5)
same_steps = descend(objective, np.zeros(2), learning_rate=0.1, steps=50)
assert np.allclose(in_batches.position, w), "descend should end where the five epochs did"

# %% tags=["slide"]
print(f"50 steps of  10 rows,   500 rows read:  loss {in_batches.losses[-1]:5.1f}")
print(f" 5 steps of 100 rows,   500 rows read:  loss {same_work.losses[-1]:5.1f}")
print(f"50 steps of 100 rows, 5,000 rows read:  loss {same_steps.losses[-1]:5.1f}")

# %% tags=["guard"]
assert in_batches.losses[-1] < same_work.losses[-1] / 20
assert abs(in_batches.losses[-1] - same_steps.losses[-1]) < 0.1
# The wobble comes from the batches: on all the rows, every move has the same direction.
for descent, wobbles in [(in_batches, True), (same_steps, False)]:
    assert (np.ptp(np.arctan2(*np.diff(descent.path, axis=0).T)) > 0.01) == wobbles

# %% [markdown]
# A step on ten rows is no better than an exact one, but here it is about as good, for a tenth of
# the reading. (This round bowl would also allow one giant exact step, with $\alpha = 1$. Few losses
# do.) Play the run. What price do the mini-batches pay?

# %% tags=["drawing", "slide"]
# Drawing: the line, and its path, in mini-batches
from course_utils import view_regression

view_regression(
    X[:, 0],
    y,
    in_batches,
    axis_names=("area (standardised)", "price (10,000s)"),
    title="Fitting the house prices, ten houses at each step",
)

# %% [markdown]
# The path wobbles, because each batch pulls it a slightly different way. On all the rows, in
# lesson 01, it ran straight.

# %% [markdown] tags=["slide"]
# ## A fair test uses rows that the fit has never seen
#
# For each of 442 people with diabetes we have ten measurements. The target is a score of how far
# the disease had advanced a year later.
#
# We fit on four fifths of them, the **training** rows. The rest are **held-out**: they play no part
# in the fit, so they show how it would do on new patients.

# %%
from sklearn.datasets import load_diabetes
from sklearn.model_selection import train_test_split

data = load_diabetes(scaled=False)
raw_train, raw_held, y_train, y_held = train_test_split(
    data.data, data.target, test_size=0.2, random_state=SEED
)
print(f"{len(data.data)} patients: {len(y_train)} for training, {len(y_held)} held out")
print("features:", data.feature_names)

# %% [markdown]
# The features are age, sex, body mass index, blood pressure and six blood tests. Their units
# differ, so we standardise each column.
#
# ### Exercise: standardise without peeking
#
# The means and standard deviations are part of the fit, so they must come from the training rows
# alone. Like `mean`, the method `std` takes an `axis`.


# %% tags=["exercise"]
def my_standardise_like(X, X_train):
    """Return X (m, d), standardised by the mean and deviation of each column of X_train (n, d).

    X may have only one row. No column of X_train is constant.
    """
    return ...


check("02-standardise", my_standardise_like)
# stuck? hint("02-standardise") or solution("02-standardise")

# %%
standardise_like = use("02-standardise")

X_train = with_ones(standardise_like(raw_train, raw_train))
X_held = with_ones(standardise_like(raw_held, raw_train))
plain = descend(objective_for(X_train, y_train), np.zeros(11), learning_rate=0.1)

# %% [markdown]
# With no `steps`, that ran until it converged. Compare it with scikit-learn's `LinearRegression`,
# which computes the least-squares weights exactly.

# %%
from sklearn.linear_model import LinearRegression


def least_squares(X, y):
    model = LinearRegression(fit_intercept=False)  # add no bias: X has its column of ones
    return model.fit(X, y).coef_  # scikit-learn's name for the weights


best_w = least_squares(X_train, y_train)
print("descent:      ", plain.position.round(1).tolist())
print("least squares:", best_w.round(1).tolist())

# %% tags=["guard"]
assert plain.converged and np.allclose(plain.position, best_w, atol=1e-3)

# %% [markdown]
# All eleven numbers agree.

# %% [markdown] tags=["slide"]
# Are the fit's predictions any good? Call the square root of the mean squared error the **typical
# error**. To judge it, ask how well we would do with no fit at all.


# %% tags=["slide"]
def typical_error(w, X, y):
    return np.sqrt(2 * loss(w, X, y))


guessing = np.sqrt(np.mean((y_train.mean() - y_held) ** 2))
print(f"typical error on the training patients: {typical_error(best_w, X_train, y_train):.0f}")
print(f"typical error on the held-out patients: {typical_error(best_w, X_held, y_held):.0f}")
print(f"the same, if we always guess the mean:  {guessing:.0f}")

# %% [markdown] tags=["slide"]
# The fit beats guessing, but only modestly. It also does better on the training rows, 52 against
# 59. Is that because it has fitted their quirks? Or were these 89 patients just hard ones? As
# a control, split the patients afresh, 100 times.


# %%
def extra_errors(training_rows):
    """For each of 100 splits, the held-out typical error minus the training one."""
    extra = []
    for split in range(100):
        raw, raw_new, y, y_new = train_test_split(
            data.data, data.target, train_size=training_rows, test_size=89, random_state=split
        )
        X, X_new = with_ones(standardise_like(raw, raw)), with_ones(standardise_like(raw_new, raw))
        w = least_squares(X, y)
        extra.append(typical_error(w, X_new, y_new) - typical_error(w, X, y))
    return np.array(extra)


many, few = extra_errors(353), extra_errors(30)

# %% tags=["drawing", "slide"]
# Drawing: the extra error on held-out patients, one dot for each split
plt.figure(figsize=(8.5, 3.4))
for place, extra in enumerate([few, many]):
    heights = place + np.linspace(-0.25, 0.25, len(extra))
    plt.plot(extra, heights, plots.MARKERS[place], markersize=5)
    plt.text(extra.mean(), place + 0.33, f"mean {extra.mean():.0f}", ha="center", weight="bold")
plt.axvline(0, color="black", linestyle="--", linewidth=1)
plt.yticks([0, 1], ["fitted on\n30 patients", "fitted on\n353 patients"])
plt.gca().set(xlabel="typical error: held-out minus training", ylim=(-0.4, 1.6))
plt.title("100 random splits: a small training set flatters its fit")
plots.show("With 353 patients the gaps scatter on both sides of zero. With 30 they are far larger.")

# %% tags=["guard"]
assert typical_error(best_w, X_held, y_held) < guessing - 10
assert 0 < many.mean() < 2.5 and 0.2 < np.mean(many < 0) < 0.5 and few.mean() > 20

# %% [markdown]
# Our gap was mostly luck. With 353 rows it averages only about 2, and often the held-out patients
# do *better*. But give eleven weights only 30 rows, and they do fit the quirks: the training error
# badly flatters them. That is **overfitting**. So hold rows out, and do not read much into a small
# gap on one split.
#
# ### Exercise: diagnose a run
#
# A friend fits the same standardised data. The loss falls smoothly and the gradient reaches zero.
# Yet the predictions average zero, and the true scores are all positive. What went wrong?
#
# (a) The learning rate was too large.
#
# (b) The run needed more steps.
#
# (c) Two of the features are nearly the same.
#
# (d) The column of ones is missing.

# %% tags=["exercise"]
my_answer = ...  # a letter in quotes, such as "a"

check("02-diagnose", my_answer)  # stuck? hint("02-diagnose") or solution("02-diagnose")

# %% tags=["guard"]
assert np.isclose(np.mean(X_train[:, :-1] @ least_squares(X_train[:, :-1], y_train)), 0)
assert np.isclose(np.mean(X_train @ best_w), y_train.mean())

# %% [markdown]
# **A place to pause.** Save the notebook. When you come back, click this cell and choose *Run All
# Above Selected Cell* in the Run menu (in Colab, *Run before* in the Runtime menu).
#
# ## Correlated features bring the valley back
#
# The four made-up weights settled within 100 steps. How many do the patients' weights need, to come
# within 0.01 of their best values?


# %%
def steps_needed(X, y, alpha=0.1):
    best, w = least_squares(X, y), np.zeros(X.shape[1])
    for step in range(20_000):
        if np.abs(w - best).max() < 0.01:  # the gap of the worst weight
            return step
        w = w - alpha * gradient(w, X, y)
    return np.inf  # infinity: it did not arrive


plain_steps = steps_needed(X_train, y_train)
print(f"{plain_steps:,} steps")

# %% [markdown] tags=["slide"]
# The patients' weights need thousands of steps, although every column is standardised. Look
# *between* the columns.
#
# The **correlation** of two features is the mean of their product, once both are standardised. It
# is 1 if they rise in perfect step, $-1$ if one falls as the other rises, and near 0 if they are
# unrelated.
#
# Those are dot products of columns again, so $\frac{1}{n} X^\top X$ holds every correlation.

# %%
features = X_train[:, :10]  # without the column of ones
correlation = features.T @ features / len(features)

# %% tags=["drawing", "slide"]
# Drawing: the correlation of every pair of features
plt.figure(figsize=(6.2, 4.8))
plt.colorbar(plt.imshow(correlation, cmap="RdBu_r", vmin=-1, vmax=1), label="correlation")
plt.xticks(range(10), data.feature_names, rotation=90)
plt.yticks(range(10), data.feature_names)
plt.title(f"s1 and s2 have correlation {correlation[4, 5]:.2f}")
plots.show("A grid of correlations. Off the diagonal, the strongest is between s1 and s2.")

# %% tags=["guard"]
assert np.allclose(correlation, np.corrcoef(raw_train.T))
assert correlation[4, 5] == np.abs(np.triu(correlation, k=1)).max()

# %% [markdown]
# Each feature matches itself, on the diagonal. The darkest other pair is `s1` and `s2`, two
# measures of cholesterol. Raise one's weight and lower the other's, and the predictions barely
# change. So the loss is nearly level in that direction: a valley again, and one that standardising
# cannot remove.

# %% [markdown] tags=["slide"]
# Is correlation really what slows the fit? This table also has more columns than the made-up one,
# and noisy targets.
#
# For a control, shuffle each column separately. That keeps its numbers, and breaks its ties to the
# others. Then try the suspect pair alone, with two more blood tests, and broken up.

# %% tags=["slide"]
shuffled = np.random.default_rng(SEED).permuted(X_train, axis=0)  # each column by itself
tables = {
    "all ten features": X_train,
    "all ten, each column shuffled": shuffled,
    "only s1 and s2": with_ones(features[:, [4, 5]]),
    "only s1, s2, s3 and s5": with_ones(features[:, [4, 5, 6, 8]]),
    "all but s1": np.delete(X_train, 4, axis=1),
}
for name, table in tables.items():
    print(f"{name:30} {steps_needed(table, y_train):6,} steps to fit")

# %% tags=["guard"]
whole, unrelated, two, four, no_s1 = [steps_needed(table, y_train) for table in tables.values()]
assert 7000 < whole < 10_000 and unrelated < 120 and two < whole / 8 and four > 0.8 * whole
assert no_s1 < whole / 8
# It takes those four columns, and not just any four.
assert steps_needed(with_ones(features[:, 2:6]), y_train) < whole / 8
# Shuffling also unties the columns from the targets. Tying them again changes little.
assert steps_needed(shuffled, shuffled @ best_w) < 120

# %% [markdown] tags=["slide"]
# With the correlations gone, about 100 steps are enough again. So they are the cause.
#
# The longest valley needs `s1`, but the pair alone does not make it: it takes four columns. Try
# predicting `s1` itself from the other three.

# %% tags=["slide"]
s1, others = features[:, 4], features[:, [5, 6, 8]]
copy = others @ least_squares(others, s1)
print(f"correlation of s1 with its prediction: {np.mean(s1 * copy / copy.std()):.2f}")

# %% tags=["guard"]
assert np.corrcoef(s1, copy)[0, 1] > 0.98

# %% [markdown]
# Together they make a near copy of `s1`, which no picture of pairs can show.
#
# Could we simply take longer steps?

# %%
from course_utils import Diverged

print(f"α = 0.4: {steps_needed(X_train, y_train, alpha=0.4):,} steps")
try:
    descend(objective_for(X_train, y_train), np.zeros(11), learning_rate=0.6, steps=200)
except Diverged:
    print("α = 0.6: diverged")

# %% tags=["guard"]
assert steps_needed(shuffled, y_train, alpha=0.6) < 20  # with no valley, this rate is safe
assert 0.6 * np.linalg.eigvalsh(correlation).max() > 2

# %% [markdown]
# Only a little. The valley's steep walls limit the rate, and its gentle floor is what takes the
# time.

# %% [markdown] tags=["slide"]
# ## Momentum gathers speed along the valley
#
# A ball rolling down a gentle slope speeds up. To copy it, remember the last move, the **velocity**
# $v$, and carry a share $\beta$ ("beta") of it into the next:
#
# $$
# v \leftarrow \beta v - \alpha \nabla J
# \qquad
# w \leftarrow w + v
# $$
#
# This is **momentum**. The velocity starts at zero. With $\beta = 0$ we have plain descent.

# %% [markdown] tags=["slide"]
# Take $\alpha = 1$ and $\beta = 0.9$. Along a valley's floor the slope holds steady, and the moves
# build up. From wall to wall it keeps changing sign, and they do not.
#
# | | Slopes | Velocities |
# |---|---|---|
# | Along the floor | −1, −1, −1, −1 | 1, 1.9, 2.71, 3.44 |
# | From wall to wall | −1, 1, −1, 1 | 1, −0.1, 0.91, −0.18 |

# %% [markdown]
# ### Exercise: one step with momentum


# %% tags=["exercise"]
def my_momentum_step(w, velocity, slope, alpha, beta):
    """Return the new w and the new velocity. Both have shape (d,), as has slope, the gradient."""
    return ..., ...


check("02-momentum", my_momentum_step)  # stuck? hint("02-momentum") or solution("02-momentum")

# %%
momentum_step = use("02-momentum")

# %% [markdown] tags=["slide"]
# `momentum_step` is those two updates. Put it in a loop with the gradient, and that is the whole
# method.


# %% tags=["slide-code"]
def roll(w, X, y, alpha, beta, steps):
    """Descend from w with momentum. Return the path: a row for each position."""
    velocity, path = np.zeros(len(w)), [w]
    for _ in range(steps):
        slope = gradient(w, X, y)
        w, velocity = momentum_step(w, velocity, slope, alpha, beta)
        path.append(w)
    return np.array(path)


# %% tags=["guard"]
for slopes, expected in [([-1] * 4, [1, 1.9, 2.71, 3.44]), ([-1, 1] * 2, [1, -0.1, 0.91, -0.18])]:
    v = np.zeros(1)
    for steepness, in_table in zip(slopes, expected, strict=True):
        v = momentum_step(np.zeros(1), v, np.array([float(steepness)]), 1.0, 0.9)[1]
        assert abs(v[0] - in_table) < 0.005

# %% [markdown] tags=["slide"]
# To see a valley, keep only `s1` and `s2`. We subtract the mean from the targets, so that no bias
# is needed and there are just two weights to draw. Raise the momentum from zero. When does it help,
# and when is it too much?

# %% tags=["drawing", "slide"]
# Drawing: a race along the valley, with and without momentum
from ipywidgets import SelectionSlider

from course_utils import Run, explore, view_contours

BETAS = [0, 0.5, 0.7, 0.9, 0.98]
pair, centred = features[:, 4:6], y_train - y_train.mean()


def pair_loss(w):
    return loss(np.asarray(w), pair, centred)


def pair_run(beta):
    path = roll(np.array([-40.0, 10]), pair, centred, 0.2, beta, 60)
    return Run(np.arange(len(path)), path, np.array([pair_loss(w) for w in path]))


# One frame holds every path, so that the valley stands still as the slider moves.
visited = np.vstack([pair_run(beta).path for beta in BETAS])
(left, bottom), (right, top) = visited.min(axis=0) - 8, visited.max(axis=0) + 8


def race(beta):
    runs = {"plain": pair_run(0), "momentum": pair_run(beta)}
    names, title = ("weight of s1", "weight of s2"), f"60 steps along a valley, with β = {beta}"
    return view_contours(pair_loss, runs, names, extent=(left, right, bottom, top), title=title)


explore(race, beta=SelectionSlider(options=BETAS, value=0.7))

# %% tags=["guard"]
assert pair_run(0.7).losses[-1] < pair_run(0).losses[-1] < pair_run(0.98).losses[-10:].mean()

# %% [markdown]
# A moderate momentum carries the run along the floor. Too much, and it swings past the bottom again
# and again.
#
# ### Exercise: predict the top speed
#
# On a slope that never changes, the velocity grows by less at each step, and settles. Where? No
# formula is given this time: find one from the rule for $v$, by algebra and not with a loop.


# %% tags=["exercise"]
def my_top_speed(slope, alpha, beta):
    """Return the velocity that momentum settles at, sign included. All are numbers; beta < 1."""
    return ...


check("02-top-speed", my_top_speed)  # stuck? hint("02-top-speed") or solution("02-top-speed")

# %% [markdown] tags=["slide"]
# On a steady slope, momentum settles at a **top speed**. If that speed along the valley's floor is
# what matters, it should predict how many times sooner the ten-feature fit arrives.

# %%
top_speed = use("02-top-speed")

# %% tags=["slide"]
for beta in [0.5, 0.8, 0.9, 0.99]:
    predicted = top_speed(1.0, 0.1, beta) / top_speed(1.0, 0.1, 0.0)
    path = roll(np.zeros(11), X_train, y_train, 0.1, beta, 5000)
    far = np.abs(path - best_w).max(axis=1) >= 0.01  # True at each step that is still far off
    steps = np.arange(len(path))[far].max() + 1
    print(f"β = {beta:<4}  {steps:5,} steps,", end=" ")
    print(f"{plain_steps / steps:4.1f} times as fast as plain (top speed says {predicted:.0f})")

# %% tags=["guard"]
gaps = np.abs(roll(np.zeros(11), X_train, y_train, 0.1, 0.9, 2000) - best_w).max(axis=1)
assert 9 < plain_steps / np.flatnonzero(gaps >= 0.01).max() < 12
assert plain_steps / steps < 10
assert np.count_nonzero(np.diff(np.sign(path[:steps, 4] - best_w[4]))) > 4  # at 0.99 it swings

# %% [markdown]
# Up to $\beta = 0.9$ it does. At 0.99 it fails, since the run spends its time swinging to and fro,
# as in the race. That is why 0.9 is a good first try.
#
# ## Your loop predicts new patients
#
# Now put it all together: your standardising, your gradient and your momentum step, for 1,000
# steps, and your errors to score the result.

# %% tags=["finale"]
X_train = with_ones(standardise_like(raw_train, raw_train))
X_held = with_ones(standardise_like(raw_held, raw_train))

path = roll(np.zeros(11), X_train, y_train, alpha=0.1, beta=0.9, steps=1000)
w = path[-1]
y_hat = X_held @ w
print(f"held-out typical error, by your loop:     {typical_error(w, X_held, y_held):.1f}")
print(f"held-out typical error, by least squares: {typical_error(best_w, X_held, y_held):.1f}")

# %% tags=["drawing", "slide"]
# Drawing: the predictions against the truth
plt.figure(figsize=(6.6, 4.6))
plt.scatter(y_held, y_hat, label="a held-out patient")
plt.axline((150, 150), slope=1, color="black", linestyle="--", linewidth=1, label="perfect")
plt.axhline(y_train.mean(), color="0.5", linestyle=":", label="guessing the mean")
plt.gca().set(xlabel="true score", ylabel="predicted score", xlim=(0, 350), ylim=(0, 350))
plt.legend(loc="upper left")
plt.title("Predictions after 1,000 steps with momentum")
plots.show("Predicted scores rise with the true ones, but scatter widely round the perfect line.")

# %% tags=["guard"]
assert np.allclose(w, best_w, atol=0.01)

# %% [markdown]
# Did the predictions need all that? As a control, stop after 100 steps, with no momentum.

# %%
early = roll(np.zeros(11), X_train, y_train, alpha=0.1, beta=0, steps=100)[-1]
print(f"held-out typical error, stopping early: {typical_error(early, X_held, y_held):.1f}")
print(f"weight of s1: {early[4]:.1f} early, {w[4]:.1f} by your loop, {best_w[4]:.1f} at best")

# %% tags=["guard"]
assert abs(typical_error(early, X_held, y_held) - typical_error(w, X_held, y_held)) < 1
assert abs(early[4]) < abs(best_w[4]) / 2

# %% [markdown]
# They did not. Along a valley's floor the predictions barely change, so the long journey was for
# the *weights*. For the same reason, do not read much into the weight of one correlated feature.
#
# Your loop is the one that the course runs on. Give `descend` the same settings, and it ends in the
# same place.

# %%
theirs = descend(objective_for(X_train, y_train), np.zeros(11), 0.1, steps=1000, momentum=0.9)
assert np.allclose(theirs.position, w), "descend should end where your loop did"
print("descend ends where your loop did.")

# %% [markdown]
# So open it. Type `descend??` in a new cell and run it, to see its source. Go to the comment "The
# step itself", near the end, and find your two lines. There $w$ is `position`, $\alpha$ is
# `learning_rate` and $\beta$ is `momentum`, and `ground.slope` asks the objective for the gradient.
# The rest checks the settings, keeps the record, and decides when to stop. (Skip `gains`, which
# serves a later lesson.)

# %% [markdown] tags=["slide"]
# ## What to remember
#
# - With a column of ones, the predictions are $Xw$ and the gradient is
#   $\frac{1}{n} X^\top (Xw - y)$.
# - Check your shapes: `(n,)` against `(n, 1)` silently gives `(n, n)`.
# - **Mini-batches** give many rough steps for the cost of one exact step.
# - Judge a fit on **held-out** rows, and against no fit at all.
# - **Correlated** features make a valley, and **momentum** speeds you along it.

# %%
progress()

# %% [markdown]
# In lesson 03 we stack these regressions into a neural network, and let TensorFlow work out the
# gradients.
#
# ## Further reading
#
# - Jake VanderPlas, *Python Data Science Handbook*,
#   [Computation on Arrays: Broadcasting](https://github.com/jakevdp/PythonDataScienceHandbook/blob/master/notebooks/02.05-Computation-on-arrays-broadcasting.ipynb).
# - *Dive into Deep Learning*, the section
#   [Momentum](https://github.com/d2l-ai/d2l-en/blob/master/chapter_optimization/momentum.md): why
#   it works, and which settings converge.
