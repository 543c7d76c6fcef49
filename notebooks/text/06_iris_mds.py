# %% [markdown] tags=["slide"]
# # 06. Mapping the irises: multidimensional scaling
#
# About 75 minutes, with a place to pause. By the end you can:
#
# - learn a matrix that keeps distances, from random pairs of rows;
# - find and cure a NaN in a gradient;
# - map data by MDS, even from distances alone;
# - judge a map by its stress and its Shepard diagram.

# %% [markdown]
# **From earlier lessons.** A *mini-batch* is a small random sample used for one step, and
# *momentum* carries part of each move into the next (lesson 02). The *tape* finds the gradient of
# a loss written in TensorFlow (lesson 03). *PCA* maps data by casting a shadow (lesson 04). The
# *distance loss* $J$ is the mean of $(\hat y - y)^2$, with no half, where $y$ is a pair's true
# distance and $\hat y$ is its distance on the map. A *local minimum* is a hollow where descent
# stops, although a lower loss exists (lesson 05).
#
# ## Four measurements are one too many to see
#
# The iris data has 150 flowers of three species. Each has a length and a width for its sepals
# (the outer leaves of the flower) and for its petals. A scatter plot shows only two of the four.

# %%
import matplotlib.pyplot as plt
import numpy as np

from course_utils import about, check, datasets, hint, plots, solution, use, watch  # noqa: F401

SEED = 0
iris = datasets.iris()
X, species, n = iris.X, iris.labels, len(iris.X)

# %% tags=["drawing", "slide"]
# Drawing: the sepals and the petals of 150 irises
figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4))
plots.plot_map(X[:, :2], species, left, "Sepals", iris.feature_names[:2], legend=False)
plots.plot_map(X[:, 2:], species, right, "Petals", iris.feature_names[2:])
plots.show("Versicolor and virginica overlap widely by their sepals, and barely by their petals.")

# %% [markdown]
# Do versicolor and virginica overlap? A great deal, going by the sepals; hardly, by the petals.
# **Can one picture be true to all four measurements at once?**
#
# As in lesson 05, true will mean keeping distances. SciPy's `pdist` lists the distance of every
# pair. All four columns are in centimetres, so we leave them as they are; columns in different
# units should be standardised first. The species only colours the pictures. No loss will see it.

# %%
from scipy.spatial.distance import pdist

y_all = pdist(X)
print(f"{n} flowers, {X.shape[1]} measurements, {len(y_all):,} pairs")
print(f"Mean distance: {y_all.mean():.2f} cm")

# %% [markdown] tags=["slide"]
# ## A matrix turns four numbers into two
#
# Multiply a flower $x$ by a $4 \times 2$ matrix of weights: $z = xW$. For two flowers $a$ and $b$,
#
# $$
# y = \lVert a - b \rVert, \qquad \hat y = \lVert aW - bW \rVert,
# \qquad J = \text{mean of } (\hat y - y)^2
# $$
#
# Descent has only eight weights to find. Each step uses a mini-batch of 64 random pairs.

# %% [markdown]
# PCA is such a matrix too, but its two columns must have length 1 and be at right angles. Ours may
# stretch and slant. Here is a first attempt at a batch function. `i` holds 64 random row numbers,
# and `X[i]` picks out those 64 rows.


# %%
def naive_batch(rng, size=64):
    i, j = rng.integers(n, size=size), rng.integers(n, size=size)
    return X[i], X[j], np.linalg.norm(X[i] - X[j], axis=1)


a, b, y = naive_batch(np.random.default_rng(SEED))
print("Shapes:", a.shape, b.shape, y.shape)
print("First pair:", a[0], b[0], f"at distance {y[0]:.2f}")

# %% [markdown]
# ### Exercise: the loss on a batch
#
# Write $J$ so that the tape can follow it: use `@`, `**`, `tf.reduce_sum` and `tf.reduce_mean`,
# and no NumPy functions. The check runs it on a tape. Right or wrong, you can then run
# `watch("06-batch-loss", my_batch_loss)` in a new cell, to see where descent on your loss leads.

