# %% [markdown] tags=["slide"]
# # 01. Linear regression
#
# **How can a computer find the best line through some points, without being told the answer?**
#
# In about 90 minutes, with a place to pause, you will:
#
# - score a line with one number, the loss;
# - work out which way is downhill;
# - write gradient descent, the loop behind the whole course;
# - see it crawl and see it blow up, and cure both.

# %% [markdown]
# You need no calculus: we build what we use. Recall that arithmetic on a NumPy array acts on every
# entry, and that Python writes $a^2$ as `a ** 2`. If arrays are new to you, do the primer, 00a,
# first.
#
# ## A line is two numbers
#
# Here are 100 made-up houses. We want to predict a house's price from its area.

# %%
import matplotlib.pyplot as plt
import numpy as np

from course_utils import check, datasets, hint, plots, progress, solution, use, watch  # noqa: F401

SEED = 0  # another number gives other houses
x, y = datasets.house_prices(random_state=SEED)
AXES = ("area (m²)", "price (10,000s)")

# %% tags=["drawing", "slide"]
# Drawing: the houses
plt.scatter(x, y)
plt.gca().set(xlabel=AXES[0], ylabel=AXES[1], title="100 houses: can area predict price?")
plots.show("Price against area for 100 houses. They lie along a rising line, with some scatter.")

# %% [markdown] tags=["slide"]
# The area $x$ is the **independent variable**: we are given it. The price $y$ is the **dependent
# variable**, or **target**. We predict it with a line:
#
# $$
# \hat y = w x + b
# $$
#
# Read $\hat y$ as "y hat", the **prediction**. The **weight** $w$ is the line's slope. The **bias**
# $b$ is its height at $x = 0$. Choosing $w$ and $b$ to fit data is **linear regression**.

# %% [markdown] tags=["slide"]
# ## The loss scores a line with one number
#
# House number $i$ has the **error** $\hat y_i - y_i$. Square the errors, so that too high and too
# low cannot cancel. Then take their **mean**: add them up ($\sum$), and divide by the number of
# houses, $n$. Half of that is our **loss**:
#
# $$
# J = \frac{1}{2n} \sum_{i=1}^{n} (\hat y_i - y_i)^2
# $$
#
# The best line has the lowest loss.

# %% [markdown]
# The half is there to cancel a 2 that turns up later. It halves every line's score alike, so the
# best line is the same with it or without it.
#
# ### Exercise: write the loss
#
# Turn the formula into code. `np.mean(a)` gives the mean of an array `a`.


# %% tags=["exercise"]
def my_loss(y_hat, y):
    """Return the loss J, one number, for two arrays of n numbers."""
    return ...


check("01-loss", my_loss)  # stuck? hint("01-loss") or solution("01-loss")

# %% [markdown]
# The next cell gives the name `loss` to your function, and the rest of the lesson calls it. Until
# your answer passes, `use` puts the course's in its place, so you can always read on.

# %%
loss = use("01-loss")

# %% [markdown]
# Now fit the line by hand. Each thin upright line is one house's error. How low can you get $J$?

# %% tags=["drawing", "slide"]
# Drawing: a line to move by hand
from ipywidgets import FloatSlider, SelectionSlider

from course_utils import explore, view_scene
from course_utils.viewer import curve, lines, points


def try_line(w, b):
    y_hat = w * x + b
    houses, on_line = np.column_stack([x, y]), np.column_stack([x, y_hat])
    parts = lines(houses, on_line, "faint", width=1), points(houses), curve(on_line, colour=2)
    frame = {"axis_names": AXES, "extent": (0, 560, -10, 60), "equal": False}
    return view_scene(None, *parts, title=f"This line has loss J = {loss(y_hat, y):.2f}", **frame)


explore(
    try_line,
    w=FloatSlider(0.03, min=0, max=0.15, step=0.005, readout_format=".3f"),
    b=FloatSlider(20, min=-6, max=24, step=2, readout_format=".0f"),
)

# %% [markdown]
# You probably moved a slider a little, saw whether the loss fell, and carried on if it did. A
# computer can do the same. It needs to know how the loss responds to a small move.
#
# ## The derivative is the slope of a curve

