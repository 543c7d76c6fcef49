# %% [markdown] tags=["slide"]
# # 04. PCA: the best shadow
#
# **A flower has four measurements, and a page has room for two. What should we draw?**
#
# In about 80 minutes you will:
#
# - find the best shadow of some data, by hand and by descent;
# - see why it lies along an eigenvector, and what the SVD does;
# - squeeze pictures into a few numbers, and rebuild them;
# - learn when a shadow misleads;
# - map 1,797 handwritten digits with your own gradient.

# %% [markdown]
# From lessons 01 to 03:
#
# - `descend` steps against the gradient of a loss $J$. Its *objective* returns both.
# - The dot product $x \cdot w$, or `x @ w`, multiplies matching entries and adds them up. $Xw$, or
#   `X @ w`, does that for every row of $X$. The transpose $X^\top$, or `X.T`, turns columns into
#   rows.
# - To standardise a column, subtract its mean and divide by its standard deviation.
# - The iris data has 150 flowers of three species.

# %%
import matplotlib.pyplot as plt
import numpy as np

from course_utils import check, hint, progress, solution, use, watch  # noqa: F401  # isort: skip
from course_utils import datasets, descend, explore, plots, view_map, view_scene

SEED = 0

# %% [markdown] tags=["slide"]
# ## A shadow keeps one number in place of two
#
# A **map** gives each row $x$ a point $z$ with fewer numbers, so that we can draw it. The number
# of columns is the data's **dimension**.
#
# Start small: take two measurements of each iris down to one. First **centre** them, by subtracting
# each column's mean. That moves the middle of the cloud to the **origin**, $(0, 0)$.

# %%
iris = datasets.iris()
lengths = iris.X[:, [2, 0]]  # columns 2 and 0: the lengths of petal and sepal
X = lengths - lengths.mean(axis=0)

# %% tags=["drawing", "slide"]
# Drawing: the centred flowers
axis_names = ("petal length, centred (cm)", "sepal length, centred (cm)")
title = "You have one ruler. How would you lay it?"
plots.plot_map(X, iris.labels, title=title, axis_names=axis_names, class_names=False)
plots.show("The 150 flowers form a long, thin cloud that rises to the right.")

# %% [markdown]
# Suppose that you could record only how far each flower lies along one ruler. (The colours are for
# us: the method never sees the species. A sepal is the leaf-like part under a petal.)
#
# Think of a vector as an arrow from the origin. By Pythagoras, its **length** is
# $\|x\| = \sqrt{x_1^2 + x_2^2} = \sqrt{x \cdot x}$, or `np.linalg.norm(x)`. More dimensions only
# add more squares. The **Euclidean distance** between two points is the length of their difference.
#
# A **direction** $w$ is an arrow of length 1. Our ruler is the line of all points $zw$, for any
# number $z$. Which is closest to a flower $x$? Multiply out the squared distance, using
# $w \cdot w = 1$:
#
# $$
# \|x - zw\|^2 = \|x\|^2 - 2z\,(x \cdot w) + z^2
# $$
#
# Its slope with respect to $z$ is $2z - 2\,(x \cdot w)$, which is zero when $z = x \cdot w$.

# %% [markdown] tags=["slide"]
# ### A dot product casts the shadow
#
# Lay the ruler along $w$, an arrow of length 1. A flower $x$ has its **shadow** $\hat x$ at the
# closest point of the ruler, where the reading is $z$:
#
# $$
# z = x \cdot w \qquad \hat x = zw
# $$
#
# This is **projection**. With $x = (1, 2)$ and $w = (0.8, 0.6)$, we get $z = 0.8 + 1.2 = 2$ and
# $\hat x = (1.6, 1.2)$.


# %% tags=["drawing", "slide"]
# Drawing: one flower and its shadow
def draw_arrow(start, end, colour, width=2.5):
    look = {"arrowstyle": "-|>", "color": colour, "lw": width, "shrinkA": 0, "shrinkB": 0}
    plt.annotate("", end, start, arrowprops=look | {"mutation_scale": 20})


blue, orange, red = plots.COLOURS[:3]
plt.figure(figsize=(7, 4.8))
plt.axline((0, 0), (0.8, 0.6), color="0.6", linewidth=1)
plt.plot([0, 1.6], [0, 1.2], color=orange, linewidth=7)
plt.plot([1, 1.6], [2, 1.2], "--", color=red)
plt.plot([1.48, 1.36, 1.48], [1.36, 1.27, 1.11], color="0.4", linewidth=1)  # the right angle
plt.plot(1.6, 1.2, "ko")
draw_arrow((0, 0), (1, 2), blue)
draw_arrow((0, 0), (0.8, 0.6), "black")
plt.text(1, 2.08, "flower $x = (1, 2)$", ha="center")
plt.text(0.42, 1.1, r"$\|x\|^2 = 5$", ha="right")
plt.text(1.24, 1.8, r"lost: $\|x - \hat x\|^2 = 1$")
plt.text(1.7, 1.08, r"shadow $\hat x = (1.6, 1.2)$")
plt.text(1.15, 0.66, "kept: $z^2 = 4$")
plt.text(0.45, 0.17, "$w$")
plt.gca().set(xlim=(-0.5, 3.1), ylim=(-0.2, 2.4), aspect=1, xlabel="$x_1$", ylabel="$x_2$")
plots.show("A right-angled triangle joins the origin, a flower and its shadow on the ruler.")