# %%
from course_utils import descend, explore, load_tensorflow, progress, view_map

tf = load_tensorflow()


# %% tags=["exercise"]
def my_batch_loss(W, a, b, y):
    """The distance loss: one number, for any batch, even one with a pair at distance zero.

    W is a tf.Variable (columns, axes of the map), a and b are (pairs, columns), y is (pairs,).
    """
    return ...


check("06-batch-loss", my_batch_loss)  # stuck? hint("06-batch-loss") or solution("06-batch-loss")

# %%
batch_loss = use("06-batch-loss")


def loss_and_slopes(weights, batch):
    a, b, y = batch
    W = tf.Variable(weights)
    with tf.GradientTape() as tape:
        J = batch_loss(W, a, b, y)
    return J.numpy(), tape.gradient(J, W).numpy()


# %% [markdown] tags=["slide"]
# ## Some batches break the gradient
#
# Before we trust the tape with a whole run, we try it on eight batches, with one random matrix.
#
# Look out for `nan`, which means "not a number". It is what a computer gets from $0/0$, and any
# sum that touches it becomes NaN too. What do the bad batches have in common?

# %% tags=["slide"]
rng = np.random.default_rng(SEED)
W_start = rng.normal(size=(4, 2))
for _ in range(8):
    a, b, y = naive_batch(rng)
    J, slopes = loss_and_slopes(W_start, (a, b, y))
    print(f"loss {J:.2f}   first slope {slopes[0, 0]:5.2f}   shortest distance {y.min():.2f}")

# %% tags=["guard"]
tried = [naive_batch(rng) for _ in range(30)]
broken = [np.isnan(loss_and_slopes(W_start, batch)[1]).any() for batch in tried]
assert any(broken) and broken == [batch[2].min() == 0 for batch in tried]

# %% [markdown]
# One such step would wipe out all eight weights, and the loss gives no warning.
#
# If you see no `nan`, either you guarded the root already, or you took it with `tf.sqrt` or
# `tf.norm` and not with `** 0.5`. Those two let these pairs through only because their error is
# exactly zero too. Ask for the slope of a distance alone, and they fail as well:

# %%
for size in [1.0, 0.001, 0.0]:
    gap = tf.Variable(size)
    with tf.GradientTape() as tape:
        distance = tf.sqrt(gap**2)
    print(f"gap {size}: slope {tape.gradient(distance, gap).numpy():.1f}")

# %% [markdown] tags=["slide"]
# **The square root has no derivative at zero.** In lesson 05, the direction of a spring was
#
# $$
# \frac{z_i - z_j}{\hat y_{ij}}
# $$
#
# For two points in one place, that is $0/0$: no direction is "away". A random pair is one flower
# twice with chance $1/150$, so a batch of 64 holds such a pair with chance
#
# $$
# 1 - (149/150)^{64} \approx 0.35
# $$
#
# One cure is to leave out every pair at distance zero.

# %%
poisoned = [naive_batch(rng)[2].min() == 0 for _ in range(2000)]  # [2] is the batch's y
print(f"Batches that hold a distance of zero: {np.mean(poisoned):.0%}")
print("Pairs of different rows at distance zero:", np.sum(y_all == 0))

# %% tags=["guard"]
assert abs(np.mean(poisoned) - (1 - (149 / 150) ** 64)) < 0.04 and np.sum(y_all == 0) == 1

# %% [markdown]
# A third of our batches are poisoned, and there is a rarer trap too: two of the flowers have
# identical measurements. Another common cure is to add a tiny number such as `1e-12` under the
# root. We leave the pairs out.
#
# ### Exercise: keep the usable pairs
#
# Pair number `k` joins rows `i[k]` and `j[k]`. Return `a, b, y` without the pairs that would break
# the gradient, keeping the others in order.


# %% tags=["exercise"]
def my_usable_pairs(X, i, j):
    """a (kept, columns), b (kept, columns) and their distances y (kept,).

    X is (rows, columns). i and j are arrays of row numbers, both of shape (pairs,).
    """
    return ...