# %% [markdown] tags=["slide"]
# Take any curve $f(w)$. Mark the point at $w$, and another a distance $h$ to its right. The
# straight line through them is a **secant**. Its slope is the rise divided by the distance across:
#
# $$
# \frac{f(w + h) - f(w)}{h}
# $$
#
# As $h$ shrinks, the secant settles onto the **tangent**, the line that just touches the curve. The
# slope it settles on, its **limit**, is the **derivative**, written $\frac{df}{dw}$.

# %% [markdown]
# ### Exercise: the slope of a secant


# %% tags=["exercise"]
def my_secant_slope(f, w, h):
    """Return the slope of the line that meets the function f at w and at w + h."""
    return ...


check("01-secant", my_secant_slope)  # stuck? hint("01-secant") or solution("01-secant")

# %%
secant_slope = use("01-secant")

# %% [markdown]
# Try the simplest bowl, $f(w) = w^2$, at $w = 1$. Slide $h$ towards zero. What number does the
# secant's slope approach?


# %% tags=["drawing", "slide"]
# Drawing: a secant that slides onto the tangent
def show_secant(h):
    w = np.linspace(-1, 3, 50)
    slope = secant_slope(np.square, 1, h)
    parts = [
        curve(np.column_stack([w, w**2]), colour=0, name="f(w) = w²"),
        curve(np.column_stack([w, 1 + 2 * (w - 1)]), colour="faint", name="tangent"),
        curve(np.column_stack([w, 1 + slope * (w - 1)]), colour=2, name="secant"),
        points([[1, 1], [1 + h, (1 + h) ** 2]], colour=2),
    ]
    frame = {"axis_names": ("w", "f(w)"), "extent": (-1, 3, -1, 9), "equal": False}
    return view_scene(None, *parts, title=f"The secant's slope is {slope:.2f}", **frame)


explore(show_secant, h=SelectionSlider(options=[0.01, 0.05, 0.1, 0.25, 0.5, 1, 1.5], value=1.5))

# %%
for h in [1, 0.1, 0.01, 0.001]:
    print(f"h = {h:<5}  slope = {secant_slope(np.square, 1, h):.3f}")

# %% tags=["guard"]
for h in [1, 0.1, 0.01, 0.001]:
    assert np.isclose(secant_slope(np.square, 1, h), 2 + h)

# %% [markdown] tags=["slide"]
# At $w = 1$ the secant's slope approaches 2, and school algebra shows why:
#
# $$
# \frac{(w + h)^2 - w^2}{h} = \frac{2wh + h^2}{h} = 2w + h
# $$
#
# As $h$ vanishes, $2w$ is left. **The derivative of $w^2$ is $2w$.** Think of it as a rate: nudge
# $w$, and $w^2$ moves $2w$ times as far. Where a derivative is positive, downhill is to the left.
# Where it is negative, downhill is to the right.

# %% [markdown] tags=["slide"]
# ## The gradient points uphill
#
# Our loss depends on two numbers, so it has two slopes. Nudge $w$ and hold $b$ still: the slope
# you feel is the **partial derivative** $\frac{\partial J}{\partial w}$. Nudge $b$ and hold $w$
# still: that is $\frac{\partial J}{\partial b}$.

# %% [markdown] tags=["slide"]
# Take one house, with error $r = wx + b - y$ and loss $J = \frac{1}{2} r^2$.
#
# 1. Nudge $w$, and $r$ moves $x$ times as far.
# 2. Nudge $r$, and $J$ moves $\frac{1}{2} \cdot 2r = r$ times as far.
#
# Along a chain, the rates multiply, as with gears. This is the **chain rule**:
#
# $$
# \frac{\partial J}{\partial w} = \frac{dJ}{dr} \cdot \frac{\partial r}{\partial w} = r \cdot x
# $$

# %% [markdown]
# There is the 2 that our half cancels. For $b$, only the first link differs: nudge $b$, and $r$
# moves exactly as far. So that slope is $r \cdot 1$.

# %% [markdown] tags=["slide"]
# The loss on all the houses is the mean of their own losses, so its slopes are the means of theirs:
#
# $$
# \frac{\partial J}{\partial w} = \frac{1}{n} \sum_{i=1}^{n} (\hat y_i - y_i) \, x_i
# \qquad
# \frac{\partial J}{\partial b} = \frac{1}{n} \sum_{i=1}^{n} (\hat y_i - y_i)
# $$
#
# Together, the partial derivatives are the **gradient**. Drawn as an arrow at the **position**
# $(w, b)$, it points the steepest way uphill.