# %% [markdown] tags=["slide"]
# ### The loss is what the shadows lose
#
# The **reconstruction error** is the mean squared distance from each of the $n$ flowers to its
# shadow:
#
# $$
# J = \frac{1}{n}\sum_i \|x_i - \hat x_i\|^2
# $$
#
# What the shadows keep is their **variance**: the mean of $z^2$. It is their standard deviation
# squared.

# %% [markdown]
# ### Exercise: measure what a shadow loses
#
# This loss carries no half. `np.outer(z, w)` makes the table whose rows are `z[0] * w`,
# `z[1] * w`, and so on.


# %% tags=["exercise"]
def my_reconstruction_error(w, X):
    """Return J, one number, for a direction w of shape (d,) and centred rows X of shape (n, d)."""
    return ...


check("04-error", my_reconstruction_error)  # stuck? hint("04-error") or solution("04-error")

# %%
reconstruction_error = use("04-error")


def direction(angle):
    """The arrow of length 1 that points this many degrees above the horizontal."""
    radians = np.radians(angle)  # the unit of angle that cos and sin expect
    return np.array([np.cos(radians), np.sin(radians)])


# %% [markdown]
# ### Turn the ruler: which angle loses least?
#
# The grey lines join flowers to their shadows. Find the angle with the least error, and watch the
# variance as you go.

# %% tags=["drawing", "slide"]
# Drawing: the flowers and their shadows, with a slider for the angle
from course_utils.viewer import arrows, curve, lines, points


def view_shadows(shadows, title, run=None):
    layers = lines(X, shadows, "faint", width=1), points(X, name="flowers")
    ruler = points(shadows, colour="ink", name="shadows")
    return view_scene(
        run, *layers, ruler, title=title, axis_names=axis_names, extent=(-4, 4, -3, 3)
    )


def show_shadow(angle=70):
    w = direction(angle)
    z = X @ w
    title = f"At {angle}°: error {reconstruction_error(w, X):.2f}, variance kept {z.var():.2f}"
    return view_shadows(np.outer(z, w), title)


explore(show_shadow, angle=(0, 180, 5))

# %% [markdown] tags=["slide"]
# ## The closest line is also the widest shadow
#
# The origin, a flower and its shadow make a right-angled triangle. By Pythagoras, what is lost and
# what is kept add up to $\|x\|^2$. Take the mean over the flowers:
#
# $$
# \text{error} + \text{variance kept} = \text{total variance}
# $$
#
# The **total variance**, the mean of $\|x\|^2$, does not depend on the ruler. So losing the least
# and keeping the most are one task.

# %%
angles = np.arange(181)  # 0, 1, ..., 180
errors = np.array([reconstruction_error(direction(angle), X) for angle in angles])
kept = np.array([np.var(X @ direction(angle)) for angle in angles])
total = np.var(X, axis=0).sum()  # var is the variance; the columns' variances make the total
best_angle = angles[errors.argmin()]  # argmin gives the position of the smallest entry

# allclose means equal but for rounding.
assert np.allclose(errors + kept, total), "Lost and kept should add up to the total."

# %% tags=["drawing", "slide"]
# Drawing: the error and the variance at every angle
plt.plot(angles, errors, "-", angles, kept, "--", angles, errors + kept, "k:")
plt.legend(["error", "variance kept", "their sum"], loc="center left", bbox_to_anchor=(1, 0.5))
plt.gca().set(xlabel="angle of the ruler (degrees)", ylabel="cm²")
plt.title(f"Best angle {best_angle}°, total variance {total:.2f}")
plots.show("The error is lowest at the angle where the variance is highest. Their sum is level.")

# %% [markdown] tags=["slide"]
# ## Descent turns the ruler for us
#
# The best direction, 23° for our flowers, is the first **principal component**. Finding such
# directions is **principal component analysis**, or **PCA**.
#
# In 64 dimensions we cannot try every angle. We need a gradient, and so a formula for the variance
# in terms of $w$.