# stuck? hint("06-usable-pairs") or solution("06-usable-pairs")
check("06-usable-pairs", my_usable_pairs)

# %%
usable_pairs = use("06-usable-pairs")


def make_batch(rng, size=64):
    return usable_pairs(X, rng.integers(n, size=size), rng.integers(n, size=size))


# %% [markdown]
# ## The matrix sets one species apart, and leaves two touching
#
# Now we can descend. `descend` takes each step on the next batch. When it wants the loss for its
# record it gives no batch, and our objective then uses every pair.

# %%
first, second = np.triu_indices(n, k=1)  # the two row numbers of each pair, in pdist's order
every_pair = usable_pairs(X, first, second)


def matrix_objective(weights, batch=every_pair):
    return loss_and_slopes(weights, batch)


rng = np.random.default_rng(SEED)
batches = [make_batch(rng) for _ in range(1000)]
run = descend(matrix_objective, W_start, learning_rate=0.1, batches=batches, frames=80)
print(f"J falls from {about(run.losses[0])} to {about(run.losses[-1], 3)}")

# %% [markdown]
# Each frame of this run is a matrix, and multiplying by it gives a map. `replace` copies the run
# with those maps as its path. Play it, with an eye on the falling loss. Hover over a flower to see
# its measurements, and the ten flowers most like it.

# %% tags=["slide"]
from dataclasses import replace

centred = X - X.mean(axis=0)  # to hold the picture still
maps = replace(run, path=centred @ run.path)
view_map(
    maps,
    species,
    X=X,
    feature_names=iris.feature_names,
    colour_name="species",
    title="A learned 4 × 2 matrix",
)

# %% [markdown]
# Which species could you pick out without the colours? Setosa stands alone. Versicolor and
# virginica touch. Is that the map's doing? Measure the smallest gap between two species, on the map
# and in all four dimensions. `cdist` gives the distances from one set of rows to another.

# %%
from scipy.spatial.distance import cdist


def smallest_gap(points, one, other):
    return cdist(points[species == one], points[species == other]).min()


for other in ["setosa", "virginica"]:
    on_map = smallest_gap(maps.position, "versicolor", other)
    in_data = smallest_gap(X, "versicolor", other)
    print(f"versicolor to {other}: {about(on_map)} cm on the map, {in_data:.2f} cm in the data")

# %% tags=["guard"]
assert run.losses[-1] < 0.035
for points in (maps.position, X):
    assert smallest_gap(points, "versicolor", "setosa") > 1
    assert smallest_gap(points, "versicolor", "virginica") < 0.3

# %% [markdown]
# The map narrows the second gap, but it was small already. That is a fact about the flowers.
#
# ### Exercise: diagnose a run
#
# A friend uses the mended `make_batch`, but starts from `W = np.zeros((4, 2))`, as we did for
# regression. The first gradient is NaN. Why?
#
# - (a) The learning rate is too large.
# - (b) A flower was paired with itself.
# - (c) The data has missing values.
# - (d) Every flower is mapped to the same point.

# %% tags=["exercise"]
my_answer = ...

check("06-zero-start", my_answer)  # stuck? hint("06-zero-start") or solution("06-zero-start")

# %% tags=["guard"]
assert np.isnan(loss_and_slopes(np.zeros((4, 2)), batches[0])[1]).all()

# %% [markdown] tags=["slide"]
# ## Stress puts every map on one scale
#
# The sum of the squared errors is called **raw stress**. It grows with the number of pairs and
# with the units. **Relative stress** divides both out:
#
# $$
# S = \sqrt{\frac{\sum_{i < j} (\hat y_{ij} - y_{ij})^2}{\sum_{i < j} y_{ij}^2}}
# $$
#
# Read $S = 0.04$ as "a typical error is 4% of a typical distance".

# %% [markdown]
# Say that the true distances are 3, 4 and 5, and a map makes them 3, 4 and 6. The raw stress is 1,
# $J$ is $1/3$, and $S$ is $\sqrt{1/50} = 0.14$. For one data set the three rise and fall together,
# so the same map is best by all of them.
#
# ### Exercise: relative stress