# %% [markdown]
# ### Exercise: write the gradient
#
# The check does not trust our algebra. It compares your slopes with secants of the loss. The line
# `w, b = position` gives a name to each of the position's two numbers.


# %% tags=["exercise"]
def my_gradient(position, x, y):
    """Return np.array([dJ/dw, dJ/db]) at position = (w, b), for arrays x and y."""
    w, b = position
    return ...


check("01-gradient", my_gradient)  # stuck? hint("01-gradient") or solution("01-gradient")

# %% [markdown]
# Stand at $w = 0.05$, $b = 0$. The gradient says how the loss will respond to a nudge in $w$. A
# very short secant measures the same thing with no algebra, so the two should agree. An `assert`
# line stops with an error if its claim is false. Here `np.isclose` claims that the two are within
# 0.1 of each other.

# %%
gradient = use("01-gradient")


def height(position):
    """The loss at a position (w, b)."""
    w, b = position
    return loss(w * x + b, y)


here = np.array([0.05, 0.0])
slopes = gradient(here, x, y)
measured = secant_slope(lambda w: height([w, here[1]]), here[0], 1e-8)
print(f"dJ/dw by the formula: {slopes[0]:.1f}   by a secant: {measured:.1f}")
assert np.isclose(slopes[0], measured, atol=0.1), "The formula and the secant disagree."

# %% [markdown]
# (`lambda w: ...` makes a small function of `w`, and `1e-8` is $10^{-8}$.)

# %% [markdown] tags=["slide"]
# Stand at $w = 0.05$, $b = 0$, and vary one number at a time. The dashed tangents come from the
# gradient. Should $w$ go up or down? And $b$?

# %% tags=["drawing", "slide"]
# Drawing: the loss along w and along b, with the tangents
_, panels = plt.subplots(1, 2, figsize=(10, 3.8), sharey=True)
for i, (name, reach) in enumerate([("w", [0.1, 0]), ("b", [0, 25])]):
    nearby = np.linspace(here - reach, here + reach, 50)
    panels[i].plot(nearby[:, i], [height(position) for position in nearby])
    panels[i].axline((here[i], height(here)), slope=slopes[i], color="black", linestyle="--")
    panels[i].plot(here[i], height(here), "ko")
    title = f"Nudging {name} alone: ∂J/∂{name} = {slopes[i]:,.0f}"
    panels[i].set(xlabel=name, ylabel="loss J", title=title)
plots.show("The loss is a bowl along w and along b. At the marked point both tangents slope down.")

# %% tags=["guard"]
assert slopes[0] < 0 and slopes[1] < 0

# %% [markdown]
# Both slopes are negative, so raising either number a little lowers the loss.

# %% [markdown] tags=["slide"]
# ## Small steps downhill fit the line
#
# The gradient points uphill, so take a **step** the other way, and repeat. This is **gradient
# descent**:
#
# $$
# w \leftarrow w - \alpha \frac{\partial J}{\partial w}
# \qquad
# b \leftarrow b - \alpha \frac{\partial J}{\partial b}
# $$
#
# The arrow means "becomes". The **learning rate** $\alpha$ ("alpha") is a positive number that we
# choose. It sets how long the steps are.

# %% [markdown] tags=["slide"]
# The simplest version looks at one house per step. One pass through all the data is an **epoch**.
# We start from a flat line and run one epoch, with $\alpha = 0.000001$, which Python writes `1e-6`.


# %% tags=["slide-code"]
def one_epoch(x, y, alpha=1e-6):
    position = np.array([0.0, 0.0])  # w and b
    path = [position]
    for i in range(len(x)):
        area, price = x[i : i + 1], y[i : i + 1]  # arrays that hold one house
        position = position - alpha * gradient(position, area, price)
        path.append(position)
    return np.array(path)  # one row (w, b) for each step


path = one_epoch(x, y)