# %% [markdown] tags=["slide"]
# ### Three numbers sum up the cloud
#
# The variance kept is the mean of
#
# $$
# z^2 = (x_1 w_1 + x_2 w_2)^2 = x_1^2\,w_1^2 + 2\,x_1 x_2\,w_1 w_2 + x_2^2\,w_2^2
# $$
#
# All we need from the flowers is the mean of $x_1^2$, of $x_1 x_2$ and of $x_2^2$. The **covariance
# matrix** $C$ holds them:
#
# $$
# C = \frac{1}{n} X^\top X \qquad \text{variance kept} = w \cdot Cw
# $$

# %% [markdown]
# Each column's variance is on the diagonal of $C$. The other entries, the **covariances**, are
# positive when two columns rise together. It is lesson 02's table of correlations, without the
# standardising.

# %%
C = X.T @ X / len(X)
print(C.round(2))

ruler = direction(70)
assert np.allclose(ruler @ C @ ruler, np.var(X @ ruler)), "C should give the shadows' variance."

# %% [markdown]
# Write $C_{12}$ for the entry in row 1 and column 2. Then the variance is
# $C_{11} w_1^2 + 2 C_{12} w_1 w_2 + C_{22} w_2^2$. Its slope with respect to $w_1$ is
# $2(C_{11} w_1 + C_{12} w_2)$, which is the first entry of $2Cw$. The same goes for $w_2$.

# %% [markdown] tags=["slide"]
# ### Only the sideways part turns the ruler
#
# The variance $w \cdot Cw$ rises fastest along $2Cw$. But $w$ must keep length 1, so the part of
# $Cw$ that lies along $w$ is of no use. That part is its shadow, $(w \cdot Cw)\,w$. Take it away.
#
# Let $C$ have rows $(3, 1)$ and $(1, 3)$, and let $w = (1, 0)$. Then $Cw = (3, 1)$, its shadow is
# $(3, 0)$, and $(0, 1)$ remains.

# %% tags=["drawing", "slide"]
# Drawing: Cw, split into two parts
plt.figure(figsize=(8, 4))
turn = direction(np.arange(-20, 91))
plt.plot(*turn, ":", color="0.5")
draw_arrow((0, 0), (3, 0), orange, width=5)
draw_arrow((0, 0), (3, 1), blue)
draw_arrow((3, 0), (3, 1), red)
draw_arrow((0, 0), (1, 0), "black")
plt.text(0.45, -0.22, "$w = (1, 0)$", ha="center")
plt.text(2.2, 0.9, "$Cw = (3, 1)$", ha="right")
plt.text(2.1, -0.1, "along $w$: $(3, 0)$\nonly lengthens it", ha="center", va="top")
plt.text(3.1, 0.5, "sideways: $(0, 1)$\nturns it", va="center")
plt.text(0, 1.08, "$w$ stays on this circle", color="0.3")
plt.gca().set(xlim=(-0.2, 4.4), ylim=(-0.6, 1.35), aspect=1, yticks=[0, 1])
plt.gca().set(xlabel="first entry", ylabel="second entry")
plots.show("The arrow Cw is the sum of a long part along w and a short part at right angles to w.")

# %% [markdown] tags=["slide"]
# ### The gradient turns w towards Cw
#
# We let descent move any arrow $a$, and use only its direction, $w = a / \|a\|$. The same nudge
# turns a long arrow less, so we divide by $\|a\|$. The error falls as the variance rises, so there
# is a minus sign:
#
# $$
# \nabla J = -\frac{2}{\|a\|}\,\underbrace{\Big(Cw - (w \cdot Cw)\,w\Big)}_{\text{sideways part}}
# $$

# %% [markdown]
# ### Exercise: write the gradient
#
# Right or wrong, you can see where it leads: run `watch("04-gradient", my_gradient)` in a new
# cell. Try it with the sign changed. `watch` takes your loss too.


# %% tags=["exercise"]
def my_gradient(a, C):
    """Return the gradient of J, shape (d,). C is (d, d), and a is (d,), of any length but zero."""
    return ...


check("04-gradient", my_gradient)  # stuck? hint("04-gradient") or solution("04-gradient")

# %%
gradient = use("04-gradient")


def unit(a):
    return a / np.linalg.norm(a)


def objective(a):
    return reconstruction_error(unit(a), X), gradient(a, C)


run = descend(objective, direction(105), learning_rate=0.02, steps=100)
w = unit(run.position)
print(f"w = {w.round(2)}, error {run.losses[-1]:.2f}, variance kept {w @ C @ w:.2f}")

# %% [markdown]
# Press play. The ruler starts almost at its worst, and settles where you put it by hand.

# %% tags=["drawing", "slide"]
# Drawing: the shadows at each step
shadows = [np.outer(X @ unit(a), unit(a)) for a in run.path]
view_shadows(shadows, "Descent turns the ruler until it lies along the cloud", run)

