# %% [markdown] tags=["slide"]
# # 07. t-SNE: a map that keeps neighbours
#
# About 90 minutes, with two places to pause. You will:
#
# - turn distances into a table of who is whose neighbour;
# - write t-SNE as five small functions, and watch them sort handwritten digits;
# - test its two tricks by taking each away;
# - use the map to find oddly written digits.

# %% [markdown]
# **From earlier lessons.** A map gives each row $x_i$ of the data a point $z_i$, and
# $\|x_i - x_j\|$ is the distance between two rows. PCA's map is a flat shadow (04). MDS tries to
# keep every distance (06). `descend` takes a loss and its gradient and walks downhill (01), and
# momentum carries part of each move into the next (02). $\log$ undoes $\exp$, and
# turns division into subtraction (03).
#
# ## PCA's map piles the digits on top of each other
#
# Here again are scikit-learn's handwritten digits, 8 by 8 pixels each. (They are not MNIST, whose
# larger images come in lesson 10.)

# %%
import matplotlib.pyplot as plt
import numpy as np

from course_utils import about, check, datasets, hint, plots, solution, use, watch  # noqa: F401

SEED = 0
digits = datasets.digits()
X, labels, images = digits.X, digits.labels, digits.images
print(f"{len(X)} digits, {X.shape[1]} pixels each")
plots.plot_images(images[:10], titles=labels[:10])
plots.show("Ten handwritten digits, 0 to 9, each of 8 by 8 grey pixels.")

# %% tags=["slide"]
from sklearn.decomposition import PCA

Z_pca = PCA(n_components=2).fit_transform(X)
plots.plot_map(Z_pca, labels, title="1,797 handwritten digits, mapped by PCA")
plots.show("PCA's map of the digits is one cloud, in which the ten classes overlap.")

# %% [markdown] tags=["slide"]
# ## The plan: two tables and a loss
#
# Two dimensions cannot hold every distance, so we must choose which to keep. A row's **neighbours**
# are the rows nearest to it. **What if we keep neighbours together, and let the long distances
# go?**
#
# That is t-SNE: t-distributed stochastic neighbour embedding. A table $P$ says who is whose
# neighbour in the data. A table $Q$ says the same of the map. We move the points until they match.

# %% tags=["drawing", "slide"]
# Drawing: a sketch of the whole method, on six digits
six = [0, 10, 1, 11, 2, 12]
sketch = np.array([[0, 2.4], [0.6, 2.7], [2.7, 2.6], [0.2, 0.2], [2.3, 0.1], [2.8, 0.5]])
P_sketch = np.where(labels[six][:, None] == labels[six], 1, 0.08)
Q_sketch = np.exp(0.6 - np.linalg.norm(sketch[:, None] - sketch, axis=2))