# %% tags=["drawing", "slide"]
# Drawing: the line before and after
plt.scatter(x, y)
plt.plot([0, 520], [0, 0], "--", color=plots.COLOURS[1], label="before")
plt.plot([0, 520], [path[-1, 1], path[-1] @ [520, 1]], color=plots.COLOURS[2], label="after")
plt.gca().set(xlabel=AXES[0], ylabel=AXES[1], title="One epoch lifts the line to the houses")
plt.legend()
plots.show("The line starts flat at price 0. After one epoch it runs through the houses.")

# %% [markdown] tags=["slide"]
# The line now runs through the houses. Next we follow how it got there.
#
# Our list has the small houses first, and a small area makes a small slope. Does that order matter?
# To find out, we change it and nothing else. Such a run is a **control**.

# %%
backwards = one_epoch(x[::-1], y[::-1])  # x[::-1] is x backwards
losses = [height(position) for position in path]

# %% tags=["drawing", "slide"]
# Drawing: w, b and J against the step
_, panels = plt.subplots(1, 3, figsize=(11, 3.8))
for walked, look, name in [(path, "-", "small houses first"), (backwards, "--", "large first")]:
    heights = [height(position) for position in walked]
    for ax, letter, values in zip(panels, "wbJ", [*walked.T, heights], strict=True):
        ax.plot(values, look, label=name)
        ax.set(xlabel="step", ylabel=letter)
plt.gcf().legend(handles=panels[0].get_lines(), loc="outside upper center", ncols=2)
plots.show(
    "In either order of houses w nears 0.1 and the loss levels off, but b stays below 0.001."
)

# %% tags=["guard"]
assert losses[20] > 0.8 * losses[0] and height(backwards[20]) < 0.05 * losses[0]
assert losses[-1] < losses[0] / 50 and 0 < path[-1, 1] < 0.001 and 0 < backwards[-1, 1] < 0.001

# %% [markdown]
# The order explains the slow start: with the large houses first, it is gone. Now read the scale of
# the middle panel. Does anything look odd?

# %% [markdown] tags=["slide"]
# ## The catch: the bias never arrives
#
# The loss has levelled off, but $b$ has hardly left zero. Should it have? For a line, unlike
# most of what follows, a formula gives the best position exactly. It is called
# **least squares**, and `np.polyfit` computes it.

# %% tags=["slide"]
w, b = path[-1]
best_w, best_b = np.polyfit(x, y, deg=1)
best_loss = loss(best_w * x + best_b, y)

print(f"our descent:    w = {w:.4f}  b = {b:.4f}  J = {losses[-1]:.2f}")
print(f"least squares:  w = {best_w:.4f}  b = {best_b:.4f}  J = {best_loss:.2f}")

# %% tags=["guard"]
assert b < best_b / 1000
best_without_bias = np.mean(x * y) / np.mean(x**2)
assert best_w < best_without_bias < w
assert height([best_without_bias, 0]) - best_loss < (losses[-1] - best_loss) / 2
assert w > path[90, 0] + 0.002 and height(backwards[-1]) < losses[-1] - 0.5

# %% [markdown]
# Our $w$ is a little high: it makes up for the missing bias, and the last few houses have tugged it
# further. That tug causes most of our extra loss. But the bias is the deeper trouble.

# %% [markdown] tags=["slide"]
# The bias should be 1.39, and ours is 0.0006. To see why, picture the loss as a landscape, with a
# height at every position $(w, b)$. A **contour** joins positions of equal loss, as on a walker's
# map.

# %% tags=["drawing", "slide"]
# Drawing: the contours of the loss
from course_utils import Run

first_run = Run(steps=np.arange(len(path)), path=path, losses=np.array(losses))
plots.plot_contours(height, {"our descent": first_run}, extent=(-0.02, 0.22, -4, 7))
plt.plot(best_w, best_b, "k*", markersize=16)
plt.title("Lines of equal loss. The star is the lowest point.")
plots.show("The contours form a narrow valley. The descent reaches its floor, short of the star.")

# %% [markdown]
# Our descent slid down the wall of a valley, and never travelled along it. The valley is far
# narrower than it looks: compare the scales of the two axes. Let us measure it, by moving one unit
# from the lowest point, first across the valley and then along it.

# %%
across = height([best_w + 1, best_b]) - best_loss
# The floor slants: when b rises by 1, the best w falls by this much.
slant = np.mean(x) / np.mean(x**2)
along = height([best_w - slant, best_b + 1]) - best_loss