# %% tags=["exercise"]
def my_relative_stress(y_hat, y):
    """One number, from the map's distances and the true ones, both (pairs,). Some may be zero."""
    return ...


check("06-stress", my_relative_stress)  # stuck? hint("06-stress") or solution("06-stress")

# %%
relative_stress = use("06-stress")


def stress(Z):
    return relative_stress(pdist(Z), y_all)


# %% [markdown]
# The matrix's loss was still creeping down when its batches ran out. To be fair to it, we finish
# its descent on all the pairs, with momentum. Then we compare it with PCA.

# %%
from sklearn.decomposition import PCA

W = descend(matrix_objective, run.position, 0.1, steps=150, momentum=0.9).position
Z_pca, Z_matrix = PCA(2).fit_transform(X), centred @ W
print(f"Relative stress: PCA {stress(Z_pca):.3f}, best matrix {about(stress(Z_matrix), 3)}")

# %% [markdown]
# **A place to pause.** Save the notebook. When you come back, click here and run all the cells
# above.

# %% [markdown] tags=["slide"]
# ## Free coordinates do better still
#
# A matrix must treat every flower by the same rule. Drop the matrix, and let descent move all 300
# coordinates, as it moved the four points of lesson 05.
#
# This is **metric multidimensional scaling**, or **MDS**. *Metric* means that it fits the
# distances themselves, and not only their order.

# %% [markdown]
# The gradient is lesson 05's, with $m = n(n-1)/2$ pairs. We move the $\hat y$ under the error, so
# that each pair has one number multiplying its gap:
#
# $$
# \frac{\partial J}{\partial z_i} = \frac{2}{m} \sum_{j \ne i}
# \frac{\hat y_{ij} - y_{ij}}{\hat y_{ij}} \, (z_i - z_j)
# $$
#
# A Python loop over 11,175 pairs at every step would be slow, so we work with whole tables. `Y`
# has $y_{ij}$ in row $i$ and column $j$. Broadcasting makes a table of gaps, in which each entry is
# itself a list of coordinates. Here it is for three points:

# %%
three_points = np.array([[0, 0], [3, 4], [10, 0]])
gaps = three_points[:, None] - three_points[None, :]  # (3, 1, 2) - (1, 3, 2)
print("Shape:", gaps.shape)
print("gaps[1, 2] is point 1 minus point 2:", gaps[1, 2])

# %% [markdown]
# ### Exercise: all the springs at once
#
# Write the gradient with no loop. To multiply each gap by its own number from an $(n, n)$ table,
# give that table a third axis: `table[:, :, None]`. Beware of this lesson's trap: where does it
# hide in these tables? `np.where(test, a, b)`, which takes from `a` where the test is true and from
# `b` elsewhere, may help. You can `watch` this one too.


# %% tags=["exercise"]
def my_gradient(Z, Y):
    """The gradient of the distance loss, in the shape of Z: (n, axes). Y is (n, n).

    Two points in one place on the map do not push or pull each other. Any entry of Y may be 0.
    """
    return ...


check("06-gradient", my_gradient)  # stuck? hint("06-gradient") or solution("06-gradient")

# %% [markdown]
# Each flower is in only a small share of the pairs, so its gradient is small and the learning rate
# must be large. We use $\alpha = (n-1)/4$, for a reason that comes later. `squareform` turns a list
# of distances into the table `Y`.

# %%
from scipy.spatial.distance import squareform

gradient = use("06-gradient")


def mds(y, start, steps=200, momentum=0.0):
    Y, alpha = squareform(y), (len(start) - 1) / 4

    def objective(Z):
        return np.mean((pdist(Z) - y) ** 2), gradient(Z, Y)

    return descend(objective, start, alpha, steps, momentum=momentum, frames=60)


Z_free = mds(y_all, start=Z_pca).position

# %% tags=["drawing", "slide"]
# Drawing: the three maps, each with its relative stress
three = {"PCA": Z_pca, "Best matrix": Z_matrix, "Free coordinates": Z_free}
plots.plot_maps({f"{name}: S = {stress(Z):.3f}": Z for name, Z in three.items()}, species)
plots.show("Three maps of the irises look much alike: setosa apart, the other two touching.")