figure, ax = plt.subplots(figsize=(11, 5.6))
ax.set(xlim=(0, 22), ylim=(-1.2, 10), aspect=1)
ax.axis("off")
for place, row in enumerate(six):
    left, bottom = 0.4 + 1.4 * (place // 2), 6 + 1.4 * (place % 2)
    ax.imshow(images[row], cmap="gray_r", extent=(left, left + 1.3, bottom, bottom + 1.3))
    x, y = sketch[place] + [1, 1]
    ax.text(x, y, labels[row], ha="center", va="center", weight="bold", size=16)
ax.add_patch(plt.Rectangle((0.4, 0.6), 4.1, 3.6, fill=False, color="0.5"))
for table, bottom, colours in [(P_sketch, 5.6, "Blues"), (Q_sketch, 0.6, "Oranges")]:
    cells = ax.inset_axes((9.4, bottom, 3.6, 3.6), transform=ax.transData)
    cells.imshow(table * (1 - np.eye(6)), cmap=colours, vmin=0, vmax=1)
    cells.set_xticks(range(6), labels[six], size=11)
    cells.set_yticks(range(6), labels[six], size=11)
    cells.tick_params(length=0)
words = {
    (2.4, 9.6): "The data: fixed",
    (2.4, 4.6): "The map: free to move",
    (11.2, 9.6): "P: neighbours in the data",
    (11.2, 4.6): "Q: neighbours on the map",
    (6.8, 7.9): "once",
    (6.8, 2.9): "at every step",
    (11.2, -1.1): "The gradient moves the points: here, the two 1s must meet",
}
for (x, y), text in words.items():
    ax.text(x, y, text, ha="center", va="center", size=14)
box = {"boxstyle": "round,pad=0.6", "facecolor": "0.95"}
ax.text(19, 4.9, "The loss J:\nhow badly does\nQ match P?", ha="center", va="center", bbox=box)
for tail, tip in [
    ((5, 7.4), (8.6, 7.4)),
    ((5, 2.4), (8.6, 2.4)),
    ((13.4, 7.4), (16.9, 5.6)),
    ((13.4, 2.4), (16.9, 4.2)),
]:
    ax.annotate("", tip, tail, arrowprops={"arrowstyle": "-|>", "lw": 2, "color": "0.3"})
red = plots.COLOURS[2]
ax.plot([19, 19, 2.4], [3.6, -0.55, -0.55], color=red, linewidth=2)
ax.annotate("", (2.4, 0.6), (2.4, -0.62), arrowprops={"arrowstyle": "-|>", "lw": 2, "color": red})
plots.show(
    "The data gives table P, once. The map gives table Q, at every step. Both feed the loss, and "
    "an arrow leads from the loss back to the map. The two 1s are a dark pair in P but not in Q."
)

# %% [markdown]
# In this sketch, a dark square marks a pair of neighbours. Find the pair on which the tables
# disagree, and then find it on the map.
#
# You will write every arrow: two functions to make $P$, one for $Q$, one for the loss and one for
# the gradient. We use 400 digits, so that plain NumPy is quick. The labels only colour the
# pictures: the method never sees them. SciPy's `cdist` makes a table of distances.

# %%
from ipywidgets import SelectionSlider
from scipy.spatial.distance import cdist

from course_utils import descend, explore, progress, view_map


def squared_distances(points):
    return cdist(points, points, "sqeuclidean")


n = 400
X_few, labels_few = X[:n], labels[:n]
D2 = squared_distances(X_few)  # D2[i, j] is the squared distance from row i to row j

# %% [markdown] tags=["slide"]
# ## Each digit shares its attention among its neighbours
#
# Row $i$ gives every other row a weight from a **Gaussian**, a bell curve of width $\sigma_i$
# (sigma). Dividing by the total turns the weights into shares:
#
# $$
# p_{j|i} = \frac{\exp\big(-\|x_i - x_j\|^2 / (2\sigma_i^2)\big)}
# {\sum_{k \ne i} \exp\big(-\|x_i - x_k\|^2 / (2\sigma_i^2)\big)},
# \qquad p_{i|i} = 0
# $$
#
# Read $p_{j|i}$ as the chance that $i$ picks $j$ as its neighbour.

# %% [markdown] tags=["slide"]
# Suppose that a row has three others, at distances 1, 2 and 3.
#
# | Width | Weights | Total | Shares |
# |---|---|---|---|
# | $\sigma = 1$ | 0.607, 0.135, 0.011 | 0.753 | 0.81, 0.18, 0.01 |
# | $\sigma = 2$ | 0.882, 0.607, 0.325 | 1.814 | 0.49, 0.33, 0.18 |
#
# A narrow bell gives nearly everything to the nearest. A wide one spreads it about.

# %% [markdown]
# "Stochastic" means by chance, and the shares are called *conditional* because they depend on who
# is picking. A row may not pick itself: at distance zero it would take the largest share.
#
# ### Exercise: the shares
#
# Return the table with $p_{j|i}$ in row $i$, column $j$. `np.fill_diagonal(table, 0)` clears the
# entries where $i = j$. It changes the table itself, and returns nothing.


# %% tags=["exercise"]
def my_conditional(D2, sigma):
    """Shares, shape (n, n), from squared distances (n, n) and one width for each row (n,).

    Two different rows may be at distance zero.
    """
    return ...


check("07-conditional", my_conditional)  # stuck? hint("07-conditional") or solution(...)

# %%
conditional = use("07-conditional")

# %% [markdown] tags=["slide"]
# ## Perplexity counts a row's neighbours
#
# With shares of 0.7, 0.1, 0.1 and 0.1, how many neighbours has a row? More than one, but hardly
# four.
#
# Call $-\log p$ the *surprise* of a pick: zero for a certainty, large for a rare one. The
# **entropy** $H$ is the average surprise, and the **perplexity** turns it into a count:
#
# $$
# H_i = -\sum_j p_{j|i} \log p_{j|i}, \qquad \text{perplexity}_i = \exp(H_i)
# $$

# %% [markdown] tags=["slide"]
# Multiply each share by its surprise, and add up.
#
# | Shares | Entropy $H$ | Perplexity |
# |---|---|---|
# | 1, 0, 0, 0 | 1 × 0 = 0 | 1 |
# | 0.5, 0.5, 0, 0 | 2 × 0.5 × 0.69 = 0.69 | 2 |
# | 0.25, 0.25, 0.25, 0.25 | 4 × 0.25 × 1.39 = 1.39 | 4 |
# | 0.7, 0.1, 0.1, 0.1 | 0.7 × 0.36 + 3 × 0.1 × 2.30 = 0.94 | 2.6 |
#
# Equal shares among $k$ rows give exactly $k$. Our uneven row has "2.6 neighbours".

# %% [markdown]
# ### Exercise: count the neighbours
#
# A share of zero should add nothing, but $\log 0$ has no value. `np.maximum(p, 1e-12)` raises each
# zero to a tiny number, whose logarithm is safe.


# %% tags=["exercise"]
def my_perplexity_of(p):
    """The perplexity of each row, shape (n,). p is (n, n), and each of its rows sums to 1."""
    return ...


check("07-perplexity", my_perplexity_of)  # stuck? hint("07-perplexity") or solution(...)

# %%
perplexity_of = use("07-perplexity")

# %% tags=["guard"]
line = squared_distances(np.arange(4.0)[:, None])
for width, shares in [(1.0, [0.81, 0.18, 0.01]), (2.0, [0.49, 0.33, 0.18])]:
    assert np.allclose(conditional(line, np.full(4, width))[0, 1:], shares, atol=0.005)
worked = np.array([[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0.25] * 4, [0.7, 0.1, 0.1, 0.1]])
assert np.allclose(perplexity_of(worked), [1, 2, 4, 2.6], atol=0.05)

# %% [markdown] tags=["slide"]
# ## Each row gets a width of its own
#
# We choose one perplexity, say 30, and find for each row the width that gives it.
#
# A wider bell always gives a higher perplexity, so we can use **bisection**. Start with one width
# that is too small and one that is too large. Try the middle, keep the half that holds the answer,
# and repeat.

# %% [markdown]
# All the rows search at once. `np.where(test, a, b)` takes from `a` where the test is true, and
# from `b` elsewhere.


# %% tags=["slide-code"]
def find_widths(D2, perplexity):
    low, high = np.zeros(len(D2)), np.sqrt(D2.max(axis=1))
    for _ in range(20):
        sigma = (low + high) / 2
        too_wide = perplexity_of(conditional(D2, sigma)) > perplexity
        high = np.where(too_wide, sigma, high)
        low = np.where(too_wide, low, sigma)
    return sigma


# %% [markdown]
# Is it worth the trouble? Compare it with giving every row the same, middling width.

# %%
sigma = find_widths(D2, perplexity=30)
one_width = np.full(n, np.median(sigma))  # n copies of the middle value
print(f"The widths run from {sigma.min():.1f} to {sigma.max():.1f}")
for name, widths in [("its own width", sigma), ("one width for all", one_width)]:
    counts = perplexity_of(conditional(D2, widths))
    print(f"With {name}, a row has from {counts.min():.0f} to {counts.max():.0f} neighbours")

# %% tags=["guard"]
assert np.allclose(perplexity_of(conditional(D2, sigma)), 30, atol=0.01)
assert counts.min() < 15 and counts.max() > 100

# %% [markdown] tags=["slide"]
# No single width suits every row. Here is the view from the first digit, a 0. Each marker is
# another digit. Raise the perplexity: when do digits other than 0 start to get a share?


# %% tags=["drawing", "slide"]
# Drawing: the first digit's shares, at the perplexity that you choose
def show_shares(perplexity=30):
    widths = find_widths(D2, perplexity)
    distances, shares = np.sqrt(D2[0, 1:]), conditional(D2, widths)[0, 1:]
    zero = labels_few[1:] == 0
    figure, ax = plt.subplots()
    ax.plot(distances[zero], shares[zero], "o", label=f"other zeros: {shares[zero].sum():.0%}")
    ax.plot(distances[~zero], shares[~zero], "x", label=f"the rest: {shares[~zero].sum():.0%}")
    ax.set(xlabel="distance from the first digit, a 0", ylabel="share $p_{j|0}$", xlim=(0, None))
    ax.set_title(f"Perplexity {perplexity} needs σ = {widths[0]:.1f}")
    ax.legend(title="total share")
    plots.show("Shares fall with distance. The other zeros are nearest, and get the largest.")


explore(show_shares, perplexity=SelectionSlider(options=[5, 10, 30, 50, 100, 200], value=30))

# %% [markdown] tags=["slide"]
# ## One table, P, holds the neighbourhoods
#
# A map has one distance for each pair, but $p_{j|i}$ and $p_{i|j}$ differ. So we average them, and
# divide by $n$ so that the whole table sums to 1:
#
# $$
# p_{ij} = \frac{p_{j|i} + p_{i|j}}{2n}
# $$
#
# These are the **joint** shares: one for each pair. $P$ is all that t-SNE keeps of the data.


# %%
def joint(X, perplexity):
    D2 = squared_distances(X)
    p = conditional(D2, find_widths(D2, perplexity))
    return (p + p.T) / (2 * len(X))


P = joint(X_few, perplexity=30)
same_digit = labels_few[:, None] == labels_few  # (n, n): True where two rows have one label
print(f"Pairs of the same digit are {same_digit.mean():.0%} of the table")
print(f"They hold {P[same_digit].sum():.0%} of P")

# %% tags=["guard"]
assert np.isclose(P.sum(), 1) and np.allclose(P, P.T) and P[same_digit].sum() > 0.8

# %% tags=["drawing", "slide"]
# Drawing: the table P, with its rows and columns sorted by digit
order = np.argsort(labels_few, kind="stable")
middles = [np.flatnonzero(labels_few[order] == digit).mean() for digit in range(10)]
plt.figure(figsize=(6.5, 5))
plt.imshow(P[order][:, order], cmap="Blues", vmax=1e-4)
plt.xticks(middles, range(10))
plt.yticks(middles, range(10))
plt.gca().set(xlabel="row j, sorted by digit", ylabel="row i, sorted by digit")
plt.title("P for 400 digits")
plt.colorbar(label="$p_{ij}$", extend="max")
plots.show("P has ten dark blocks along its diagonal, one for each digit, and is pale elsewhere.")

# %% [markdown]
# The ten groups are already there, as dark blocks. Which digits also share a little with each
# other?

# %% [markdown] tags=["slide"]
# ## A plane is short of room
#
# Make 13 images, each with a different single dark pixel. Every pair is equally far apart: call
# that distance 1. Now put one of them in the middle of a page, and place the other twelve.
#
# They cannot all be near the middle and also clear of each other. This is **crowding**, which
# crushed the digits in lesson 06.

# %% tags=["drawing", "slide"]
# Drawing: equally distant points, as discs that should just touch
roomy = 0.5 / np.sin(np.pi / 12)  # the radius at which twelve discs in a ring just touch
rings = {
    "Two others:\nevery distance is right": (np.array([0, np.pi / 3]), 1),
    "Twelve, kept near the middle:\nthey crush each other": (np.arange(12) * np.pi / 6, 1),
    "Twelve, allowed further out:\nthere is room": (np.arange(12) * np.pi / 6, roomy),
}
figure, axes = plt.subplots(1, 3, figsize=(11, 4.2))
for ax, (title, (angles, radius)) in zip(axes, rings.items(), strict=True):
    ring = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    for z in ring:
        ax.add_patch(plt.Circle(z, 0.5, facecolor=plots.COLOURS[0], edgecolor="k", alpha=0.35))
        ax.plot([0, z[0]], [0, z[1]], color="0.5", linewidth=1)
    ax.add_patch(plt.Circle((0, 0), 0.5, facecolor=plots.COLOURS[1], edgecolor="k", alpha=0.8))
    ax.plot(*ring.T, "ko", [0], [0], "ks", markersize=5)
    gap = np.linalg.norm(ring[0] - ring[1])
    ax.text(0, -2.9, f"{radius:.1f} from the middle, {gap:.1f} from the next", ha="center", size=12)
    ax.set(title=title, xlim=(-2.6, 2.6), ylim=(-3, 2.6), aspect=1)
    ax.axis("off")
plots.show(
    "Three discs can all touch. Twelve discs that touch a middle one overlap each other heavily. "
    "Moved out to nearly twice the distance, they fit in a ring."
)

# %% [markdown]
# Each disc is 1 wide, so discs that overlap are too close. The right-hand picture is the way out:
# let moderately near rows sit further off than they really are. We need a $Q$ that does not mind.

# %% [markdown] tags=["slide"]
# ## The map uses a curve with a heavy tail
#
# On the map, a pair's weight comes from **Student's t** curve, the t in t-SNE:
#
# $$
# t_{ij} = \frac{1}{1 + \|z_i - z_j\|^2}, \quad t_{ii} = 0, \qquad
# q_{ij} = \frac{t_{ij}}{T}, \quad T = \sum_{k, l} t_{kl}
# $$
#
# It has a **heavy tail**: it falls slowly, so a weak neighbour can sit far away. $Q$ is joint, like
# $P$: we divide by one total for the whole table.

# %% tags=["drawing", "slide"]
# Drawing: how far away each curve puts a pair of a given weight
distance = np.linspace(0, 6, 300)
figure, ax = plt.subplots(figsize=(8, 4.2))
ax.plot(distance, np.exp(-(distance**2)), "--", label="Gaussian")
ax.plot(distance, 1 / (1 + distance**2), label="Student's t")
for weight, name, above in [(0.8, "A close neighbour", 0), (0.05, "A weak one", 0.09)]:
    near, far = np.sqrt(-np.log(weight)), np.sqrt(1 / weight - 1)
    ax.plot([near, far], [weight, weight], "ko:", linewidth=1.5)
    left = 3.1 if above else 0.7
    ax.text(left, weight + above, f"{name}: at {near:.2f} or {far:.2f}", va="center")
ax.set(xlabel="distance on the map", ylabel="weight", title="The same weight, further away")
ax.legend(loc="center right")
plots.show("Both curves reach weight 0.8 at distance 0.5, but weight 0.05 at 1.7 and at 4.4.")

# %% [markdown]
# "Student" was a statistician's pen name.
#
# The curves agree about where a close neighbour belongs. A weak one goes two and a half times as
# far out. We shall test whether that helps, once the method runs.
#
# ### Exercise: shares on the map
#
# Return both tables, because the gradient will need $t$ as well as $Q$.


# %% tags=["exercise"]
def my_map_shares(D2):
    """t and Q, each of shape (n, n), from the squared distances on the map, shape (n, n).

    Two different points may be at distance zero.
    """
    return ...


check("07-map-shares", my_map_shares)  # stuck? hint("07-map-shares") or solution(...)

# %%
map_shares = use("07-map-shares")

# %% [markdown]
# **A place to pause.** You have both tables. Save the notebook. When you come back, click here and
# run all the cells above.

# %% [markdown] tags=["slide"]
# ## The loss punishes parted neighbours
#
# The **Kullback-Leibler (KL) divergence** measures how badly $Q$ matches $P$:
#
# $$
# J = \sum_{i, j} p_{ij} \log \frac{p_{ij}}{q_{ij}}
# $$
#
# The logarithm says how far a pair's share on the map falls short. The $p$ in front says how much
# we care. When both tables sum to 1, $J$ is zero if they are equal, and otherwise above zero.

# %% [markdown] tags=["slide"]
# Take three pairs, with shares $p$ of 0.78, 0.21 and 0.01. Two maps each misplace 0.2.
#
# | The map | Shares $q$ | Each $p \log(p/q)$ | $J$ |
# |---|---|---|---|
# | is perfect | 0.78, 0.21, 0.01 | 0, 0, 0 | 0 |
# | parts two neighbours | 0.98, **0.01**, 0.01 | −0.18, **0.64**, 0 | 0.46 |
# | joins two strangers | 0.58, 0.21, **0.21** | 0.23, 0, **−0.03** | 0.20 |
#
# Parted neighbours cost a lot. Joined strangers cost only the share that they take from others.

# %% [markdown]
# Check the 0.64: it is $0.21 \times \log(0.21 / 0.01)$. A single term may be negative, but only by
# taking share from another pair, which loses more.
#
# Here "divergence" just means mismatch. It has nothing to do with a run that diverges.
#
# ### Exercise: the loss
#
# Leave out the pairs where $p_{ij} = 0$.


# %% tags=["exercise"]
def my_kl_divergence(P, Q):
    """One number, from two tables of shape (n, n) that each sum to 1. Any entry of P may be 0."""
    return ...


check("07-kl", my_kl_divergence)  # stuck? hint("07-kl") or solution("07-kl")

# %%
kl_divergence = use("07-kl")

# %% tags=["guard"]
from scipy.spatial.distance import squareform

for shares, cost in [([0.98, 0.01, 0.01], 0.46), ([0.58, 0.21, 0.21], 0.20)]:
    found = kl_divergence(squareform([0.78, 0.21, 0.01]) / 2, squareform(shares) / 2)
    assert abs(found - cost) < 0.005

# %% [markdown] tags=["slide"]
# ## The gradient is a pull and a push
#
# First split the loss. As $q = t / T$, we have $\log(p/q) = \log p - \log t + \log T$. The $p$s
# sum to 1, so
#
# $$
# J = \underbrace{\sum p_{ij} \log p_{ij}}_{\text{fixed}} \;
# \underbrace{- \sum p_{ij} \log t_{ij}}_{\text{pull}} \; + \underbrace{\log T}_{\text{push}}
# $$
#
# The map cannot change the first part. The second falls when neighbours come closer. The third
# falls when any two points move apart.

# %% [markdown] tags=["slide"]
# Now follow one pair. Moving $z_i$ changes its squared distance $s$. That changes its weight $t$,
# and that changes $J$:
#
# $$
# z_i \;\longrightarrow\; s = \|z_i - z_j\|^2 \;\longrightarrow\; t = \frac{1}{1 + s}
# \;\longrightarrow\; J
# $$
#
# The chain rule says: find the slope of each link, and multiply.

# %% [markdown] tags=["slide"]
# **From $t$ to $J$.** This pair's $t$ is in the loss in two places. The slope of $\log u$ is $1/u$,
# so the pull's term, $-p \log t$, has slope $-p/t$. And $T$ is the sum of all the weights, so it
# grows just as fast as $t$ does, and $\log T$ has slope $1/T$.
#
# **From $s$ to $t$.** The slope of $1/u$ is $-1/u^2$. With $u = 1 + s$, that is $-t^2$. It is
# negative because a pair that moves apart loses weight.
#
# **From $z_i$ to $s$.** Along each axis, $s$ holds the square of the gap, whose slope is twice the
# gap. For both axes together, that is $2(z_i - z_j)$.

# %% [markdown] tags=["slide"]
# Multiply the three slopes, and remember that $t / T$ is $q$:
#
# $$
# \underbrace{\left(-\frac{p}{t} + \frac{1}{T}\right)}_{t \text{ to } J} \;
# \underbrace{(-t^2)}_{s \text{ to } t} \; \underbrace{2 (z_i - z_j)}_{z_i \text{ to } s}
# = 2\,(p - q)\, t \,(z_i - z_j)
# $$
#
# Each pair is in the table twice, as $ij$ and as $ji$, which makes the 2 a 4. Add up all the
# partners of point $i$:
#
# $$
# \frac{\partial J}{\partial z_i} = 4 \sum_j (p_{ij} - q_{ij})\, t_{ij}\, (z_i - z_j)
# $$

# %% [markdown]
# These are lesson 05's springs again. Each pair acts along the line $z_i - z_j$, and descent moves
# against the gradient. Where $p$ is above $q$, the map has the pair too far apart, and the spring
# **pulls**. Where $q$ is above $p$, it **pushes**. The factor $t$ weakens both at long range.

# %% [markdown] tags=["slide"]
# Try it on a line, with A at 0, B at 1 and C at 3. The weights are 0.5 (AB), 0.1 (AC) and 0.2 (BC).
# Each counts twice, so $T = 1.6$. Suppose that A's true neighbour is C. The gap is A's place minus
# the other's.
#
# | Pair | $p$ | $q$ | $t$ | Gap | $4\,(p - q)\,t \times$ gap |
# |---|---|---|---|---|---|
# | A and B | 0.05 | 0.3125 | 0.5 | −1 | +0.525, a push |
# | A and C | 0.40 | 0.0625 | 0.1 | −3 | −0.405, a pull |
#
# A's slope is +0.12, so it steps left, away from its neighbour. The stranger's push wins.

# %% [markdown]
# Three points soon sort themselves out. With hundreds, strangers can stay in the way for good, and
# we shall need a trick to get past them.
#
# ### Exercise: the gradient
#
# As in lesson 06, `Z[:, None] - Z[None, :]` holds every $z_i - z_j$. The check compares your
# formula with the slopes found by nudging each coordinate. Right or wrong, you can then run
# `watch("07-gradient", my_gradient)` in a new cell, to see where it takes twelve points. `watch`
# works for `"07-kl"` too.


# %% tags=["exercise"]
def my_gradient(Z, P, Q, t):
    """The gradient, shape (n, 2), for a map Z (n, 2) and symmetric tables P, Q and t (n, n).

    Use the tables as they are given: P or Q may have been scaled up, or be all zeros.
    """
    return ...


check("07-gradient", my_gradient)  # stuck? hint("07-gradient") or solution("07-gradient")

# %%
gradient = use("07-gradient")

Z_three = np.array([[0.0, 0], [1, 0], [3, 0]])  # A, B and C
P_three = np.array([[0, 0.05, 0.4], [0.05, 0, 0.05], [0.4, 0.05, 0]])
t, Q = map_shares(squared_distances(Z_three))
print(f"A's slope: {gradient(Z_three, P_three, Q, t)[0, 0]:.2f}")

# %% tags=["guard"]
assert np.isclose(gradient(Z_three, P_three, Q, t)[0, 0], 0.12)
assert np.isclose(gradient(Z_three, 4 * P_three, Q, t)[0, 0], -1.62)

# %% [markdown]
# ### Only the pull knows the data
#
# A table of zeros for $Q$ leaves only the pull, and one for $P$ leaves only the push.


# %%
def pull_and_push(Z, P):
    t, Q = map_shares(squared_distances(Z))
    zeros = np.zeros(P.shape)
    return -gradient(Z, P, zeros, t), -gradient(Z, zeros, Q, t)


# %% [markdown] tags=["slide"]
# We lay out twelve digits by hand: three groups of three, and three strays. Each stray is exactly
# halfway between its own kind and another, so the map gives no clue to where it belongs.

# %% tags=["drawing", "slide"]
# Drawing: the pull and the push on twelve digits
twelve = np.concatenate([np.flatnonzero(labels == digit)[:4] for digit in (0, 3, 4)])
angles = np.radians([90, 210, 330])
corners = np.column_stack([np.cos(angles), np.sin(angles)])
homes = 2 * corners
halfway = (homes + np.roll(homes, 1, axis=0)) / 2
Z_twelve = np.vstack([[*(homes[k] + 0.55 * corners), halfway[k]] for k in range(3)])
P_twelve, strays = joint(X[twelve], perplexity=3), [3, 7, 11]
pull, push = pull_and_push(Z_twelve, P_twelve)

figure, axes = plt.subplots(1, 2, figsize=(11, 5.2))
for pair in np.argwhere(np.triu(P_twelve) > 0.01):
    axes[0].plot(*Z_twelve[pair].T, color="0.8", linewidth=1, zorder=0)
titles = ["The pull: each stray heads for its own kind", "The push: the same for every kind"]
for ax, force, title in zip(axes, [pull, push], titles, strict=True):
    ax.quiver(*Z_twelve.T, *force.T, angles="xy", scale_units="xy", scale=0.2, width=0.007)
    for place, (z, digit) in enumerate(zip(Z_twelve, labels[twelve], strict=True)):
        disc = {"boxstyle": "circle,pad=0.15", "fc": "white", "lw": 2.5}
        disc["ec"] = plots.COLOURS[digit]
        ax.text(*z, digit, ha="center", va="center", size=17 if place in strays else 11, bbox=disc)
    ax.set(title=title, xlabel="z₁", ylabel="z₂", xlim=(-3.2, 3.2), ylim=(-2.2, 3.5), aspect=1)
plots.show(
    "Zeros, threes and fours sit at the corners of a triangle, with a stray halfway along each "
    "side. The pull on each stray points to its own kind. The push only spreads each group."
)


# %% tags=["guard"]
def cosines(a, b):
    return np.sum(a * b, axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)


assert cosines(pull[strays], homes - halfway).min() > 0.9
assert np.abs(cosines(push[strays], homes - halfway)).max() < 0.01
assert np.abs(push[strays]).max() < np.abs(pull[strays]).max() / 3

# %% [markdown]
# The faint lines join the pairs with a large share of $P$. They lead each stray home. The push
# never sees $P$. It spreads each group out, and on the strays it all but cancels.

# %% [markdown] tags=["slide"]
# ## Your five functions sort the digits
#
# From a random start, neighbours can get stuck with strangers between them. **Early exaggeration**
# multiplies $P$ by 4 for the first 75 steps, so that the pull wins and they can get past.
#
# In our example on a line, it turns A's slope from +0.12 to −1.62. Now A heads for C.

# %% [markdown]
# With your five functions, `find_widths` and `joint`, this completes t-SNE in about thirty lines.
# Adding two runs joins them end to end. We record the true loss throughout.


# %% tags=["slide-code"]
def tsne(P, start, exaggeration=4):
    def objective(Z, boost=1):
        t, Q = map_shares(squared_distances(Z))
        return kl_divergence(P, Q), gradient(Z, boost * P, Q, t)

    def early(Z):
        return objective(Z, boost=exaggeration)

    # The early gradient is not the loss's own, so the loss may rise for a while.
    first = descend(early, start, 25, steps=75, momentum=0.8, frames=25, may_rise=True)
    second = descend(objective, first.position, 100, steps=225, momentum=0.8, frames=35)
    return first + second


# %% [markdown]
# Learning rates of 25 and 100 look huge, but the shares are tiny, and so is the gradient. We start
# from a tiny random cloud. Press play, and watch for step 75, when the exaggeration ends.


# %% tags=["slide"]
def random_start(n, seed):
    return np.random.default_rng(seed).normal(0, 0.0001, size=(n, 2))


run = tsne(P, random_start(n, SEED))
view_map(run, labels_few, X=X_few, images=images[:n], title="400 digits, from a random start")

# %% [markdown]
# The groups gather first. Then the pull relaxes and they open out. Nobody told the method that
# there are ten kinds of digit, or that there are kinds at all.
#
# ### Exercise: diagnose a run
#
# A friend's t-SNE has one mistake in it. On the same digits, from the same start, its loss begins
# at −3.5, where yours begins at 2.5, and the points fly apart. What is the mistake?
#
# - (a) The learning rate is too large.
# - (b) The gradient has the wrong sign.
# - (c) $Q$ is divided by each row's sum, not by one total.
# - (d) The perplexity is too low.

# %% tags=["exercise"]
my_answer = ...

check("07-faulty-run", my_answer)  # stuck? hint("07-faulty-run") or solution("07-faulty-run")

# %% tags=["guard"]
assert np.allclose([run.losses[0], run.losses[0] - np.log(n)], [2.5, -3.5], atol=0.05)
assert run.losses[-1] < 0.4

# %% [markdown]
# **A place to pause.** You have built t-SNE. What remains is to test it and to use it. Save the
# notebook. When you come back, click here and run all the cells above.

# %% [markdown] tags=["slide"]
# ## The heavy tail helps when room is short
#
# We said that the heavy tail relieves crowding. To test that, we run a **control**: the same
# experiment with one thing changed. Put a Gaussian on the map, $t = \exp(-s)$.
#
# If crowding is the trouble, the Gaussian should do badly on 64 pixels, but well on data that
# already fits in a plane.

# %% [markdown]
# ### Exercise: derive the Gaussian map's gradient
#
# The loss is the same, and $q$ is still $t / T$. Go back to the three links of the chain. Which of
# their slopes change when $t = \exp(-s)$? Multiply them again on paper, simplify, and write the
# result. You can `watch` this one too.


# %% tags=["exercise"]
def my_gaussian_gradient(Z, P, Q):
    """The gradient, shape (n, 2), for a map Z (n, 2) whose Q (n, n) comes from a Gaussian."""
    return ...


check("07-gaussian", my_gaussian_gradient)  # stuck? hint("07-gaussian") or solution("07-gaussian")

# %% [markdown]
# Both curves get the same learning rate and number of steps, and neither gets exaggeration.

# %%
gaussian_gradient = use("07-gaussian")


def map_with(curve, P, start):
    def gaussian(Z):
        t = np.exp(-squared_distances(Z))
        np.fill_diagonal(t, 0)
        Q = t / t.sum()
        return kl_divergence(P, Q), gaussian_gradient(Z, P, Q)

    def heavy_tail(Z):
        t, Q = map_shares(squared_distances(Z))
        return kl_divergence(P, Q), gradient(Z, P, Q, t)

    objective = gaussian if curve == "Gaussian" else heavy_tail
    return descend(objective, start, 40, steps=300, momentum=0.8, frames=2, may_rise=True)


# %% [markdown] tags=["slide"]
# For data that fits in a plane, we take the digits' PCA shadow. Its classes overlap, so a faithful
# map of it will overlap them too. All four runs start from a tiny copy of that shadow.
#
# Beside each final loss we give the **trustworthiness**. It is 1 when each point's ten nearest on
# the map are also its nearest in the data. It falls as strangers intrude, to 0.5 for a random map.

# %%
from sklearn.manifold import trustworthiness

shadow = PCA(n_components=2).fit_transform(X_few)
start = shadow / 100_000
four = []
for name, data in [("64 pixels", X_few), ("Flat data", shadow)]:
    P_data = joint(data, perplexity=30)
    for curve in ["Gaussian", "Student's t"]:
        result = map_with(curve, P_data, start)
        trust = trustworthiness(data, result.position, n_neighbors=10)
        four.append((f"{name}, {curve}", result, trust))

# %% tags=["drawing", "slide"]
# Drawing: the four maps, with their scores
titled = {
    f"{name}\nloss {result.losses[-1]:.2f}, trust {trust:.3f}": result.position
    for name, result, trust in four
}
plots.plot_maps(titled, labels_few, columns=2)
plots.show(
    "On 64 pixels, the Gaussian's groups run into each other, while Student's t parts them and "
    "scores better. On flat data, the Gaussian's loss is almost zero."
)

# %% tags=["guard"]
ends, trusts = [each[1].losses[-1] for each in four], [each[2] for each in four]
assert np.allclose(ends, [0.8, 0.4, 0.04, 0.4], rtol=0.2)
assert trusts[0] < trusts[1] - 0.01 and min(trusts[2:]) > 0.995
assert abs(trustworthiness(X_few, random_start(n, SEED), n_neighbors=10) - 0.5) < 0.03

# %% [markdown]
# On 64 pixels, the Gaussian's groups run into each other, and more strangers intrude. Student's t
# parts them.
#
# On flat data, the high trustworthiness proves little: the start was already a perfect map. Look
# at the Gaussian's loss instead. It stays near 0.8 on 64 pixels, but on flat data it falls almost
# to zero. So the Gaussian is not simply a worse curve: it fails when room is short.
#
# Notice the price, at the lower right. The heavy tail widens gaps even when it has no need to.

# %% [markdown] tags=["slide"]
# ## Exaggeration makes the start matter less
#
# Now take away the other trick. One lucky start would prove nothing, so we try five. Each is run
# with and without exaggeration, at the same learning rates and for the same number of steps.

# %% tags=["slide"]
X_small, labels_small = X[:200], labels[:200]  # fewer digits, to save time
P_small = joint(X_small, perplexity=30)
plain, boosted = [], []
for trial in range(5):
    start = random_start(len(X_small), SEED + trial)
    plain.append(tsne(P_small, start, exaggeration=1))
    boosted.append(tsne(P_small, start, exaggeration=4))
    without, with_it = plain[trial].losses[-1], boosted[trial].losses[-1]
    print(f"Start {trial}: final loss {about(without)} without exaggeration, {about(with_it)} with")


# %% tags=["drawing", "slide"]
# Drawing: three of the starts, without exaggeration and with it
six_maps = {}
for name, runs in [("without", plain), ("with", boosted)]:
    for trial in [0, 2, 4]:
        six_maps[f"Start {trial}, {name}"] = runs[trial].position
plots.plot_maps(six_maps, labels_small, columns=3)
plots.show(
    "Top row, without exaggeration: three different arrangements of the groups. Bottom row, with "
    "it: much the same arrangement three times, turned or mirrored."
)


# %% tags=["guard"]
def likeness(runs):
    return np.corrcoef([squared_distances(each.position).ravel() for each in runs]).mean()


assert all(a.losses[-1] > b.losses[-1] for a, b in zip(plain, boosted, strict=True))
assert likeness(boosted) > likeness(plain) + 0.1

# %% [markdown]
# Exaggeration ends lower from every start. Now see which groups lie beside the zeros in each map.
# Without it, each start is caught in a local minimum of its own (lesson 05), sometimes with a group
# in two pieces. With it, most find the same arrangement, turned or mirrored. Most groups form
# either way: on these digits, the trick mainly improves where they go.
#
# ## The libraries agree with us
#
# Two programs will seldom find the same local minimum. But your formulas should give scikit-learn's
# map the loss that scikit-learn reports. `method="exact"` makes it use every pair, as we do.

# %%
from sklearn import manifold

exact = manifold.TSNE(method="exact", init="random", random_state=SEED).fit(X_small)
t, Q = map_shares(squared_distances(exact.embedding_))
our_loss = kl_divergence(joint(X_small, exact.perplexity), Q)
print(f"scikit-learn reports {about(exact.kl_divergence_, 3)}, and we find {about(our_loss, 3)}")
assert abs(our_loss - exact.kl_divergence_) < 0.01, "The two losses should agree."

# %% [markdown] tags=["slide"]
# ## Far points can push as one
#
# Our tables have $n^2$ entries. For 70,000 rows, that is 4.9 billion at every step.
#
# **The pull** is easy to cut down. Nearly all of $P$ is close to zero, so keep only each row's
# nearest neighbours.
#
# **The push** comes from every point. But from far away, a group of 40 points pushes almost like
# one point at its centre, 40 times as strong.

# %% tags=["drawing", "slide"]
# Drawing: the push on one point from the far points, one by one and merged into grid cells
Z = run.position
me = np.linalg.norm(Z - Z.mean(axis=0), axis=1).argmax()
others, side = np.delete(Z, me, axis=0), np.ptp(Z, axis=0).max() / 7
cell = np.round((others - Z[me]) / side)
near = np.abs(cell).max(axis=1) <= 1
groups = [others[(cell == place).all(axis=1)] for place in np.unique(cell[~near], axis=0)]
far, centres = others[~near], np.array([group.mean(axis=0) for group in groups])
sizes = np.array([len(group) for group in groups])

figure, axes = plt.subplots(1, 2, figsize=(11, 6), sharex=True, sharey=True)
pushes = []
for ax, sources, count in zip(axes, [far, centres], [np.ones(len(far)), sizes], strict=True):
    gaps = Z[me] - sources
    pushes.append(count / (1 + np.sum(gaps**2, axis=1)) ** 2 @ gaps)
    for source in sources:
        ax.plot(*np.transpose([Z[me], source]), color="0.75", linewidth=0.5, zorder=0)
    ax.scatter(*sources.T, s=9 * count)
    ax.scatter(*others[near].T, s=9, marker="x", color="0.6", linewidths=1)
    tip = Z[me] + pushes[-1] * 1.3 * side / np.linalg.norm(pushes[0])
    ax.annotate("", tip, Z[me], arrowprops={"arrowstyle": "-|>", "lw": 3, "color": red})
    ax.plot(*Z[me], "k*", markersize=14)
    ax.update_datalim([tip])
    ax.set(xlabel="z₁", aspect=1)
for offset in (np.arange(-9, 9) + 0.5) * side:
    across, up = Z[me] + offset
    if Z[:, 0].min() < across < Z[:, 0].max():
        axes[1].axvline(across, color="0.5", linewidth=0.6, linestyle=":")
    if Z[:, 1].min() < up < Z[:, 1].max():
        axes[1].axhline(up, color="0.5", linewidth=0.6, linestyle=":")
error = np.linalg.norm(pushes[1] - pushes[0]) / np.linalg.norm(pushes[0])
axes[0].set(title=f"The push on the star from {len(far)} far points", ylabel="z₂")
axes[1].set_title(f"From {len(centres)} cells: only {error:.1%} different")
plots.show(
    "Left: lines join one point to all the far ones. Right: the points in each far cell of a grid "
    "are merged into one large dot. The arrow of the total push looks the same in both."
)

# %% tags=["guard"]
assert error < 0.06 and len(centres) < len(far) / 8

# %% [markdown]
# The star is at the edge, where the error is small. For a typical point it is a few per cent.
#
# Near points, the grey crosses, must still be taken one by one. scikit-learn uses cells that grow
# larger the further away they are. That is the **Barnes-Hut** method, and the work for each point
# then grows only like $\log n$. On large tables, the course's `TSNE` spreads the points onto one
# fine grid, works out the push once for the whole grid, and lets each point read off its own.
#
# ## The libraries map all 1,797 digits
#
# Both use perplexity 30. scikit-learn takes several seconds.

# %% tags=["slide"]
from course_utils import TSNE

library = manifold.TSNE(n_components=2, init="random", learning_rate="auto", random_state=SEED)
ours = TSNE(n_components=2, random_state=SEED)
maps = {"scikit-learn": library.fit_transform(X), "course_utils": ours.fit_transform(X)}
plots.plot_maps(maps, labels)
plots.show("Two t-SNE maps of all the digits. Both show the same groups, but some have moved.")

maps["PCA"] = Z_pca
for name, Z in maps.items():
    print(f"trustworthiness {about(trustworthiness(X, Z, n_neighbors=10), 3)}  {name}")

# %% tags=["guard"]
scores = [trustworthiness(X, Z, n_neighbors=10) for Z in maps.values()]
assert min(scores[:2]) > 0.99 and scores[2] < 0.85

# %% [markdown]
# The same groups appear, though not all in the same places. Both maps are far more trustworthy than
# PCA's.

# %% [markdown] tags=["slide"]
# ## Some nines keep the wrong company
#
# Call a digit a **rogue** if most of its ten nearest points on the map have another label.
#
# Did the map misplace the rogue nines, or are they odd in the data too?

# %% [markdown]
# `np.argsort` lists positions from the smallest value to the largest, so it ranks each row's
# neighbours. `labels[on_map]` swaps each row number in that table for its label. `np.flatnonzero`
# gives the row numbers where a mask is true.


# %%
def ten_nearest(points):
    """Row numbers, shape (n, 10), nearest first. Place 0 is the row itself, so we skip it."""
    return np.argsort(squared_distances(points), axis=1, kind="stable")[:, 1:11]


on_map, in_data = ten_nearest(ours.embedding_), ten_nearest(X)
nines_around = np.sum(labels[on_map] == 9, axis=1)
rogues = np.flatnonzero((labels == 9) & (nines_around < 5))
print(f"{about(len(rogues), 0)} of the {np.sum(labels == 9)} nines are rogues")

# %% [markdown]
# They are ringed below, most among the threes, fives and eights. Hover over one to see its image
# and light up its true neighbours, the ten nearest in all 64 pixels. Are they beside it?

# %% tags=["slide"]
view = view_map(ours.run_, labels, X=X, images=images, marked=rogues, title="Rogue nines, ringed")
view

# %% [markdown]
# Here is each rogue above its nearest image in the data. Is the handwriting odd, or the label
# wrong?

# %% tags=["drawing", "slide"]
# Drawing: each rogue nine, above the image most like it
shown = rogues[:12]
hosts = [np.bincount(labels[on_map[row]]).argmax() for row in shown]
twins = in_data[shown, 0]
titles = [f"among {host}s" for host in hosts] + [f"a {label}" for label in labels[twins]]
plots.plot_images(images[np.concatenate([shown, twins])], titles, columns=len(shown))
plt.suptitle("Top: the rogue nines. Below each: its nearest image in the data")
plots.show("The rogue nines are oddly written, and several are most like another digit.")

# %% tags=["slide"]
usual = np.mean(labels[in_data[labels == 9]] == 9)
rogue = np.mean(labels[in_data[rogues]] == 9)
print("In all 64 pixels, what share of a nine's ten nearest are nines?")
print(f"All nines: {about(usual)}   Rogues: {about(rogue)}")

# %% tags=["guard"]
assert {3, 5, 8} <= set(hosts) and len(rogues) < 15
assert rogue < 0.6 and usual > 0.9

# %% [markdown]
# So the map did not invent the rogues: they are unusual in the data too. Most can be read as nines
# with a blotted loop or a curled tail. One or two could pass for another digit, and at 8 by 8
# pixels we cannot prove a label wrong. The map tells us which few rows deserve a second look.

# %% [markdown] tags=["notebook-only"]
# Your turn. The ones are split into several groups. In the view above, press **Lasso** and draw
# round one of them, then run this cell. What do those ones have in common?

# %% tags=["notebook-only"]
chosen = view.selected  # the row numbers inside your lasso
if len(chosen) == 0:
    chosen = np.flatnonzero(labels == 1)
plots.plot_images(images[chosen[:20]], titles=labels[chosen[:20]])
plots.show("Up to twenty of the digits inside the lasso. With no lasso, the first twenty ones.")

# %% [markdown] tags=["slide"]
# ## There is a second way to write a nine
#
# Other nines have left the main group together, and form a small **island** or two.
#
# Is that an accident of one map? Give your own t-SNE the nines alone, from a random start, and see
# whether the same ones leave.

# %% [markdown]
# Find them in the view above. First we note who lives on the island: the nines, rogues aside, that
# lie far from the middle of the nines.

# %%
nines = np.flatnonzero((labels == 9) & (nines_around >= 5))
Z_nines = ours.embedding_[nines]
from_middle = np.linalg.norm(Z_nines - np.median(Z_nines, axis=0), axis=1)
island = from_middle > 3 * np.median(from_middle)  # True or False for each of these nines
print(f"{about(island.sum(), 0)} nines live on the island")

# %% tags=["finale"]
P_nines = joint(X[nines], perplexity=30)
your_map = tsne(P_nines, random_start(len(nines), SEED)).position
their_neighbours = ten_nearest(your_map)[island]  # ten row numbers for each islander
together = np.mean(island[their_neighbours])
print(f"Islanders are {about(island.mean())} of these nines")
print(f"On your map, they are {about(together)} of an islander's ten nearest")

# %% tags=["drawing", "slide"]
# Drawing: your map of the nines, with each point drawn as its image
figure, ax = plt.subplots(figsize=(10, 7))
half, drawn = np.ptp(your_map, axis=0).max() / 40, np.empty((0, 2))
for (x, y), image, is_islander in zip(your_map, images[nines], island, strict=True):
    if (np.abs(drawn - [x, y]).max(axis=1) > 2 * half).all():  # skip one that would overlap
        drawn = np.vstack([drawn, [x, y]])
        ax.imshow(image, cmap="gray_r", extent=(x - half, x + half, y - half, y + half), zorder=2)
        if is_islander:
            corner = (x - half, y - half)
            ax.add_patch(plt.Rectangle(corner, 2 * half, 2 * half, fill=False, ec=red, zorder=3))
low, high = your_map.min(axis=0) - 2 * half, your_map.max(axis=0) + 2 * half
ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xlabel="z₁", ylabel="z₂")
ax.set_title("Your t-SNE of the nines. Framed: the islanders")
plots.show(
    "A map made of small images of nines. The framed islanders gather apart from the rest. They "
    "have straight stems, where the others have curled tails."
)