print(f"across the valley, J rises by {across:,.0f}")
print(f"along the valley, J rises by {along:.3f}")
print(f"ratio: {round(across / along, -4):,.0f}")

# %% tags=["guard"]
assert across / along > 300_000

# %% [markdown] tags=["slide"]
# The loss curves about 340,000 times more sharply across the valley than along it.
#
# The gradient suggests why. The slope for $w$ multiplies each error by an area, in the hundreds.
# The slope for $b$ multiplies it by 1.
#
# One learning rate must serve both. Any rate that is safe for $w$ is far too small for $b$.

# %% [markdown]
# If that is the cause, then smaller numbers for the areas should cure it. We will test that next.
#
# **A place to pause.** Save the notebook. When you come back, click this cell and choose *Run All
# Above Selected Cell* in the Run menu (in Colab, *Run before* in the Runtime menu).

# %% [markdown] tags=["slide"]
# ## Standardising turns the valley into a bowl
#
# Let $\mu$ ("mu") be the mean area. The **standard deviation** $\sigma$ ("sigma") is a typical
# distance from that mean. To **standardise** is to subtract the one and divide by the other:
#
# $$
# \sigma = \sqrt{\frac{1}{n} \sum_{i=1}^{n} (x_i - \mu)^2}
# \qquad
# x_\text{std} = \frac{x - \mu}{\sigma}
# $$
#
# An average house becomes 0, a large one about 1, and a small one about $-1$.

# %% [markdown]
# ### Exercise: standardise


# %% tags=["exercise"]
def my_standardise(x):
    """Return the n numbers of x, standardised."""
    return ...


check("01-standardise", my_standardise)
# stuck? hint("01-standardise") or solution("01-standardise")

# %% [markdown]
# Now descend on the standardised areas, with a far larger learning rate. This time each step looks
# at all the houses.

# %%
standardise = use("01-standardise")
x_std = standardise(x)


def sixty_steps(areas, alpha):
    position = np.array([0.0, 0.0])
    for _ in range(60):
        position = position - alpha * gradient(position, areas, y)
    return position


w, b = sixty_steps(x_std, alpha=0.2)
print(f"J = {loss(w * x_std + b, y):.2f}, and the lowest possible is {best_loss:.2f}")

# %% [markdown] tags=["slide"]
# With standardised areas, a rate of 0.2, and all the houses at each step, sixty steps reach the
# lowest loss. But that is three changes at once. Which mattered?
#
# As a control, let every run use all the houses, and the best of many rates. Only the areas differ.

# %%
versions = {
    "as they came": x,
    "mean subtracted": x - np.mean(x),
    "divided by σ": x / np.std(x),
    "both": x_std,
}
rates = [1e-6, 1e-5, 2e-5, 5e-5, 1e-4, 1e-3, 0.01, 0.1, 0.2, 0.3, 0.5, 1]


def excess_loss(areas, alpha):
    """How far above the lowest loss are we, after sixty steps?"""
    w, b = sixty_steps(areas, alpha)
    return abs(loss(w * areas + b, y) - best_loss)


# %% tags=["slide"]
print("areas              loss left above the lowest")
with np.errstate(all="ignore"):  # the largest rates overflow, and give nan: "not a number"
    for name, areas in versions.items():
        print(f"{name:<18} {np.nanmin([excess_loss(areas, alpha) for alpha in rates]):8.4f}")

# %% tags=["guard"]
with np.errstate(all="ignore"):
    left = [np.nanmin([excess_loss(areas, a) for a in rates]) for areas in versions.values()]
assert left[0] > 0.05 and left[1] > 300 and left[3] < 1e-9 < left[2] < left[0] / 10

# %% [markdown]
# No rate rescues the areas as they came. Subtracting the mean alone is worse: the best bias becomes
# the mean price, about 25, and $b$ still crawls. Dividing does most of the work, as the gradient
# suggested. Doing both finishes the job.

# %% [markdown] tags=["slide"]
# The course needs this loop many more times. `descend` is the same loop, with record-keeping. Give
# it a start and an **objective**: a function that takes a position, and returns the loss and the
# gradient there.