# %% tags=["guard"]
assert best_angle == 23 and np.allclose(w, direction(23), atol=0.01)
assert run.losses[0] > 0.95 * errors.max()

# %% [markdown] tags=["slide"]
# ## Descent stops at an eigenvector
#
# Descent stops when $Cw$ has no sideways part: when $C$ stretches $w$ without turning it. Such an
# arrow is an **eigenvector** of $C$. The stretch $\lambda$ ("lambda") is its **eigenvalue**:
#
# $$
# Cw = \lambda w
# $$
#
# The variance kept is then $w \cdot Cw = \lambda$. So the first principal component is the
# eigenvector with the largest eigenvalue.

# %% [markdown]
# Eigenvectors are rare: a matrix turns most arrows. Try the matrix with easy numbers.

# %%
easy = np.array([[3, 1], [1, 3]])
for arrow in ([1, 0], [0, 1], [1, 1], [1, -1]):
    print(arrow, "goes to", easy @ arrow)

# %% [markdown]
# The first two were turned. But $(1, 1)$ was only stretched, by 4, and $(1, -1)$ by 2.
#
# ### Where do w and Cw line up?
#
# This matrix takes the circle of all directions to an oval. Turn $w$ until the two arrows line up.
# Where on the oval does that happen?


# %% tags=["drawing", "slide"]
# Drawing: w and Cw for the easy matrix, with a slider for the angle
def show_turn(angle=0):
    circle, w = direction(np.arange(361)), direction(angle)
    return view_scene(
        None,
        curve(circle.T, "faint", name="every w"),
        curve((easy @ circle).T, 0, width=1.5, name="every Cw"),
        arrows([0, 0], easy @ w, colour=1, name="Cw"),
        arrows([0, 0], w, colour="ink", name="w"),
        title=f"C has rows (3, 1) and (1, 3). Here Cw has length {np.linalg.norm(easy @ w):.2f}",
        axis_names=("first entry", "second entry"),
    )


explore(show_turn, angle=(0, 180, 15))

# %% [markdown] tags=["slide"]
# ### The components are at right angles
#
# The two arrows line up along the oval's longest and shortest axes, which are at right angles.
#
# This holds for every covariance matrix, though we will not prove it. With $d$ columns there are
# $d$ eigenvectors, all at right angles. In order of eigenvalue, they are the first principal
# component, the second, and so on.

# %% [markdown]
# `np.linalg.eigh` finds them all at once, smallest first, with no learning rate to choose. It may
# give $-w$ for $w$: that is the same line, and only mirrors the map. We drop the signs with `abs`.

# %%
eigenvalues, eigenvectors = np.linalg.eigh(C)  # the eigenvectors are the columns
print("eigenvalues:", eigenvalues.round(2))
print("last eigenvector:", abs(eigenvectors[:, -1]).round(2))

# %% tags=["guard"]
assert np.allclose(abs(eigenvectors[:, -1]), w, atol=1e-4)
assert np.allclose(eigenvalues, [run.losses[-1], w @ C @ w])

# %% [markdown]
# You have seen them all. The eigenvector is descent's $w$, 3.64 is the variance that it kept, and
# 0.14 is the error that it left.
#
# ### Exercise: find a component on paper
#
# Another data set has a covariance matrix with rows $(3, -2)$ and $(-2, 3)$. Along which arrow does
# its first principal component lie?
#
# - (a) $(1, 0)$
# - (b) $(1, 1)$
# - (c) $(3, -2)$
# - (d) $(1, -1)$

# %% tags=["exercise"]
my_answer = ...  # a letter in quotes, such as "a"

check("04-eigenvector", my_answer)  # stuck? hint("04-eigenvector") or solution("04-eigenvector")

# %% [markdown]
# **A place to pause.** Save the notebook. When you come back, run all the cells above this one.

# %% [markdown] tags=["slide"]
# ## The SVD builds the cloud by a stretch and a turn
#
# A third road to the components takes the cloud apart, in two moves.
#
# 1. **Turn it level.** Project on *both* components, the columns of a matrix $W$. That gives
#    $Z = XW$, and nothing is lost.
# 2. **Make it equally wide.** Divide each column of $Z$ by its length $s$, to get $U$.
#
# To get the cloud back, stretch $U$ by $s$, and turn it with $W^\top$.

# %%
across = [-w[1], w[0]]  # w, turned through a right angle
W = np.column_stack([w, across])
Z = X @ W
s = np.linalg.norm(Z, axis=0)  # the length of each column
U = Z / s
print("stretches:", s.round(2))

# %% tags=["drawing", "slide"]
# Drawing: the cloud, put together again
stages = {"U: equally wide": U, "stretched by s": U * s, "turned: our flowers": (U * s) @ W.T}
_, axes = plt.subplots(1, 3, figsize=(12, 3.8))
for ax, (title, cloud) in zip(axes, stages.items(), strict=True):
    names = ("column 1", "column 2")
    plots.plot_map(cloud, iris.labels, ax, title, names, ax is axes[2], class_names=False)