# %% tags=["guard"]
assert np.allclose([stress(Z) for Z in three.values()], [0.042, 0.037, 0.033], atol=0.0006)
assert round(PCA(2).fit(X).explained_variance_ratio_.sum(), 2) == 0.98

# %% [markdown]
# Each gain in freedom lowers the stress: 0.042, 0.037, 0.033. Allowing for turning and mirroring,
# can you tell the three maps apart? There is little to disagree about: the irises lie close to a
# plane, which holds 98% of their variance.

# %% [markdown] tags=["slide"]
# ## The Shepard diagram shows where the errors are
#
# Stress is one number for thousands of errors. A **Shepard diagram** shows them all. It has one
# dot for each *pair*, with the true distance across and the map's distance up. A perfect map puts
# every dot on the diagonal.


# %% tags=["drawing", "slide"]
# Drawing: a Shepard diagram for each map
def shepard(ax, y_hat, y, title):
    ax.plot(y, y_hat, ".", markersize=2, alpha=0.3)
    ax.axline((0, 0), slope=1, color="black", linewidth=1)
    ax.set(title=title, xlabel="true distance $y$", ylabel=r"map distance $\hat y$", aspect=1)


figure, axes = plt.subplots(1, 3, figsize=(11, 4.2), sharex=True, sharey=True)
for ax, (name, Z) in zip(axes, three.items(), strict=True):
    shepard(ax, pdist(Z), y_all, name)
plots.show("In all three diagrams the dots hug the diagonal, and stray most at short distances.")

# %%
errors = np.abs(pdist(Z_free) - y_all)
print(f"Free map, pairs under 1 cm apart: mean error {errors[y_all < 1].mean():.2f} cm")
print(f"Free map, pairs over 4 cm apart:  mean error {errors[y_all > 4].mean():.2f} cm")

# %% tags=["guard"]
assert errors[y_all < 1].mean() > 2 * errors[y_all > 4].mean()
assert (pdist(Z_pca) <= y_all + 1e-9).all()

# %% [markdown]
# PCA's dots never rise above the diagonal, since a shadow only shrinks. The other two maps err on
# both sides. In all three, the dots stray most at the lower left: **long distances are kept well,
# and short ones far less well**, even in plain centimetres.

# %% [markdown] tags=["slide"]
# ## A random start can leave flowers stranded
#
# From PCA's map, descent reached $S = 0.033$. Did the start matter? We try six random ones.
#
# A high stress might only mean that we stopped too soon. So we nudge each finished map at random,
# and descend again.

# %% tags=["slide"]
rng = np.random.default_rng(SEED)
attempts = []
for number in range(6):
    attempt = mds(y_all, rng.normal(size=(n, 2)), momentum=0.8)
    nudged = attempt.position + rng.normal(0, 0.02, size=(n, 2))
    again = mds(y_all, nudged, momentum=0.8)
    attempts.append(attempt)
    before, after = stress(attempt.position), stress(again.position)
    print(f"Start {number}: S = {about(before, 3)}, and after a nudge {about(after, 3)}")

# %% tags=["guard"]
ends = [stress(attempt.position) for attempt in attempts]
assert max(ends) > stress(Z_pca) and min(ends) > 0.99 * stress(Z_free)
worst = attempts[np.argmax(ends)].position + rng.normal(0, 0.02, size=(n, 2))
assert stress(mds(y_all, worst, momentum=0.8).position) > 0.95 * max(ends)

# %% [markdown]
# More steps do not mend them: these are local minima. None improves on PCA's start by any amount
# that matters, and some are worse than PCA itself.

# %% [markdown] tags=["slide"]
# Choose a start, and play it. The ringed flowers end with over three times the squared error that
# they have in our best map. Without the rings, could you tell a good map from a bad one?


# %% tags=["drawing", "slide"]
# Drawing: the run from the start that you choose, with its badly placed flowers ringed
def own_error(Z):
    return np.sum(squareform(pdist(Z) - y_all) ** 2, axis=1)  # one number for each flower