# %% [markdown]
# It returns a **`Run`**. There, `run.position` is where it ended, and after `run.steps[i]` steps it
# stood at `run.path[i]` with loss `run.losses[i]`.

# %% tags=["slide-code"]
from course_utils import descend, view_regression


def objective(position):
    w, b = position
    return loss(w * x_std + b, y), gradient(position, x_std, y)


run = descend(objective, start=[0, 0], learning_rate=0.2, steps=60)

# %%
assert np.allclose(run.position, sixty_steps(x_std, 0.2)), "descend is our own loop."

# %% [markdown]
# Press play. The line on the left is the moving point in the middle. The loss, on the right, has a
# **logarithmic** axis: 10, 100 and 1,000 are evenly spaced. Do the steps get longer or
# shorter as the run goes on, and why?

# %% tags=["slide"]
STANDARD_AXES = ("area (standardised)", AXES[1])
view_regression(x_std, y, run, STANDARD_AXES, title="Sixty steps on the standardised areas")

# %% tags=["guard"]
moves = np.diff(run.path, axis=0)
assert np.allclose(moves[1:], 0.8 * moves[:-1])  # one direction, and ever shorter

# %% [markdown]
# The valley has become a round bowl, and the path runs straight to the bottom. The steps shorten
# by themselves: the rate is fixed, but the ground flattens and the gradient shrinks.
#
# What would a wrong gradient do? `watch` plays any answer's descent beside the right one. Put a
# mistake into `experiment`, such as a minus sign in front, and run the cell. Use `watch` on your
# own `my_loss` or `my_gradient` whenever a check fails.


# %%
def experiment(position, x, y):
    return gradient(position, x, y) * np.array([1, 0.1])  # the slope for b is too small


watch("01-gradient", experiment)

# %% [markdown]
# ### Exercise: back to square metres
#
# This $w$ and $b$ describe the line $\hat y = w \, \frac{x - \mu}{\sigma} + b$. Rearrange it into
# a weight times $x$, plus a bias.


# %% tags=["exercise"]
def my_original_units(position, mean, deviation):
    """Return np.array([weight, bias]) of the same line, for x that is not standardised."""
    w, b = position
    return ...


check("01-units", my_original_units)  # stuck? hint("01-units") or solution("01-units")

# %%
original_units = use("01-units")

w, b = original_units(run.position, np.mean(x), np.std(x))
print(f"our descent:    w = {w:.4f}  b = {b:.4f}")
print(f"least squares:  w = {best_w:.4f}  b = {best_b:.4f}")

# %% tags=["guard"]
assert np.allclose([w, b], [best_w, best_b], atol=1e-4)

# %% [markdown]
# They agree, bias and all.

# %% [markdown] tags=["slide"]
# ## Too small a rate crawls, and too large a rate diverges
#
# When each step overshoots the bottom and lands higher than it began, the loss grows without end.
# This is **divergence**. `descend` then raises the error `Diverged`, which carries the run so far.

# %%
from course_utils import Diverged

runs = {}
for alpha in [0.02, 0.5, 2.1]:
    try:
        runs[f"α = {alpha}"] = descend(objective, [0, 0], alpha, steps=30)
    except Diverged as error:
        runs[f"α = {alpha}"] = error.run

# %% tags=["drawing", "slide"]
# Drawing: the loss at three learning rates
plots.plot_loss(runs)
plots.show("At rate 0.02 the loss falls slowly, at 0.5 it is soon level, and at 2.1 it climbs.")

# %% tags=["guard"]
crawls, arrives, diverges = runs.values()
assert np.isclose(arrives.losses[-1], best_loss)
assert 10 * best_loss < crawls.losses[-1] < crawls.losses[0] < diverges.losses[-1]

# %% [markdown]
# In this bowl we can say exactly what happens. The standardised areas have mean 0, so
# $\frac{\partial J}{\partial b}$ is simply $b$ minus the mean price: the gap between $b$ and its
# best value. A step removes $\alpha$ times that gap, which multiplies it by $1 - \alpha$. The same
# holds for $w$. So $\alpha = 1$ lands in one step, and past $\alpha = 2$ the gap grows.