plots.show("A cloud that is equally wide both ways is stretched level, then turned to slope up.")

# %% [markdown]
# Read it from left to right, noting the scales. The last move rebuilds each flower as before,
# $z$ times $w$, for both components, and adds the two. In one product, that is $ZW^\top$.

# %% [markdown] tags=["slide"]
# ### Every table has an SVD
#
# The **singular value decomposition**, or **SVD**, writes our centred table as a product:
#
# $$
# X = U S W^\top
# $$
#
# $U$ is the equally wide cloud. $S$ holds the stretches $s$, the **singular values**, on its
# diagonal, with zeros elsewhere. $W^\top$ does the turning, and its rows are the components.

# %% [markdown]
# A column of $Z$ has squared length $s^2$, and dividing that by $n$ gives its variance. So the
# singular values are the eigenvalues in disguise: $\lambda = s^2 / n$.
#
# NumPy finds all three parts straight from $X$, largest stretch first. (Most books write $V$ for
# our $W$.)

# %%
numpy_U, singular_values, Wt = np.linalg.svd(X, full_matrices=False)  # False: U has the shape of X
print("stretches:", singular_values.round(2))
print("s² / n:", (singular_values**2 / len(X)).round(2))
print("first row of Wt:", abs(Wt[0]).round(2))

# %% tags=["guard"]
assert np.allclose((U * s) @ W.T, X) and np.allclose(singular_values, s)
assert np.allclose(singular_values**2 / len(X), eigenvalues[::-1])
assert np.allclose(abs(Wt), abs(W.T), atol=1e-4)

# %% [markdown]
# ### Exercise: the whole of PCA
#
# To keep $k$ numbers for each row, project on only the first $k$ components. Do that, and then
# rebuild the rows. These rows are not centred yet.


# %% tags=["exercise"]
def my_rebuild(X, k):
    """Return the rows of X, shape (n, d), rebuilt from k principal components. k is 1 to d."""
    return ...


check("04-rebuild", my_rebuild)  # stuck? hint("04-rebuild") or solution("04-rebuild")

# %% [markdown]
# scikit-learn's `PCA` does the same. `fit_transform` finds the components and returns the map, and
# `inverse_transform` rebuilds the rows.

# %%
from sklearn.decomposition import PCA

rebuild = use("04-rebuild")

pca = PCA(n_components=2)
iris_map = pca.fit_transform(iris.X)
assert np.allclose(pca.inverse_transform(iris_map), rebuild(iris.X, 2)), "The two should agree."

# %% [markdown] tags=["slide"]
# ## Four measurements fit on one page
#
# Now take all four: the length and width of both sepal and petal. Project each flower on the first
# two components, and use the two readings, $z_1$ and $z_2$, as its place on the map.
#
# The share of the total variance that they keep is their **explained variance**.

# %% tags=["drawing", "slide"]
# Drawing: the map of the irises
share = pca.explained_variance_ratio_.sum()
plots.plot_map(iris_map, iris.labels, title=f"Two components explain {share:.0%} of the variance")
plots.show("Setosa lies apart on the map. Versicolor and virginica touch.")

# %% [markdown] tags=["slide"]
# ## A digit needs far fewer than 64 numbers
#
# The **digits** data has 1,797 handwritten digits. Each is 8 by 8 pixels, from 0 (paper) to 16
# (ink), so each is a point in 64 dimensions.
#
# A component also has 64 entries, so we can draw it as a picture. Every digit is the mean picture
# plus some amount of each component.

# %%
digits = datasets.digits()
full = PCA().fit(digits.X)  # all 64 components

# %% tags=["drawing", "slide"]
# Drawing: the mean digit and the first five components
figure, axes = plt.subplots(1, 6, figsize=(11, 2.4))
axes[0].imshow(full.mean_.reshape(8, 8), cmap="gray_r")
axes[0].set(title="mean digit", xticks=[], yticks=[], frame_on=False)
for place, ax in enumerate(axes[1:]):
    shown = ax.imshow(full.components_[place].reshape(8, 8), cmap="RdBu", vmin=-0.4, vmax=0.4)
    ax.set(title=f"component {place + 1}", xticks=[], yticks=[], frame_on=False)
key = figure.colorbar(shown, ax=axes, shrink=0.6, aspect=10, pad=0.02)
key.set_ticks([-0.3, 0.3], labels=["removes ink", "adds ink"])
plots.show("The mean digit, and five components. Each adds ink in some patches and removes it.")

# %% [markdown]
# ### How many components make a digit readable?
#
# The lower row comes from `rebuild(digits.X, k)`. Choose a larger $k$, until you can read all ten.