def show_start(start=0):
    attempt = attempts[start]
    stranded = own_error(attempt.position) > 3 * own_error(Z_free)
    title = f"Start {start}: S = {stress(attempt.position):.3f}. Badly placed flowers are ringed"
    return view_map(attempt, species, marked=stranded, title=title)


explore(show_start, start=(0, len(attempts) - 1))

# %% [markdown] tags=["slide"]
# ## scikit-learn jumps from bowl to bowl
#
# scikit-learn's `MDS` uses an algorithm named **SMACOF**, which has no learning rate.
#
# The loss has an awkward shape, but the bottom of a bowl is easy to find. So SMACOF builds a bowl
# that touches the loss at the current map and is nowhere below it. It jumps to the bottom of that
# bowl, and builds another.

# %% tags=["drawing", "slide"]
# Drawing: two rounds of SMACOF, for one point that slides along a line past two fixed ones
fixed, targets = np.array([[0, 1.0], [0.6, -1]]), np.array([3.0, 2.4])


def loss_and_bowl(places, touching):
    """The bowl replaces each distance, where it meets its target, by its tangent."""
    gaps = np.column_stack([places, np.zeros(len(places))])[:, None] - fixed
    now = [touching, 0] - fixed
    tangent = np.sum(gaps * now, axis=2) / np.linalg.norm(now, axis=1)
    y_hat = np.linalg.norm(gaps, axis=2)
    bowl = y_hat**2 - 2 * targets * tangent + targets**2
    return np.mean((y_hat - targets) ** 2, axis=1), np.mean(bowl, axis=1)


places, here = np.linspace(-3.6, 4.6, 821), 0.62
figure, axes = plt.subplots(1, 2, figsize=(11, 4.4), sharey=True)
for ax, title in zip(axes, ["Round 1", "Round 2"], strict=True):
    loss, bowl = loss_and_bowl(places, here)
    now, bottom = np.abs(places - here).argmin(), bowl.argmin()
    ax.plot(places, loss, label="the loss")
    ax.plot(places, bowl, "--", label="the bowl")
    ax.plot(here, loss[now], "ko", markersize=9, label="where we are")
    ax.plot(places[bottom], bowl[bottom], "kv", markersize=9, label="the bowl's bottom")
    ax.plot([places[bottom]] * 2, [bowl[bottom], loss[bottom]], "k:", linewidth=1.5)
    ax.plot(places[bottom], loss[bottom], "ko", markersize=9, mfc="white", label="where we land")
    ax.set(title=title, xlabel="one coordinate of the map", ylim=(-0.15, 4))
    here = places[bottom]