# %% tags=["guard"]
one_step = descend(objective, [0, 0], learning_rate=1, steps=1)
on_the_edge = descend(objective, [0, 0], learning_rate=2, steps=20)
assert np.isclose(one_step.losses[-1], best_loss)
assert np.allclose(on_the_edge.losses, on_the_edge.losses[0])  # it bounces for ever

# %% [markdown]
# ### Exercise: predict where it diverges
#
# Do the same for areas that are not standardised. To keep it simple, hold $b$ at 0, so that
# $\hat y = w x$. Write out $\frac{\partial J}{\partial w}$, and find what one step on all the
# houses does to the gap between $w$ and its best value. At which rate does that gap neither grow
# nor shrink?


# %% tags=["exercise"]
def my_largest_rate(x):
    """Return the rate above which descent on y_hat = w * x diverges, for an array of n areas."""
    return ...


check("01-limit", my_largest_rate)  # stuck? hint("01-limit") or solution("01-limit")

# %%
largest_rate = use("01-limit")

print(f"standardised areas: {largest_rate(x_std):.2g}")
print(f"areas as they came: {largest_rate(x):.2g}")

# %% [markdown]
# You can test that prediction in a moment. First we let each step look at only some of the houses,
# a **batch**. `descend` hands the objective one batch of row numbers for each step.


# %%
every_house = np.arange(len(x))


def fit(areas, prices, learning_rate, batch_size):
    def objective(position, rows=every_house):
        w, b = position
        J = loss(w * areas[rows] + b, prices[rows])
        return J, gradient(position, areas[rows], prices[rows])

    rng = np.random.default_rng(SEED)  # a source of random numbers
    # choice draws row numbers at random, and replace=False draws none twice.
    batches = [rng.choice(every_house, batch_size, replace=False) for _ in range(60)]
    return descend(objective, [0, 0], learning_rate, steps=60, batches=batches)


# %% [markdown] tags=["slide"]
# ### Three settings to try
#
# The **batch size** is how many houses each step looks at.
#
# 1. Raise the learning rate until the path jumps over the bottom, and then until it diverges.
# 2. Go back to 0.2 and lower the batch size. Does the line ever come to rest?
# 3. Go back to all 100 houses, and turn standardising off. What is the largest rate that survives,
#    and does $b$ move?


# %% tags=["drawing", "slide"]
# Drawing: the fit, with a control for each setting
def show_fit(learning_rate, batch_size, standardised):
    areas, names = (x_std, STANDARD_AXES) if standardised else (x, AXES)
    try:
        run = fit(areas, y, learning_rate, batch_size)
        title = f"After 60 steps, J = {run.losses[-1]:.3g}. The lowest possible is {best_loss:.3g}."
    except Diverged as error:
        run, title = error.run, "Diverged: the steps overshoot, and the loss keeps growing."
    return view_regression(areas, y, run, axis_names=names, title=title)


choices = [1e-6, 2e-5, 3e-5, 0.01, 0.05, 0.2, 0.5, 1, 1.5, 1.9, 2, 2.1]
explore(
    show_fit,
    learning_rate=SelectionSlider(options=choices, value=0.2),
    batch_size=SelectionSlider(options=[1, 10, 100], value=100),
    standardised=True,
)

# %% [markdown]
# On all the houses, without standardising, `3e-5` diverges and `2e-5` does not, as predicted. At
# `2e-5`, $b$ is stuck again.
#
# With small batches the line never rests. Is that the fault of small batches as such, or of houses
# that disagree about the line? The control is a town where every price lies exactly on one line.

# %%
exact_prices = best_w * x + best_b
for name, prices in {"our houses": y, "houses on one line": exact_prices}.items():
    late_biases = fit(x_std, prices, 0.2, batch_size=1).path[-10:, 1]
    print(f"{name}: in the last ten steps, b still moves by {np.ptp(late_biases):.2f}")

# %% tags=["guard"]
assert np.ptp(fit(x_std, y, 0.2, batch_size=1).path[-10:, 1]) > 0.4
assert np.ptp(fit(x_std, exact_prices, 0.2, batch_size=1).path[-10:, 1]) < 0.02
assert fit(x, y, 2e-5, 100).position[1] < best_b / 100
assert 2e-5 < largest_rate(x) < 3e-5
assert "Diverged" in show_fit(3e-5, 100, False).scene["title"]