# %% tags=["drawing", "slide"]
# Drawing: ten digits and their rebuilt copies, with a choice of k
def show_rebuilt(k=5):
    rows = {"original": digits.X[:10], "rebuilt": rebuild(digits.X, k)[:10]}
    figure, axes = plt.subplots(2, figsize=(10, 2.8))
    for ax, (name, pixels) in zip(axes, rows.items(), strict=True):
        ax.imshow(np.hstack(pixels.reshape(10, 8, 8)), cmap="gray_r", vmin=0, vmax=16)
        ax.set(xticks=[], yticks=[], ylabel=name, frame_on=False)
    share = full.explained_variance_ratio_[:k].sum()
    figure.suptitle(f"Keeping {k} of the 64 components explains {share:.0%} of the variance")
    plots.show("Ten digits, above their copies rebuilt from k components.")


explore(show_rebuilt, k=[1, 2, 3, 5, 10, 15, 21, 40, 64])

# %% [markdown]
# ### Exercise: choose k
#
# A common rule keeps the fewest components that together explain a chosen share of the variance.


# %% tags=["exercise"]
def my_components_needed(s, share):
    """Return the least k that explains at least `share`, a number above 0 and below 1.

    s holds all the singular values, shape (d,), largest first.
    """
    return ...


check("04-how-many", my_components_needed)  # stuck? hint("04-how-many") or solution("04-how-many")

# %% [markdown] tags=["slide"]
# ### Why are so few enough?
#
# Perhaps pixels are inked together, in strokes. Or perhaps many are nearly always blank.
#
# A **control** tells two explanations apart, by changing just one thing. **Shuffle** each pixel's
# column separately: blank pixels stay blank, but the strokes are gone. Then try pure **noise**,
# which has neither.

# %%
components_needed = use("04-how-many")

rng = np.random.default_rng(SEED)
tables = {
    "digits": digits.X,
    "shuffled": rng.permuted(digits.X, axis=0),  # each column in its own random order
    "noise": rng.normal(size=digits.X.shape),
}
needed = {}
for name, table in tables.items():
    needed[name] = components_needed(PCA().fit(table).singular_values_, 0.9)

# %% tags=["drawing", "slide"]
# Drawing: the variance explained, for the three tables
plt.figure(figsize=(8.5, 4.2))
for (name, table), style in zip(tables.items(), ["-", "--", "-."], strict=True):
    explained = PCA().fit(table).explained_variance_ratio_.cumsum()
    plt.plot(np.arange(1, 65), explained, style, label=f"{name}: {needed[name]}")
plt.axhline(0.9, color="0.5", linestyle=":")
plt.gca().set(xlabel="components kept, k", ylabel="share of variance explained", ylim=(0, 1.05))
plt.legend(title="components for 90%", loc="center left", bbox_to_anchor=(1, 0.5))
plots.show("The digits reach 90% first, then the shuffled pixels, and the noise last.")

# %% tags=["guard"]
assert share > 0.97 and needed == {"digits": 21, "shuffled": 36, "noise": 56}
assert PCA(0.9).fit(digits.X).n_components_ == 21

# %% [markdown]
# Both explanations hold. Noise needs 56 components. That some pixels vary much less than others
# brings it down to 36, and that pixels vary together brings it down to 21.

# %% [markdown] tags=["slide"]
# ## PCA follows the biggest numbers
#
# Variance has units. Record the sepal width in millimetres, and its variance grows a hundredfold,
# although no flower has changed. What happens to the map?
#
# To **standardise**, divide each centred column by its standard deviation. That removes the units.

# %%
in_mm = iris.X * [1, 10, 1, 1]
standardised = (in_mm - in_mm.mean(axis=0)) / in_mm.std(axis=0)
versions = {"all in cm": iris.X, "sepal width in mm": in_mm, "standardised": standardised}

weights = {}
for name, table in versions.items():
    first = PCA().fit(table).components_[0]
    weights[name] = abs(first[1])
    print(f"{name}: sepal width has weight {weights[name]:.2f} in the first component")

# %% tags=["drawing", "slide"]
# Drawing: the map of each version
maps = {name: PCA(2).fit_transform(table) for name, table in versions.items()}
plots.plot_maps(maps, iris.labels, class_names=False)
plots.show("The species lie in order along the first axis, except with sepal width in millimetres.")

# %% tags=["guard"]
assert weights["all in cm"] < 0.1 and weights["sepal width in mm"] > 0.95
for column, stretch in enumerate(1 + 9 * np.eye(4)):  # any column would take over
    assert abs(PCA().fit(iris.X * stretch).components_[0, column]) > 0.95

from sklearn.neighbors import NearestNeighbors

