# %% [markdown] tags=["slide"]
# # 10. Comparing maps
#
# **Four methods give four pictures of the same digits. Which should we believe?**
#
# In about 85 minutes, with a place to pause, you will:
#
# - score any map in four ways, and find what each score misses;
# - read every score beside a baseline;
# - put new rows on a t-SNE map, by two methods;
# - choose the method that suits your question.

# %% [markdown]
# **What we borrow.** PCA casts the flat shadow with the most variance (lesson 04). MDS moves points
# until their distances match the data's (lesson 06). t-SNE keeps each row's nearest neighbours near
# (lesson 07). An autoencoder's encoder makes codes from which the rows can be rebuilt (lesson 09).
# Correlation runs from -1 to 1, and is 1 when two lists rise together along a line (lesson 02).
#
# We cannot compare the four losses, since each measures a different thing. We need scores that look
# only at the data $X$ and the map $Z$. We shall build them on PCA's map.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA

from course_utils import about, check, datasets, hint, plots, progress, solution, use  # noqa: F401

digits = datasets.digits()
X, labels = digits.X / 16, digits.labels
Z_pca = PCA(2).fit_transform(X)
n, k, SEED = len(X), 10, 0

# %% [markdown] tags=["slide"]
# ## PCA keeps few of a digit's neighbours
#
# Stand at row $i$, and line up all the rows from nearest to farthest. Row $j$'s place in that line
# is its **rank**: 0 for row $i$ itself, 1 for its nearest neighbour, and so on. Distances of
# 0, 7, 2, 5 have ranks 0, 3, 1, 2.
#
# We can rank in the data, which gives the *true* ranks $r_{ij}$, or on the map.

# %% [markdown]
# SciPy's `cdist` makes the table of distances, and its `rankdata` ranks each row of that table.

# %%
from scipy.stats import rankdata


def ranks(points):
    distances = cdist(points, points)
    np.fill_diagonal(distances, -1)  # a row comes first in its own line
    return rankdata(distances, "ordinal", axis=1).astype(int) - 1  # "ordinal": no shared places


true_ranks, pca_ranks = ranks(X), ranks(Z_pca)


# %% tags=["drawing", "slide"]
# Drawing: one digit's neighbours, on the whole map and from close up
def draw_neighbours(Z, map_ranks, row, k):
    on_map, truly = np.argsort(map_ranks[row])[1 : k + 1], np.argsort(true_ranks[row])[1 : k + 1]
    figure, (whole, close) = plt.subplots(1, 2, figsize=(11, 5.4))
    size = 9 if k <= 10 else 5
    for ax in (whole, close):
        marks = [
            *ax.plot(*Z[on_map].T, "o", color="C0", ms=size + 2, mfc="none", mew=size / 5),
            *ax.plot(*Z[truly].T, "x", color="C2", ms=size, mew=size / 4),
            *ax.plot(*Z[row], "k*", ms=13),
        ]
        ax.plot(*Z.T, ".", color="0.8", ms=4, zorder=0)
        ax.set(xlabel="z₁", ylabel="z₂", aspect="equal")
    reach = 1.25 * np.linalg.norm(Z[on_map[-1]] - Z[row])
    close.set(xlim=Z[row, 0] + [-reach, reach], ylim=Z[row, 1] + [-reach, reach])
    whole.indicate_inset_zoom(close, edgecolor="black")
    whole.set_title("the whole map")
    close.set_title("close up, with true ranks" if k <= 10 else "close up")
    for j in on_map if k <= 10 else []:
        close.annotate(true_ranks[row, j], Z[j], (7, 5), textcoords="offset points")
    names = [f"{k} nearest on the map", f"{k} truly nearest", f"row {row} (label {labels[row]})"]
    figure.legend(marks, names, loc="outside lower center", ncols=3)
    return figure


ROW = 768  # its neighbours on the map are far enough apart to count
draw_neighbours(Z_pca, pca_ranks, ROW, k)
plots.show("Few of one digit's ten nearest points on PCA's map are among its ten truly nearest.")

# %% [markdown]
# In the close-up, how many circles have a cross in them? Count that for every row, and we have our
# first score.

# %% [markdown] tags=["slide"]
# **Neighbours kept** is the share of a row's $k$ nearest on the map that are also among its $k$
# nearest in the data. If $N_i$ stands for row $i$'s $k$ nearest on the map:
#
# $$\text{kept} = \frac{1}{nk}\sum_{i=1}^{n}\ (\text{how many } j \text{ in } N_i
# \text{ have } r_{ij} \le k)$$

# %% [markdown]
# ### Exercise: neighbours kept
#
# Write it from the two tables of ranks. A row is not its own neighbour.


# %% tags=["exercise"]
def my_neighbours_kept(true_ranks, map_ranks, k):
    """One number from 0 to 1. Both tables have shape (n, n), and k is from 1 to n - 1."""
    return ...


check("10-kept", my_neighbours_kept)  # stuck? hint("10-kept") or solution("10-kept")

# %%
neighbours_kept = use("10-kept")
kept = neighbours_kept(true_ranks, pca_ranks, k)

# %% tags=["drawing", "slide"]
# Drawing: the true ranks of all the neighbours on PCA's map
found = np.take_along_axis(true_ranks, np.argsort(pca_ranks)[:, 1 : k + 1], axis=1)
_, _, bars = plt.hist(found.ravel(), bins=np.arange(1, n + k, k))
bars[0].set(color="C2", label="kept")
plt.gca().set(xlabel="true rank of a neighbour on PCA's map", ylabel="number of neighbours")
plt.legend()
plots.show("A histogram of true ranks: a tall first bar, then a long tail past rank 1,000.")
print(f"PCA keeps {about(kept)} of the {k} nearest neighbours.")