axes[0].set_ylabel("loss J")
axes[1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
plots.show(
    "A loss with two hollows. A dashed bowl rests on it from above, touching at the current "
    "point. Beneath the bowl's bottom the loss is lower, and the next bowl touches there."
)

# %% tags=["guard"]
assert (bowl >= loss - 1e-9).all() and np.isclose(bowl[now], loss[now])

# %% [markdown] tags=["slide"]
# The bowl's bottom is no higher than where we stood, and the loss beneath it is no higher than the
# bowl. So **the stress can never rise**. Nothing promises the deepest hollow, though.

# %% [markdown]
# Where they touch, the bowl has the same slope as the loss. And every bowl curves equally sharply,
# so the jump is always the same multiple of the gradient. For a centred map, that multiple is
# $(n-1)/4$, which is where our learning rate came from. Let us see.

# %%
from sklearn.manifold import smacof

one_round, _ = smacof(squareform(y_all), init=Z_pca, n_init=1, max_iter=1)
one_step = mds(y_all, Z_pca, steps=1).position
assert np.allclose(one_round, one_step, atol=1e-4), "A round of SMACOF should equal one step."
print("One round of SMACOF is one step of our descent.")

# %% [markdown]
# Now run it to the end. The course's own `MDS` does what we did, from the same start, with momentum
# and a faster gradient.

# %%
from course_utils import MDS

Z_smacof, raw = smacof(squareform(y_all), init=Z_pca, n_init=1, max_iter=200, eps=1e-9)
print(f"scikit-learn reports a stress of {about(raw, 1)}")
results = {"by hand": Z_free, "scikit-learn": Z_smacof, "course_utils": MDS().fit_transform(X)}
for name, Z in results.items():
    print(f"S = {about(stress(Z), 4)}  {name}")

# %% tags=["guard"]
assert np.allclose([stress(Z) for Z in results.values()], stress(Z_free), rtol=0.01)
assert 105 < raw < 115 and np.isclose(np.sqrt(raw / np.sum(y_all**2)), stress(Z_smacof), rtol=0.01)

# %% [markdown]
# Do not be alarmed by a stress of over 100. scikit-learn reports *raw* stress, here and in its
# `MDS`'s `stress_`. Put on our scale, the three agree.
#
# ### Exercise: a new flower
#
# Tomorrow you measure one more iris. Which result can place it on today's map with no more descent?
#
# - (a) The matrix.
# - (b) The free coordinates, as they have the lower stress.
# - (c) Both.
# - (d) Neither.

# %% tags=["exercise"]
my_answer = ...

check("06-new-flower", my_answer)  # stuck? hint("06-new-flower") or solution("06-new-flower")

# %% [markdown] tags=["slide"]
# ## On the digits, MDS runs out of room
#
# The irises were nearly flat. The 1,797 handwritten digits of lesson 04 have 64 pixels each, and
# are not. Play the run from PCA's map to the MDS map, and hover to see the images.

# %% [markdown]
# The course's `MDS` records $S$, so we turn it back into $J$ for the curve. It takes bolder steps
# than SMACOF, and so its loss can rise on the way.

# %% tags=["slide"]
digits = datasets.digits()
fitted = MDS().fit(digits.X)
y_digits = pdist(digits.X)
digits_run = replace(fitted.run_, losses=fitted.run_.losses**2 * np.mean(y_digits**2))
view_map(digits_run, digits.labels, images=digits.images, title="MDS on 1,797 handwritten digits")

# %% [markdown]
# Most digits have a district, but the districts run into each other, and they fill a disc.
# Without the colours, could you count ten groups? Let us measure the crush.

# %%
y_hat_digits = pdist(fitted.embedding_)
S_pca = relative_stress(pdist(PCA(2).fit_transform(digits.X)), y_digits)
print(f"S: PCA {about(S_pca)}, MDS {about(fitted.relative_stress_)}")
print(f"The mean distance between two digits is {y_digits.mean():.0f}")
for name, distances in [("in the data", y_digits), ("on the map", y_hat_digits)]:
    within = 2 * np.sum(distances < 20) / len(digits.X)  # a pair counts for both of its digits
    print(f"Others within 20 of a digit, {name}: {about(within, 0)}")

# %% tags=["guard"]
assert 0.3 < fitted.relative_stress_ < 0.35 < S_pca and 260 < within < 305
assert round(2 * np.sum(y_digits < 20) / len(digits.X)) == 7

# %% tags=["drawing", "slide"]
# Drawing: the Shepard diagram of the digits
some = np.random.default_rng(SEED).choice(len(y_digits), 20_000, replace=False)
figure, ax = plt.subplots(figsize=(6, 5))
shepard(ax, y_hat_digits[some], y_digits[some], "MDS on digits: 20,000 pairs")
plots.show("The dots form a tall cloud. Pairs that are truly 40 apart lie from 0 to 70 apart.")

# %% [markdown]
# MDS beats PCA, but its stress is ten times what it was on the irises. The dots along the bottom
# are pairs that are far apart in the data and side by side on the map. On average a digit has 7
# others within a distance of 20, and the map puts nearly 300 there.

# %% [markdown] tags=["slide"]
# Are there too many points? Is descent stuck? Or is a plane too small?
#
# Take just 150 digits, as many as the irises. Try two starts. Then change only the room, by giving
# the map more axes.

# %% tags=["slide"]
few = digits.X[:150]
y_few = pdist(few)
rng = np.random.default_rng(SEED)
room = {}
for axes_given in [2, 3, 5, 10]:
    starts = [PCA(axes_given).fit_transform(few), rng.normal(size=(150, axes_given))]
    ends = [mds(y_few, start, steps=150, momentum=0.8).position for start in starts]
    room[axes_given] = [relative_stress(pdist(Z), y_few) for Z in ends]
    from_pca, at_random = room[axes_given]
    print(f"{axes_given:>2} axes: S = {about(from_pca)} from PCA, {about(at_random)} from random")

# %% tags=["guard"]
assert min(room[2]) > 0.3 and max(room[10]) < 0.05
assert max(room[3]) < min(room[2]) and max(room[5]) < min(room[3])

# %% [markdown] tags=["slide"]
# Fewer points and another start change little. More room does: with ten axes, the digits fit about
# as well as the irises did in two.
#
# This is **crowding**. In 64 dimensions, many points can all be about equally far from one another.
# In a plane only three can, as the regular tetrahedron showed. No descent can mend that.

# %% [markdown] tags=["slide"]
# ## MDS needs only the distances
#
# Our `mds` was never given the measurements, only the distances. So it can map things that have no
# measurements at all, if we can say how far apart they are.
#
# Here is a last test for your gradient: seven cities, a random start, and nothing but a table of
# rough distances by air.

# %%
cities = ["London", "Paris", "Madrid", "Rome", "Berlin", "Oslo", "Athens"]
kilometres = [
    [0, 340, 1260, 1430, 930, 1150, 2390],
    [340, 0, 1050, 1110, 880, 1340, 2100],
    [1260, 1050, 0, 1360, 1870, 2390, 2370],
    [1430, 1110, 1360, 0, 1180, 2010, 1050],
    [930, 880, 1870, 1180, 0, 840, 1800],
    [1150, 1340, 2390, 2010, 840, 0, 2610],
    [2390, 2100, 2370, 1050, 1800, 2610, 0],
]
y_cities = squareform(np.array(kilometres, float))  # given a table, it makes the list

# %% tags=["finale"]
start = np.random.default_rng(SEED).normal(0, 1000, size=(len(cities), 2))
europe = mds(y_cities, start, steps=150)
print("S =", about(relative_stress(pdist(europe.position), y_cities), 3))

# %% tags=["drawing", "slide"]
# Drawing: the cities finding their places
from course_utils import view_scene, viewer

path = europe.path - europe.position.mean(axis=0)
view_scene(
    europe,
    viewer.points(path, texts=cities),
    extent=(-2000, 2600, -2000, 2000),
    axis_names=("km", "km"),
    title="Seven cities, placed by their distances alone",
)

# %% tags=["guard"]
assert relative_stress(pdist(europe.position), y_cities) < 0.005
assert MDS(metric="precomputed").fit(kilometres).relative_stress_ < 0.005

# %% [markdown]
# Is this Europe? You may have to turn it, or mirror it: the table does not say where north is. For
# a table of your own, `MDS(metric="precomputed").fit(kilometres)` does the same job.

# %% [markdown] tags=["slide"]
# ## What to remember
#
# - A matrix can place new rows. Free coordinates (MDS) fit better, and need only distances.
# - A distance of zero has no gradient. Guard against it.
# - Compare maps by relative stress, and see their errors in a Shepard diagram.
# - Start from PCA, or try several starts.
# - For their length, MDS keeps long distances best. It crowds data that is far from flat.

# %%
progress()

# %% [markdown]
# Lesson 07 changes the loss: it gives up the long distances, to keep each digit beside those most
# like it.
#
# ## Further reading
#
# - scikit-learn's [reference for
#   `MDS`](https://scikit-learn.org/stable/modules/generated/sklearn.manifold.MDS.html), which also
#   offers non-metric MDS, for when only the order of the distances can be trusted.
# - Christopher Olah, [Visualizing MNIST: An Exploration of Dimensionality
#   Reduction](https://colah.github.io/posts/2014-10-Visualizing-MNIST/), goes from MDS to t-SNE on
#   larger images of digits.