# %% tags=["guard"]
ink = images[nines, 6:].sum(axis=(1, 2))  # in the bottom two rows of pixels
assert 15 < island.sum() < 45 and together > 0.75
assert ink[island].mean() < 0.7 * ink[~island].mean()

# %% [markdown]
# The same nines gather again, with no other digits to push them about. Look at the tails. The main
# group curls them round, and the islanders have a straight stem. The labels call both "9". Your
# five functions found a difference that the labels do not record.

# %% [markdown] tags=["slide"]
# ## What to remember
#
# - $P$ holds the neighbours in the data. Perplexity is roughly how many each row has.
# - $Q$ holds the neighbours on the map. Its heavy tail relieves crowding.
# - The loss is their KL divergence, and its gradient is a pull and a push.
# - Early exaggeration finds a lower loss, and makes the start matter less.
# - **Take care:** the sizes of groups, the gaps between them and the axes mean little. Another
#   start or perplexity gives another picture.

# %%
progress()

# %% [markdown]
# Even noise can look like groups. Lesson 08 tests these warnings.
#
# ## Further reading
#
# - van der Maaten and Hinton,
#   [Visualizing Data using t-SNE](https://lvdmaaten.github.io/publications/papers/JMLR_2008.pdf)
#   (2008), the paper that introduced the method. Papers on t-SNE write $y$ for our $z$.
# - van der Maaten's [t-SNE page and FAQ](https://lvdmaaten.github.io/tsne/): short answers on
#   perplexity, on why runs differ, and on maps that look wrong.