# %% [markdown] tags=["slide"]
# ## Trustworthiness charges more for a bad miss
#
# Some false neighbours on the map are near misses, and some are truly far away. To tell them apart,
# charge each neighbour on the map for how far its true rank lies beyond $k$:
#
# $$\max(r_{ij} - k,\ 0)$$
#
# With $k = 10$, rank 7 is free, rank 12 costs 2, and rank 900 costs 890.

# %% [markdown]
# How large can the bill be? At worst, a row's $k$ neighbours on the map are its $k$ farthest rows,
# with ranks $n - k$ to $n - 1$. Their mean rank is $(2n - k - 1)/2$. Take away $k$, and each costs
# $(2n - 3k - 1)/2$ on average. The whole map has $nk$ such neighbours.

# %% [markdown] tags=["slide"]
# **Trustworthiness** is 1 minus the bill, as a share of the worst possible bill:
#
# $$T = 1 - \frac{2}{nk\,(2n - 3k - 1)}\sum_{i=1}^{n}\ \sum_{j \text{ in } N_i}
# \max(r_{ij} - k,\ 0)$$
#
# It is 1 when every neighbour on the map is a true neighbour. It needs $k < n/2$.

# %% [markdown]
# ### Exercise: trustworthiness
#
# Write $T$.


# %% tags=["exercise"]
def my_trustworthiness(true_ranks, map_ranks, k):
    """One number from 0 to 1. Both tables have shape (n, n), and k is below n / 2."""
    return ...


check("10-trust", my_trustworthiness)  # stuck? hint("10-trust") or solution("10-trust")

# %%
from sklearn import manifold

trustworthiness = use("10-trust")
trust = trustworthiness(true_ranks, pca_ranks, k)
by_library = manifold.trustworthiness(X, Z_pca, n_neighbors=k)
print(f"PCA's trustworthiness: {about(trust, 3)} by hand, {about(by_library, 3)} by scikit-learn")

# %% [markdown] tags=["slide"]
# ## Rank correlation scores the large-scale layout
#
# Both scores ignore everything beyond a point's close neighbours. So take pairs of rows, near and
# far, each with its true distance $y$ and its distance on the map $\hat y$.
#
# Maps have their own units, so we ask only whether the distances come in the right order.

# %% [markdown] tags=["slide"]
# For the **distance rank correlation**, rank the pairs by true distance, rank them again by map
# distance, and correlate the two lists:
#
# $$\rho = \text{correlation}\big(\text{rank}(y),\ \text{rank}(\hat y)\big)$$
#
# It is 1 for the same order, near 0 for no relation, and -1 for the reverse order. Statisticians
# call it Spearman's correlation.

# %% [markdown]
# ### Exercise: rank correlation
#
# Write $\rho$ (rho). `np.corrcoef(a, b)` gives a table of the correlations between `a` and `b`.


# %% tags=["exercise"]
def my_rank_correlation(y, y_hat):
    """One number from -1 to 1, for two arrays of distances of shape (pairs,).

    Equal distances may be ranked in either order.
    """
    return ...


check("10-order", my_rank_correlation)  # stuck? hint("10-order") or solution("10-order")

# %% [markdown]
# `pdist` lists the distance of each pair once. There are 1.6 million, and a sample will do.

# %%
from scipy.stats import spearmanr