# %% [markdown]
# (`np.ptp` is the largest value minus the smallest.) When the houses agree, one at a time is enough
# to come to rest. Ours disagree, so each batch pulls the line its own way.

# %% [markdown]
# ### Exercise: diagnose a run
#
# A friend standardises the areas, writes their own gradient, and uses all the houses at each step.
# At $\alpha = 0.1$ the loss rises at every step. At $\alpha = 0.0001$ it still rises at every step,
# only more slowly. What is wrong?
#
# (a) The learning rate is still too large.
#
# (b) The learning rate is now too small.
#
# (c) The gradient has the wrong sign.
#
# (d) The run started at the bottom.

# %% tags=["exercise"]
my_answer = ...  # a letter in quotes, such as "a"

check("01-diagnose", my_answer)  # stuck? hint("01-diagnose") or solution("01-diagnose")

# %% [markdown] tags=["slide"]
# ## A level loss does not prove that you have arrived
#
# When should we stop? We can fix the number of steps, as we have so far. We can stop when the loss
# levels off, but our first run did that with the wrong bias. Or we can stop when the ground is
# flat, with the gradient close to zero. A run that has settled at the bottom has **converged**.

# %% [markdown]
# Leave out `steps`, and `descend` stops by itself: when the position has stopped moving, and no
# direction nearby leads downhill. (A `~` marks a number that may differ a little on
# your machine.)

# %%
from course_utils import about

run = descend(objective, [0, 0], learning_rate=0.2)
print(f"converged: {run.converged}, after {about(run.steps[-1], 0)} steps")

# %% tags=["guard"]
assert run.converged and run.steps[-1] < 200
assert np.allclose(run.position, np.polyfit(x_std, y, deg=1))

# %% [markdown]
# ### Exercise: write a descent that stops itself
#
# There is one number, `w`, and `derivative(w)` gives the slope of the loss there. Keep stepping
# downhill at the rate `alpha`, and stop as soon as the size of the slope is below `flat`. That may
# be before the first step.


# %% tags=["exercise"]
def my_walk(derivative, w, alpha, flat):
    """Return the first w on the way down at which abs(derivative(w)) is below flat."""
    return ...


check("01-walk", my_walk)  # stuck? hint("01-walk") or solution("01-walk")

# %% [markdown]
# ## Your code alone fits the line
#
# In the round bowl, the slope for $w$ does not depend on $b$, nor the slope for $b$ on $w$. So your
# walk can find each by itself. Every step below is a function that you wrote.

# %%
walk = use("01-walk")

# %% tags=["finale"]
areas = standardise(x)
w = walk(lambda w: gradient(np.array([w, 0.0]), areas, y)[0], 0.0, 0.5, 1e-9)
b = walk(lambda b: gradient(np.array([0.0, b]), areas, y)[1], 0.0, 0.5, 1e-9)
w, b = original_units(np.array([w, b]), np.mean(x), np.std(x))

print(f"price = {w:.4f} * area + {b:.4f}, with J = {loss(w * x + b, y):.2f}")
print(f"A house of 250 m² should cost about {10_000 * (w * 250 + b):,.0f}.")
assert np.allclose([w, b], np.polyfit(x, y, deg=1)), "This is the least-squares line."

# %% [markdown] tags=["slide"]
# ## What to remember
#
# - A **loss** scores a fit with one number.
# - The **gradient** holds its slopes, and points uphill.
# - **Gradient descent** repeats one step: subtract $\alpha$ times the gradient.
# - Too small an $\alpha$ crawls. Too large an $\alpha$ diverges.
# - **Standardise** first, or the loss may be a narrow valley.
# - A loss that has levelled off may not be at its lowest.

# %% [markdown]
# Lesson 02 predicts from many measurements at once, with the same loop.
#
# ## Further reading
#
# - *Dive into Deep Learning*, the section
#   [Calculus](https://github.com/d2l-ai/d2l-en/blob/master/chapter_preliminaries/calculus.md):
#   more rules for derivatives, and the chain rule in general.
# - Aurélien Géron's notebook
#   [Training Linear Models](https://github.com/ageron/handson-ml3/blob/main/04_training_linear_models.ipynb):
#   the exact formula, and three kinds of descent side by side.

# %%
progress()