closest = [NearestNeighbors(n_neighbors=1).fit(Z).kneighbors()[1][:, 0] for Z in maps.values()]
matches = [np.mean(iris.labels[rows] == iris.labels) for rows in closest]
assert matches[2] < matches[0] - 0.05  # standardising mixes the species more

# %% [markdown]
# In the middle map, the first component is little more than sepal width. Our choice of unit has
# chosen the map. The standardised map would be the same in any units, so standardise when the
# columns have different ones.
#
# That makes the map less arbitrary, and not always clearer: two species overlap more on the right
# than on the left. When the columns share a unit, as pixels do, you can leave them. Standardising
# would magnify pixels that are almost always blank.
#
# ### Exercise: diagnose a component
#
# A friend's first component misses the length of the cloud. Why?

# %%
their_U, their_s, their_Wt = np.linalg.svd(lengths, full_matrices=False)
their_w = their_Wt[0]

# %% tags=["drawing"]
# Drawing: the friend's line
names = ("petal length (cm)", "sepal length (cm)")
ax = plots.plot_map(lengths, iris.labels, None, "Your friend's component", names, class_names=False)
ax.plot(*np.outer([0, 11], abs(their_w)).T, color="black")
plots.show("A line from the bottom left crosses the cloud, much more steeply than the cloud runs.")

# %% tags=["guard"]
assert reconstruction_error(their_w, X) > 5 * reconstruction_error(w, X)

# %% [markdown]
# - (a) They took the last component, not the first.
# - (b) They did not centre the data.
# - (c) The SVD gave the component the wrong sign.
# - (d) The two columns have different units.

# %% tags=["exercise"]
my_answer = ...  # a letter in quotes, such as "a"

check("04-broken", my_answer)  # stuck? hint("04-broken") or solution("04-broken")

# %% [markdown]
# ## A flat shadow can put strangers together
#
# These two rings are linked, and never touch. Drag to turn them. Is there any angle from which
# they do not cross?

# %% tags=["slide"]
rings = datasets.linked_rings(random_state=SEED)
title = "Two linked rings. Can you turn them so that they do not cross?"
ring_names = np.where(rings.labels == 0, "one ring", "the other")
view_map(rings.X, ring_names, title=title, axis_names=("x₁", "x₂", "x₃"), class_names=False)

# %% [markdown] tags=["slide"]
# ### Even the best shadow fails
#
# Linked rings cross from every angle. Is the link the only trouble? We try two controls with no
# link: slide one ring out sideways, or stack one above the other like two plates.
#
# The **gap** is the least distance from one ring to the other. Does PCA's map keep it?

# %%
unlinked = rings.X.copy()
unlinked[rings.labels == 1] += [2, 0, 0]

stacked = rings.X.copy()
stacked[rings.labels == 1] = rings.X[rings.labels == 0] + [0.1, 0, 1]

# %% tags=["drawing", "slide"]
# Drawing: the best shadow of the rings, linked, slid apart and stacked
from scipy.spatial.distance import cdist


def gap(P):
    return cdist(P[rings.labels == 0], P[rings.labels == 1]).min()


solids = {"Linked": rings.X, "Slid apart": unlinked, "Stacked": stacked}
_, axes = plt.subplots(1, 3, figsize=(12, 3.9))
for ax, (name, solid) in zip(axes, solids.items(), strict=True):
    flat = PCA(2).fit_transform(solid)
    title = f"{name}: gap {gap(solid):.1f},\nand {gap(flat):.1f} on PCA's map"
    plots.plot_map(flat, rings.labels, ax, title, legend=False, class_names=False)
plots.show("The linked rings cross, those slid apart stay apart, and the stacked ones overlap.")

# %% tags=["guard"]
flat = PCA(2).fit_transform(rings.X)
assert gap(rings.X) > 0.8 and gap(flat) < 0.05 and gap(PCA(2).fit_transform(unlinked)) > 0.9
assert (cdist(flat, flat) <= cdist(rings.X, rings.X) + 1e-9).all()
assert gap(PCA(2).fit_transform(stacked)) < 0.05 and gap(stacked[:, [0, 2]]) > 0.8

# %% [markdown] tags=["slide"]
# No shadow can part the linked rings. A shadow from the side would part the stacked ones, but the
# shadow from above keeps more variance, so PCA takes it. **PCA looks for spread, not for groups.**
#
# Projection can only shorten distances. Points that are far apart on the map are truly far apart,
# but points that are close may be strangers.

# %% [markdown] tags=["slide"]
# ## The same gradient maps the digits
#
# Descent finds the first component in 64 dimensions as it did in two. But a map needs the second
# as well, and descent from a random start always heads for the first.
#
# So **take the first away**. Subtract from each row its shadow on $w$, and descend on what is
# left. The largest variance that remains lies along the second component.