rank_correlation = use("10-order")
some = np.random.default_rng(SEED).choice(n * (n - 1) // 2, 3000, replace=False)
y, y_hat = pdist(X)[some], pdist(Z_pca)[some]
rho = rank_correlation(y, y_hat)
assert abs(rho - spearmanr(y, y_hat).statistic) < 0.01, "SciPy's rank correlation should agree"

# %% tags=["drawing", "slide"]
# Drawing: each pair's two ranks
_, ax = plt.subplots(figsize=(5.6, 5))
ax.plot(rankdata(y), rankdata(y_hat), ".", markersize=4)
ax.set(xlabel="rank by true distance", ylabel="rank on PCA's map")
ax.set_title(f"3,000 pairs of digits: ρ = {rho:.2f}")
plots.show("The ranks rise together loosely. No truly close pair is far apart on the map.")

# %% [markdown]
# A perfect map would put every pair on the diagonal. Which corner is empty, and why? A shadow can
# bring distant rows together, but it can never push close rows apart.

# %% [markdown] tags=["slide"]
# ## A score means little until you know its range
#
# The fourth score is lesson 09's vote. For **label accuracy**, each point's ten nearest on the map
# vote on its label, and we count the share of points that get the right one.
#
# `score_map` computes all four. We score two extremes as well: points scattered at random, and no
# map at all, just the 64 pixels.

# %% tags=["slide"]
from course_utils import score_map, score_table

scatter = np.random.default_rng(SEED).normal(size=(n, 2))
extremes = {"random": scatter, "PCA": Z_pca, "no map": X}
floors = {name: score_map(X, Z, labels) for name, Z in extremes.items()}
score_table(floors)

# %% tags=["guard"]
helper = floors["PCA"]
assert 0.1 < kept < 0.15 and abs(kept - helper.neighbours_kept) < 0.003
assert np.allclose(trust, [helper.trustworthiness, by_library], atol=1e-3)
assert abs(rho - helper.distance_correlation) < 0.04
assert not np.any((rankdata(y) < 150) & (rankdata(y_hat) > 2400))
assert abs(floors["random"].trustworthiness - 0.5) < 0.02
assert 0.97 < floors["no map"].label_accuracy < 0.99

# %% [markdown]
# PCA's row agrees with your three scores, though your $\rho$ came from a sample. A random map has a
# trustworthiness of about 0.5, not 0, so PCA's is less impressive than it sounds. And even the full
# data does not reach a label accuracy of 1.

# %% [markdown] tags=["slide"]
# ## No method wins every score
#
# Now run all four methods with their default settings, and time them. Which map do you expect to
# keep the most neighbours? And which to keep the distances in order?

# %%
from time import perf_counter  # a clock, in seconds

from course_utils import MDS, TSNE, Autoencoder, explore, view_map

methods = {"PCA": PCA, "MDS": MDS, "t-SNE": TSNE, "autoencoder": Autoencoder}


def make_maps(X):
    maps, seconds = {}, {}
    for name, method in methods.items():
        started = perf_counter()
        maps[name] = method(n_components=2, random_state=SEED).fit_transform(X)
        seconds[name] = perf_counter() - started
    return maps, seconds


maps, seconds = make_maps(X)

# %% tags=["drawing", "slide"]
# Drawing: the four maps of the small digits
plots.plot_maps(maps, labels, columns=2)
plt.gcf().set_size_inches(11, 9)
plt.gcf().suptitle("1,797 digits of 8 by 8 pixels")
plots.show(
    "PCA and MDS overlap the digits. t-SNE parts them into islands. The autoencoder fans out."
)

# %% [markdown] tags=["slide"]
# One data set is thin evidence, so we add a harder one: 5,000 real **MNIST** digits, each of 28 by
# 28 pixels. A common first step on such wide data is to keep 50 principal components. We still
# score each map against all the pixels.

# %%
mnist = datasets.mnist()
squeeze = PCA(50, random_state=SEED).fit(mnist.X)
mnist_maps, mnist_seconds = make_maps(squeeze.transform(mnist.X))

plots.plot_images(mnist.images[::500])
plots.show("Ten handwritten digits from MNIST.")
print(f"50 components keep {about(squeeze.explained_variance_ratio_.sum())} of the variance.")

# %% tags=["drawing", "slide"]
# Drawing: the four maps of MNIST
plots.plot_maps(mnist_maps, mnist.labels, columns=2)
plt.gcf().set_size_inches(11, 9)
plt.gcf().suptitle("5,000 MNIST digits of 28 by 28 pixels")
plots.show("The same four methods on MNIST. Every map overlaps the digits more than before.")

# %%
scores, times = {}, {}
for name in methods:
    scores[f"digits, {name}"] = score_map(X, maps[name], labels)
    times[f"digits, {name}"] = seconds[name]
for name in methods:
    scores[f"MNIST, {name}"] = score_map(mnist.X, mnist_maps[name], mnist.labels)
    times[f"MNIST, {name}"] = mnist_seconds[name]
no_map = {"digits": floors["no map"], "MNIST": score_map(mnist.X, mnist.X, mnist.labels)}
score_table(scores, times)

# %% tags=["drawing", "slide"]
# Drawing: the same scores, each between a random map's and no map's
titles = {
    "neighbours_kept": "neighbours kept",
    "trustworthiness": "trustworthiness",
    "distance_correlation": "distance rank\ncorrelation",
    "label_accuracy": "label accuracy",
}
chance = {"neighbours_kept": 0, "trustworthiness": 0.5, "distance_correlation": 0}
figure, axes = plt.subplots(2, 4, figsize=(12, 5.6), sharex=True, sharey=True)
for row, data in zip(axes, no_map, strict=True):
    for ax, (score, title) in zip(row, titles.items(), strict=True):
        values = [getattr(scores[f"{data}, {name}"], score) for name in methods]
        colours = ["C1" if value == max(values) else "0.82" for value in values]
        ax.barh(list(methods), values, color=colours)
        for height, value in enumerate(values):
            ax.text(0.13, height, f"{value:.2f}", va="center")
        low = ax.axvline(chance.get(score, 0.1), color="black", linestyle=":")
        high = ax.axvline(getattr(no_map[data], score), color="black", linestyle="--")
        ax.set(xlim=(-0.02, 1.03), ylim=(3.6, -0.6), title=title if data == "digits" else "")
    row[0].set_ylabel(data, weight="bold")
names = ["a random map, roughly", "no map: all the pixels"]
figure.legend([low, high], names, loc="outside lower center", ncols=2)
plots.show("On both data sets, MDS wins distance rank correlation and t-SNE wins the other three.")


# %% tags=["guard"]
def best_first(data, score):
    return sorted(methods, key=lambda name: -getattr(scores[f"{data}, {name}"], score))


for data in no_map:
    for score in ("neighbours_kept", "trustworthiness", "label_accuracy"):
        assert best_first(data, score)[:2] == ["t-SNE", "autoencoder"]
    assert best_first(data, "distance_correlation")[0] == "MDS"
    assert abs(scores[f"{data}, t-SNE"].label_accuracy - no_map[data].label_accuracy) < 0.03
for name in methods:
    assert scores[f"MNIST, {name}"].label_accuracy < scores[f"digits, {name}"].label_accuracy
assert no_map["MNIST"].label_accuracy < no_map["digits"].label_accuracy - 0.03
assert 0.5 < scores["digits, t-SNE"].neighbours_kept < 0.65

# %% [markdown] tags=["slide"]
# On both data sets t-SNE wins the three scores about neighbours, with the autoencoder second. MDS
# wins on distances, though its picture looks a muddle. That is what their losses ask for: t-SNE's
# is about neighbours, and MDS's is about distances.

# %% [markdown]
# Every method's label accuracy is lower on MNIST. Are the maps to blame? Not t-SNE's: the dashed
# line shows that the vote is harder there with no map at all. For this one score, that line is a
# baseline and not a ceiling, and t-SNE just passes it.
#
# Your times will differ. They leave out the step down to 50 components, and a method's first run
# includes a few seconds of loading and compiling.
#
# ### Exercise: a suspicious map
#
# Someone sends you a map of the small digits with these scores. How was it made?
#
# | neighbours kept | trustworthiness | distance rank correlation | label accuracy |
# |---|---|---|---|
# | 0.06 | 0.85 | 0.15 | 1.00 |
#
# - (a) By t-SNE, run for longer than ours.
# - (b) By scattering all the points at random.
# - (c) From the labels, without using the pixels.

# %% tags=["exercise"]
my_answer = ...

check("10-diagnose", my_answer)  # stuck? hint("10-diagnose") or solution("10-diagnose")

# %% [markdown] tags=["slide"]
# Even t-SNE loses over a third of the neighbours. Point at a digit on its map to light up that
# digit's true neighbours. Can you find one whose neighbours lie in another cluster?

# %% tags=["slide"]
view_map(maps["t-SNE"], labels, X=X, images=digits.images, title="t-SNE, with true neighbours")

# %% [markdown] tags=["slide"]
# ## Each score has a blind spot
#
# To learn what a score cannot see, damage a map on purpose. Cut t-SNE's map into ten pieces, and
# deal the pieces out to one another's places. Which scores will notice?

# %% tags=["slide"]
from sklearn.cluster import KMeans  # it cuts a cloud of points into round pieces

pieces = KMeans(10, n_init=5, random_state=SEED).fit(maps["t-SNE"])
centres, piece = pieces.cluster_centers_, pieces.labels_
places = 2 * np.random.default_rng(SEED).permutation(centres)  # spread out, so that none overlap
dealt = maps["t-SNE"] - centres[piece] + places[piece]
damaged = score_map(X, dealt, labels)
score_table({"t-SNE": scores["digits, t-SNE"], "pieces dealt out": damaged})

# %% tags=["guard"]
whole = scores["digits, t-SNE"]
only_spread = score_map(X, maps["t-SNE"] + centres[piece])
assert abs(only_spread.distance_correlation - whole.distance_correlation) < 0.05
assert damaged.distance_correlation < whole.distance_correlation - 0.15
for score in ("neighbours_kept", "trustworthiness", "label_accuracy"):
    assert getattr(damaged, score) > getattr(whole, score) - 0.03

# %% [markdown] tags=["slide"]
# Only the distance rank correlation cares. The scores about neighbours see no farther than $k$, and
# we chose $k = 10$.
#
# So try every scale, from the nearest neighbour to half of the data.

# %%
map_ranks = {name: ranks(Z) for name, Z in maps.items()}
ks, curves = [1, 3, 10, 30, 100, 200, 400, 900], {}
for name in methods:
    curves[name] = [neighbours_kept(true_ranks, map_ranks[name], size) for size in ks]

# %% tags=["drawing", "slide"]
# Drawing: neighbours kept, at every scale
for (name, curve), marker in zip(curves.items(), plots.MARKERS, strict=False):
    plt.semilogx(ks, curve, marker=marker, label=name)
every_k = np.arange(1, 901)
plt.semilogx(every_k, every_k / (n - 1), "k:", label="a random map")
plt.gca().set(xlabel="k, the number of neighbours", ylabel="neighbours kept", ylim=(0, 1))
plt.title("The winner depends on what you call near")
plt.legend(ncols=3, loc="upper left")
plots.show("t-SNE keeps the most neighbours for small k. MDS overtakes it at several hundred.")

# %% tags=["guard"]
assert curves["t-SNE"][2] > 3 * curves["MDS"][2] and curves["MDS"][-1] > curves["t-SNE"][-1]

# %% [markdown] tags=["slide"]
# Where does MDS overtake t-SNE? Now look at a single digit. Raise `k` until its true neighbours
# spill out of its own cluster, and compare how t-SNE and MDS place them.


# %% tags=["slide"]
def one_row(method="t-SNE", row=ROW, k=10):
    figure = draw_neighbours(maps[method], map_ranks[method], row, k)
    share = neighbours_kept(true_ranks, map_ranks[method], k)
    figure.suptitle(f"Over all the rows, {method} keeps {share:.0%} of these neighbours")
    plots.show("One digit's nearest points on the map, and its true neighbours.")


explore(one_row, method=list(methods), row=(0, n - 1), k=[10, 100, 400])

# %% [markdown]
# **A place to pause.** Save the notebook. When you come back, click this cell and choose *Run All
# Above Selected Cell* in the Run menu (in Colab, *Run before* in the Runtime menu).

# %% [markdown] tags=["slide"]
# ## Plain t-SNE has no place for a new row
#
# Tomorrow brings a new digit. Where does it go? PCA learnt a matrix and the autoencoder learnt an
# encoder: both are functions, and take any row. t-SNE and MDS learnt only the coordinates of the
# rows that they were given. We could make the whole map again for each new row, but that is slow,
# and the old points would shift a little.

# %% [markdown] tags=["slide"]
# One way to place a new row on a t-SNE map is to **freeze the map**. Find the row's five nearest
# old rows *in the data*, and put it at the median of their positions *on the map*.
#
# The **median** is the middle value of a sorted list: for 1, 2, 3, 4, 90 it is 3. We take it for
# each coordinate separately.

# %% [markdown]
# ### Exercise: place a new row
#
# `X` holds the old rows and `Z` their map. Place the new row `x` by its `k` nearest old rows.
# NumPy has `np.median`.


# %% tags=["exercise"]
def my_place(x, X, Z, k):
    """A point of shape (2,), for x of shape (d,), X of shape (n, d) and Z of shape (n, 2).

    Rows at the same distance may be taken in any order.
    """
    return ...


check("10-place", my_place)  # stuck? hint("10-place") or solution("10-place")

# %% [markdown] tags=["slide"]
# To test the rule, which `TSNE.transform` also uses, hold out a fifth of the digits and map the
# rest. We also place some rows that are not digits: **static**, in which every pixel is random.

# %%
place = use("10-place")
rng = np.random.default_rng(SEED)
order = rng.permutation(n)
old, new = order[:1437], order[1437:]
static = rng.uniform(size=(40, 64))
X_old, tsne = X[old], TSNE(random_state=SEED).fit(X[old])


def on_frozen_map(rows):
    return np.array([place(x, X_old, tsne.embedding_, 5) for x in rows])


placed, placed_static = on_frozen_map(X[new]), on_frozen_map(static)

# %% tags=["drawing", "slide"]
# Drawing: the new rows on the frozen map
_, axes = plt.subplots(1, 2, figsize=(11, 4.8))
for ax in axes:
    ax.plot(*tsne.embedding_.T, ".", color="0.85")
plots.plot_map(placed, labels[new], axes[0], "held-out digits, on the frozen map")
axes[1].plot(*placed_static.T, "kx", mew=2)
axes[1].set(title="random static, on the frozen map", xlabel="z₁", ylabel="z₂")
axes[1].set_aspect("equal", adjustable="datalim")
plots.show("Held-out digits land on their own clusters. Most of the static lands on clusters too.")

# %% [markdown] tags=["slide"]
# The held-out digits find their own kind. But the static lands in clusters too, and the map gives
# no warning. It cannot: even nonsense has five nearest rows. The warning must come from the data.
#
# Call a row *lonely* if it is far from its nearest old row. We shall sound an alarm for a
# **stranger**: a new row that is lonelier than every one of the old rows is.

# %% [markdown]
# ### Exercise: design an alarm
#
# No fixed distance would suit every table, which is why the old rows set the limit. Work out what
# *lonely* must mean for an old row, and find the strangers.


# %% tags=["exercise"]
def my_strangers(X_new, X):
    """True or False for each row of X_new, shape (m, d), given the old rows X, shape (n, d).

    Old rows may repeat. A row that only equals the limit is no stranger.
    """
    return ...


check("10-strangers", my_strangers)  # stuck? hint("10-strangers") or solution("10-strangers")

# %% [markdown]
# What does your alarm catch? Try it on real digits, on static, and on digits turned upside down.

# %%
strangers = use("10-strangers")

# %% tags=["slide"]
upside_down = X[new][:, ::-1]  # reversing the 64 pixels turns an image through half a circle
alarms = {}
for name, rows in [("held-out digits", X[new]), ("static", static), ("upside down", upside_down)]:
    alarms[name] = strangers(rows, X_old)
    print(f"{name}: the alarm sounds for {about(100 * alarms[name].mean(), 0)}%")

# %% tags=["guard"]
assert np.isclose(placed, tsne.transform(X[new])).all(axis=1).mean() > 0.95
assert np.mean(cdist(placed_static, tsne.embedding_).min(axis=1) < 1) > 0.5
assert alarms["held-out digits"].mean() < 0.02 and alarms["static"].all()
assert 0.1 < alarms["upside down"].mean() < 0.5
assert alarms["upside down"][np.isin(labels[new], [3, 4])].mean() < 0.4

# %% [markdown] tags=["slide"]
# The alarm catches all the static, and hardly ever troubles a digit. But most upside-down digits
# slip through. Do they look like real digits, as an upside-down 0 does? Or is our limit too lax?

# %% tags=["drawing", "slide"]
# Drawing: how lonely each kind of new row is
newcomers = {"held-out digits": X[new], "upside down": upside_down, "static": static}
loneliness = {name: cdist(rows, X_old).min(axis=1) for name, rows in newcomers.items()}
_, ax = plt.subplots(figsize=(9, 3.6))
for height, (name, found) in enumerate(loneliness.items()):
    spread, caught = height + np.linspace(-0.3, 0.3, len(found)), np.array(alarms[name], bool)
    (dots,) = ax.plot(found[~caught], spread[~caught], ".", color="C0")
    (crosses,) = ax.plot(found[caught], spread[caught], "x", color="C2")
ax.set_yticks(range(3), list(loneliness))
ax.set(xlabel="distance to the nearest old row", ylim=(2.5, -0.5))
ax.legend([dots, crosses], ["let in", "alarm sounds"], loc="upper right")
plots.show("Most upside-down digits are lonelier than most real ones, yet fall short of the limit.")

# %% tags=["guard"]
stricter = np.quantile(loneliness["held-out digits"], 0.95)
assert 0.62 < np.mean(loneliness["upside down"] > stricter) < 0.85

# %% [markdown]
# Mostly it is the limit, which the single oddest old digit sets. Lower it until it catches
# three quarters of the upside-down digits, and it turns away about one real digit in twenty. An
# alarm trades misses against false alarms.

# %% [markdown] tags=["slide"]
# ## An encoder can learn t-SNE's loss
#
# Recall lesson 07. The table $P$ says how strongly each pair of rows are neighbours in the data,
# and $Q$ says the same for the map. Each sums to 1. The loss is zero when they match:
#
# $$J = \sum_{i \ne j} p_{ij}\log\frac{p_{ij}}{q_{ij}}, \qquad
# q_{ij} = \frac{(1 + \lVert z_i - z_j\rVert^2)^{-1}}
# {\sum_{a \ne b}(1 + \lVert z_a - z_b\rVert^2)^{-1}}$$
#
# **Parametric t-SNE** keeps this loss, but each point is an encoder's output, $z_i = f(x_i)$.

# %% tags=["drawing", "slide"]
# Drawing: what descent moves, in plain t-SNE and in parametric t-SNE
from itertools import pairwise, product

from matplotlib.collections import LineCollection


def arrow(ax, start, end, colour="0.2", bend=0, style="-"):
    look = {"arrowstyle": "-|>", "color": colour, "lw": 2, "linestyle": style}
    ax.annotate("", end, start, arrowprops=look | {"connectionstyle": f"arc3,rad={bend}"})


def picture(ax, centre, width=1.2):
    inset = ax.inset_axes(
        [centre[0] - width / 2, centre[1] - 0.5, width, 1], transform=ax.transData
    )
    inset.set(xticks=[], yticks=[])
    inset.spines[:].set_visible(True)
    return inset


padded = np.pad(digits.images[:4], [(0, 0), (1, 1), (1, 1)])
four_digits = np.block([[*padded[:2]], [*padded[2:]]])
_, axes = plt.subplots(2, 1, figsize=(11, 7))
for ax, parametric in zip(axes, (False, True), strict=True):
    picture(ax, (1, 1), 1).imshow(four_digits, "gray_r")
    picture(ax, (6.4, 1)).scatter(*tsne.embedding_.T, 1, np.take(plots.COLOURS, labels[old]))
    ax.text(1, 1.6, "rows $x$", ha="center")
    ax.text(6.4, 1.6, "map $z$", ha="center")
    for x_at, y_at, text in [(8.2, 1, "$Q$"), (8.2, 0, "$P$"), (9.8, 1, "loss $J$")]:
        box = {"boxstyle": "round", "facecolor": "0.93", "edgecolor": "0.2"}
        ax.text(x_at, y_at, text, ha="center", va="center", size=16, bbox=box)
    ax.plot([1, 1, 7.5], [0.45, 0, 0], color="0.2", lw=2)
    for start, end in [((7.4, 0), (7.95, 0)), ((7.05, 1), (7.95, 1)), ((8.45, 1), (9.3, 1))]:
        arrow(ax, start, end)
    arrow(ax, (8.45, 0), (9.6, 0.75))
    arrow(ax, (9.8, 1.25), (6.9, 1.6), "C2", 0.25, "--")
    ax.text(8.5, 2.05, "pull and push", color="C2", ha="center")
    ax.set(xlim=(0, 10.6), ylim=(-0.3, 2.35))
    ax.set_axis_off()
    if not parametric:
        ax.set_title("Plain t-SNE: descent moves the points", loc="left", weight="bold")
        ax.text(3.7, 1, "no way across for a new row", ha="center", va="center", color="0.35")
        continue
    ax.set_title("Parametric t-SNE: descent moves the weights", loc="left", weight="bold")
    layers = [
        [(x_at, 1 + 0.18 * (unit - (size - 1) / 2)) for unit in range(size)]
        for x_at, size in [(2.7, 6), (3.6, 4), (4.5, 2)]
    ]
    for before, after in pairwise(layers):
        ax.add_collection(LineCollection(product(before, after), color="C0", lw=0.8))
    ax.scatter(*np.vstack(layers).T, 70, "white", edgecolors="0.2", zorder=3)
    ax.text(3.6, 0.2, "encoder $f$", ha="center")
    arrow(ax, (1.55, 1), (2.5, 1))
    arrow(ax, (4.7, 1), (5.75, 1))
    arrow(ax, (5.9, 1.6), (3.6, 1.45), "C2", 0.35, "--")
    ax.text(4.75, 2.05, "chain rule", color="C2", ha="center")
plots.show("Rows give P, the map gives Q, and both give the loss. An encoder joins rows to map.")

# %% [markdown]
# The pull and push on each point are as before. By the chain rule they pass back through the layers
# to the weights, the *parameters*, and the tape does that for us.
#
# First we need $P$. The helper `conditional` finds each row's $p_{j|i}$ for a perplexity of 30,
# from the squared distances to its 90 nearest rows.

# %%
from course_utils.methods.tsne.affinities import conditional

squared = cdist(X_old, X_old, "sqeuclidean")
nearest = squared.argsort(axis=1)[:, 1:91]
each_row = np.arange(len(old))[:, None]  # so [each_row, nearest] picks 90 entries from each row
P = np.zeros(squared.shape, np.float32)  # the short floats that TensorFlow works in
P[each_row, nearest] = conditional(squared[each_row, nearest], perplexity=30)
P = (P + P.T) / (2 * len(old))

# %% [markdown]
# ### Exercise: P for a mini-batch
#
# A network trains on mini-batches, but this loss is about pairs. $Q$ will be worked out within the
# batch. Make the batch a $P$ to match: a table for its pairs alone, which sums to 1 as $Q$ does.


# %% tags=["exercise"]
def my_batch_affinities(P, rows):
    """A table of shape (m, m), for P of shape (n, n) and an array of m different row numbers.

    Keep the order of `rows`. At least one pair in the batch has an affinity above zero.
    """
    return ...


check("10-batch", my_batch_affinities)  # stuck? hint("10-batch") or solution("10-batch")

# %% [markdown]
# `train` hands a loss each batch's targets and outputs, so we make the "targets" the row numbers.
# `tf.numpy_function` lets TensorFlow call your NumPy code on them. The tape cannot see into it, and
# need not, for $P$ does not depend on the weights.

# %%
from course_utils import load_tensorflow, train

tf = load_tensorflow()
keras = tf.keras
batch_affinities = use("10-batch")


def batch_P(rows):
    return batch_affinities(P, rows.astype(int)).astype(np.float32)


# %% [markdown]
# For the squared distances we multiply out
# $\lVert z_i - z_j\rVert^2 = z_i \cdot z_i + z_j \cdot z_j - 2\,z_i \cdot z_j$. On plain t-SNE's
# map, our loss should give plain t-SNE's value.


# %%
def tsne_loss(rows, Z):
    p = tf.numpy_function(batch_P, [rows], tf.float32)
    squares = tf.reduce_sum(Z * Z, axis=1)
    distances_squared = squares[:, None] + squares - 2 * Z @ tf.transpose(Z)
    closeness = 1 / (1 + distances_squared)
    q = closeness / (tf.reduce_sum(closeness) - tf.linalg.trace(closeness))  # i = j left out
    return tf.reduce_sum(p * tf.math.log((p + 1e-12) / q))  # 1e-12 avoids log(0)


numbers = np.arange(len(old))
plain_loss = float(tsne_loss(numbers, tf.constant(tsne.embedding_, tf.float32)))
print(f"Loss of the plain map: ours {about(plain_loss)}, TSNE's {about(tsne.kl_divergence_)}")

# %% [markdown]
# Now train an encoder on it. `anneal=True` lowers the learning rate as training goes on.


# %%
def train_encoder(epochs, frames):
    keras.utils.set_random_seed(SEED)
    encoder = keras.Sequential([keras.Input((64,))])
    for units, activation in [(128, "relu"), (64, "relu"), (2, "linear")]:
        encoder.add(keras.layers.Dense(units, activation))
    run = train(
        encoder, tsne_loss, (X_old, numbers), epochs, batch_size=256, learning_rate=0.01,
        anneal=True, record=lambda model: model(X_old), frames=frames,
    )  # fmt: skip
    return encoder, run


# %% tags=["slide"]
encoder, run = train_encoder(200, frames=30)
view_map(run, labels[old], images=digits.images[old], title="Parametric t-SNE, epoch by epoch")

# %% [markdown] tags=["slide"]
# The encoder's loss ends near 0.9, and plain t-SNE's near 0.7. Why?
#
# - **Too little freedom?** The points share their weights, so none can move alone.
# - **Too little training?** We stopped after 200 epochs.
#
# The control keeps the same network, and trains it for longer.

# %% tags=["slide"]
patient, long_run = train_encoder(1000, frames=2)
print(f"plain t-SNE, {tsne.embedding_.size:,} coordinates: loss {about(plain_loss)}")
print(f"encoder, {encoder.count_params():,} weights, 200 epochs: loss {about(run.losses[-1])}")
print(f"the same encoder, 1,000 epochs: loss {about(long_run.losses[-1])}")

# %% tags=["guard"]
assert abs(plain_loss - tsne.kl_divergence_) < 0.02 and 0.65 < plain_loss < 0.75
assert 0.83 < run.losses[-1] < 1.0
assert long_run.losses[-1] - plain_loss < 0.45 * (run.losses[-1] - plain_loss)

# %% [markdown] tags=["slide"]
# Most of the gap closes, with no new freedom. The encoder was undertrained. It has nearly six times
# as many weights as the map has coordinates, and it needs many steps to put them to use.

# %% [markdown] tags=["slide"]
# ## For labelling these digits, a map adds nothing
#
# Each method learns from the old rows alone. Then the ten nearest old points on its map vote on the
# label of each held-out digit.
#
# The baseline is the same vote among the 64 pixels, with no map at all. `ParametricTSNE` is the
# course's ready-made encoder.

# %% [markdown]
# Unlike ours, it fills its batches with pairs of neighbours, so that it can cope with large tables.
# It also adds noise to its input, as lesson 09's denoising autoencoder did.

# %%
from course_utils import ParametricTSNE

placers = {
    "PCA": PCA(2).fit(X_old).transform,
    "autoencoder": Autoencoder(random_state=SEED).fit(X_old).transform,
    "our encoder, 200 epochs": encoder,
    "our encoder, 1,000 epochs": patient,
    "ParametricTSNE": ParametricTSNE(random_state=SEED).fit(X_old).transform,
}
old_and_new = {name: (placer(X_old), placer(X[new])) for name, placer in placers.items()}
old_and_new["frozen t-SNE map"] = (tsne.embedding_, placed)
old_and_new["no map"] = (X_old, X[new])

# %%
from sklearn.neighbors import KNeighborsClassifier

accuracy = {}
for name, (Z_old, Z_new) in old_and_new.items():
    voter = KNeighborsClassifier(10).fit(np.array(Z_old), labels[old])
    accuracy[name] = voter.score(np.array(Z_new), labels[new])

# %% tags=["drawing", "slide"]
# Drawing: each method's accuracy on the held-out digits
_, ax = plt.subplots(figsize=(9, 4.2))
bars = ax.barh(list(accuracy), list(accuracy.values()), color=["C0"] * 6 + ["0.6"])
ax.bar_label(bars, fmt="%.3f", padding=-48)
ax.axvline(accuracy["no map"], color="black", linestyle="--")
ax.set(
    xlabel=f"ten-neighbour accuracy on {len(new)} held-out digits", xlim=(0, 1), ylim=(6.6, -0.6)
)
plots.show(
    "The frozen map is level with no map. The networks come a little behind, PCA far behind."
)

# %% tags=["guard"]
assert abs(accuracy["frozen t-SNE map"] - accuracy["no map"]) < 0.015 and accuracy["PCA"] < 0.7
for name in list(placers)[1:]:
    assert 0.87 < accuracy[name] < accuracy["no map"] + 0.01
assert abs(accuracy["our encoder, 1,000 epochs"] - accuracy["our encoder, 200 epochs"]) < 0.04
wrong = [
    KNeighborsClassifier(10).fit(Z_old, labels[old]).predict(Z_new) != labels[new]
    for Z_old, Z_new in (old_and_new["frozen t-SNE map"], old_and_new["no map"])
]
assert np.sum(wrong[0] & wrong[1]) >= 0.3 * min(np.sum(wrong, axis=1))

# %% [markdown]
# The frozen map does best, but only as well as no map: a difference of 0.01 is three or four
# digits. It finds its neighbours among the 64 pixels too, and makes many of the same mistakes.
# **Draw a map to see your data, not to classify it.**
#
# The networks come a little behind, but they need only their weights, and can forget the old rows.
# Notice that the longer training, which did so much for the loss, does not help with new digits.

# %% [markdown] tags=["slide"]
# ## Your code maps tomorrow's post
#
# Here come the 360 held-out digits, with the static mixed in. Your alarm turns the strangers away.
# Your frozen map, and the encoder trained on your batches, place the rest. Your three scores judge
# how well each keeps the newcomers' own neighbours and distances, with PCA as the baseline.

# %% tags=["finale", "slide"]
post = np.vstack([X[new], static])
post_labels = np.concatenate([labels[new].astype(str), ["static"] * len(static)])
welcome = ~strangers(post, X_old)  # ~ swaps True and False
rows, verdicts = post[welcome], {}
finalists = {"PCA": placers["PCA"], "frozen map": on_frozen_map, "encoder": patient}
for name, placer in finalists.items():
    Z = np.array(placer(rows))
    kept = neighbours_kept(ranks(rows), ranks(Z), k)
    trust = trustworthiness(ranks(rows), ranks(Z), k)
    rho = rank_correlation(pdist(rows), pdist(Z))
    verdicts[f"{name}\nkept {kept:.2f}, trust {trust:.2f}, ρ {rho:.2f}"] = Z

plots.plot_maps(verdicts, post_labels[welcome])
plots.show("The new digits overlap on PCA's map and form groups on the others. No static is left.")
print(f"Turned away: {about(np.sum(~welcome), 0)} of {len(post)} rows.")

# %% tags=["guard"]
assert "static" not in post_labels[welcome] and len(rows) > 350
assert kept > 0.45 and trust > 0.9 and 0.3 < rho < 0.7
shadow, *ours = (score_map(rows, Z) for Z in verdicts.values())
for found in ours:
    assert found.neighbours_kept > 1.6 * shadow.neighbours_kept
    assert found.distance_correlation < shadow.distance_correlation + 0.02

# The suspicious map of the exercise.
turn = 2 * np.pi * labels / 10
mystery = score_map(X, 30 * np.column_stack([np.cos(turn), np.sin(turn)]) + scatter, labels)
stated = dict(zip(titles, [0.06, 0.85, 0.15, 1], strict=True))
assert all(abs(getattr(mystery, score) - value) < 0.015 for score, value in stated.items()), mystery

# %% [markdown]
# On digits that they never saw, both of your methods keep about twice as many neighbours as PCA,
# and do no better on distances. They inherit t-SNE's strength, and its weakness too.

# %% [markdown] tags=["slide"]
# ## Choose the method by the question
#
# | Your question | Start with | But remember |
# |---|---|---|
# | Which columns vary together? | PCA | Groups can overlap |
# | How far apart are things? | MDS | Neighbours get mixed |
# | Which rows are alike? | t-SNE | Gaps mean little |
# | Where do new rows go? | Frozen map, or an encoder | Nonsense gets a place too |
# | What would a row here look like? | Autoencoder | It needs many rows |

# %% [markdown]
# ### Exercise: choose a method
#
# You have measured 30 properties of wines from three regions. You want one picture that shows
# whether the first region's wines are more like the second's or the third's. Which do you draw?
#
# - (a) MDS.
# - (b) t-SNE.
# - (c) An autoencoder's map.

# %% tags=["exercise"]
my_answer = ...

check("10-choose", my_answer)  # stuck? hint("10-choose") or solution("10-choose")

# %%
progress()

# %% [markdown] tags=["slide"]
# ## What to remember
#
# - Neighbours kept and trustworthiness score the small scale; distance rank correlation the large.
# - Every score has a blind spot, so read all four.
# - Read every score beside a random map's and no map's.
# - t-SNE keeps neighbours, and MDS keeps distances. Nothing here does both best.
# - To place new rows, freeze the map or train an encoder. Look for strangers in the data.

# %% [markdown]
# ## Further reading
#
# - L. van der Maaten, "Learning a Parametric Embedding by Preserving Local Structure", AISTATS
#   (2009). The paper that introduced parametric t-SNE.
# - scikit-learn's page on
# [trustworthiness](https://scikit-learn.org/stable/modules/generated/sklearn.manifold.trustworthiness.html),
#   a score that is due to J. Venna and S. Kaski.
# - D. Kobak and P. Berens, [The art of using t-SNE for single-cell
#   transcriptomics](https://doi.org/10.1101/453449). How to make t-SNE keep more of the large-scale
#   layout.
#
# Next, lesson 11 brings all this to a table of your own.