# %% [markdown]
# ### Exercise: take a component away
#
# Your gradient sees only $C$, and never the rows. Work out what becomes of $C$ when every row loses
# its shadow on an eigenvector $w$. Start on paper: what should the new matrix do to $w$, and what
# should it do to the other eigenvectors?


# %% tags=["exercise"]
def my_remainder(C, w):
    """Return the covariance matrix, shape (d, d), of what the shadows on w leave behind.

    w has shape (d,) and length 1, and is one of the eigenvectors of C.
    """
    return ...


check("04-remainder", my_remainder)  # stuck? hint("04-remainder") or solution("04-remainder")

# %% [markdown]
# The error is the total variance less the variance kept, so $C$ gives us the loss too.
# `np.trace` adds up the diagonal, which makes the total.

# %%
remainder = use("04-remainder")


def first_component(C):
    def objective(a):
        return np.trace(C) - unit(a) @ C @ unit(a), gradient(a, C)

    start = unit(np.random.default_rng(SEED).normal(size=len(C)))
    return unit(descend(objective, start, learning_rate=0.004, steps=300).position)


# %% tags=["finale"]
pixels = digits.X - digits.X.mean(axis=0)
C_pixels = pixels.T @ pixels / len(pixels)

w1 = first_component(C_pixels)
w2 = first_component(remainder(C_pixels, w1))
digit_map = pixels @ np.column_stack([w1, w2])

print("variances along your components:", digit_map.var(axis=0).round(1))
print("and along scikit-learn's:       ", full.transform(digits.X)[:, :2].var(axis=0).round(1))

# %% [markdown]
# Here is your map. Hover over it to see the digits. Which have a patch to themselves, and which are
# piled together?

# %% tags=["slide"]
title = "1,797 digits on two components, found by descent"
view_map(digit_map, digits.labels, X=digits.X, images=digits.images, title=title)

# %% [markdown] tags=["slide"]
# ### How good is that map?
#
# For each digit, find the closest other point on the map. How often does it show the same digit?
#
# A score means little alone. So we also score a shadow in two random directions, points placed at
# random, and all 64 pixels with no map at all.

# %%
from scipy.spatial.distance import cdist


def closest_matches(table):
    """The share of digits whose closest other point shows the same digit."""
    distances = cdist(table, table)  # from every row to every row
    np.fill_diagonal(distances, np.inf)  # infinity, so that no row picks itself
    closest = distances.argmin(axis=1)
    return np.mean(digits.labels[closest] == digits.labels)


rng = np.random.default_rng(SEED)
scores = {
    "random points": closest_matches(rng.normal(size=(len(pixels), 2))),
    "a random shadow": closest_matches(pixels @ rng.normal(size=(64, 2))),
    "PCA's shadow": closest_matches(digit_map),
    "all 64 pixels": closest_matches(pixels),
}

# %% tags=["drawing", "slide"]
# Drawing: the four scores
plt.figure(figsize=(8, 3.2))
bars = plt.barh(list(scores), list(scores.values()), color=["0.6", "0.6", blue, "0.6"])
plt.bar_label(bars, fmt="{:.0%}", padding=4)
plt.gca().set(xlabel="share of digits whose closest point is the same digit", xlim=(0, 1.1))
plots.show("PCA's shadow scores far above the random maps, and far below all 64 pixels.")

# %% tags=["guard"]
assert np.allclose(abs(np.array([w1, w2]) @ full.components_[:2].T), np.eye(2), atol=1e-4)
assert scores["random points"] < 0.13 < scores["a random shadow"] < 0.4
assert round(scores["PCA's shadow"], 2) == 0.59 and round(scores["all 64 pixels"], 2) == 0.99

# %% [markdown]
# At 59%, your map is far better than a random one. But the pixels score 99%, so the shadow has lost
# much that was there. Still, PCA is quick, needs no learning rate when the SVD finds it, and can
# place a new row with one matrix product. It is our **baseline**: the simple method that every
# later one must beat.

# %%
progress()

# %% [markdown] tags=["slide"]
# ## What to remember
#
# - PCA centres the data, then casts the shadow with the least error, which keeps the most variance.
# - The components are eigenvectors of $C$. Each eigenvalue is the variance along one.
# - Descent, eigenvectors and the SVD find the same line.
# - Standardise columns whose units differ.
# - Close in a shadow need not mean close in the data.

# %% [markdown]
# In lesson 05 we give up shadows, and let descent move every point of the map freely.
#
# ## Further reading
#
# - Aurélien Géron's
#   [notebooks for *Hands-On Machine Learning*](https://github.com/ageron/handson-ml3):
#   chapter 8, on dimensionality reduction, goes from the SVD to curved data.
# - The scikit-learn user guide, "Decomposing signals in components": PCA's options and relatives.
