# %% [markdown] tags=["slide"]
# # 08. Reading a t-SNE map
#
# About 100 minutes, with two places to pause. You will:
#
# - see what the start, the perplexity and the number of steps do to a map;
# - catch t-SNE changing sizes, gaps and shapes, and finding clumps in noise;
# - watch noise pass two tempting tests of clusters;
# - write a test that tells real clusters from noise.

# %% [markdown]
# **From earlier lessons.** t-SNE (07) turns the data into a table $P$ of who is whose neighbour.
# The perplexity is roughly how many neighbours each row gets. Descent then moves the map until its
# own table, $Q$, matches $P$; the loss is their KL divergence. A correlation (02) is 1 when two
# lists of numbers rise and fall together exactly. A dot product (04) says how far one arrow reaches
# along another.

# %% [markdown] tags=["slide"]
# ## We test the map on data whose truth we know
#
# A **cluster** is a group of rows that lie close together and apart from the rest. We made the next
# three tables ourselves, so we know their clusters. Each has only two columns: a perfect map would
# just copy it.

# %%
import matplotlib.pyplot as plt
import numpy as np

from course_utils import about, check, datasets, hint, plots, progress, solution, use  # noqa: F401

SEED = 0
sizes = datasets.blobs(centres=[0, 100], spreads=[1, 10], random_state=SEED)
gaps = datasets.blobs(centres=[0, 10, 60], random_state=SEED)
cloud = datasets.blobs(centres=[0], rows=500, random_state=SEED)
tables = {"tight and loose": sizes, "near and far": gaps, "round noise": cloud}

# %% tags=["drawing", "slide"]
# Drawing: the three tables
PLAIN = {"legend": False, "class_names": False}
AS_DATA = {"axis_names": ("x₁", "x₂"), **PLAIN}
figure, axes = plt.subplots(1, 3, figsize=(12, 3.6))
for ax, (name, table) in zip(axes, tables.items(), strict=True):
    plots.plot_map(table.X, table.labels, ax, name, **AS_DATA)
plots.show("A tight cluster and a loose one; two near clusters and a far one; one round cloud.")

# %% [markdown] tags=["slide"]
# **Which features of a t-SNE map belong to the data, and which belong to t-SNE?**
#
# Sketch the map that you expect for each of those tables. We will test them soon. First, the two
# choices behind every map: the start and the perplexity.

# %% [markdown]
# ## Five random starts give five pictures
#
# The data and settings are the same in each of these maps of the digits. Only the random start
# changes, until the last panel, which starts from PCA's map.

# %%
from course_utils import TSNE

digits = datasets.digits()
X, labels = digits.X, digits.labels
random_fits = [TSNE(init="random", random_state=SEED + k).fit(X) for k in range(5)]
pca_fits = [TSNE(init="pca", random_state=SEED + k).fit(X) for k in range(2)]

# %% tags=["drawing", "slide"]
# Drawing: six maps of the digits
panels = {f"random start {k + 1}": fit for k, fit in enumerate(random_fits)}
panels["PCA start"] = pca_fits[0]
titled = {f"{name}: loss {fit.kl_divergence_:.2f}": fit.embedding_ for name, fit in panels.items()}
plots.plot_maps(titled, labels)
plots.show("Six maps with much the same islands of digits and the same loss, arranged differently.")

# %% [markdown] tags=["slide"]
# Find the zeros in each panel. Are they always together? Is the same digit always next to them?
#
# Turning or mirroring a map changes nothing that matters, so we need a measure that ignores both.
# We reduce each digit to its **centre**, the mean of its points, and list the distances between the
# centres. That list is the map's **layout**. Two layouts agree if their correlation is near 1.

# %% [markdown]
# ### Exercise: the centres
#
# `np.unique(labels)` lists each label once, in rising order. Labels need not start at 0, and may
# skip numbers.


# %% tags=["exercise"]
def my_centres(Z, labels):
    """Return the mean row of Z for each label, in the order of np.unique(labels).

    Z has shape (n, columns) and labels (n,). The result has shape (groups, columns).
    """
    return ...


check("08-centres", my_centres)  # stuck? hint("08-centres") or solution("08-centres")

# %% [markdown]
# ### A PCA start steadies the layout
#
# We compare the maps with each other, and with the centres in all 64 pixels. `pdist` lists the
# distance between every pair of rows, and `np.corrcoef(u, v)[0, 1]` is the correlation of two
# lists.

# %%
from scipy.spatial.distance import pdist

centres = use("08-centres")


def agreement(A, B):
    return np.corrcoef(pdist(centres(A, labels)), pdist(centres(B, labels)))[0, 1]


# %% tags=["slide"]
each_other, the_data = {}, {}
print("Correlation between layouts, where 1 is the same layout")
for name, group in [("Random", random_fits), ("PCA", pca_fits)]:
    maps = [fit.embedding_ for fit in group]
    each_other[name] = np.mean([agreement(maps[0], Z) for Z in maps[1:]])
    the_data[name] = np.mean([agreement(X, Z) for Z in maps])
    print(f"{name} starts: {about(each_other[name])} with each other,", end=" ")
    print(f"{about(the_data[name])} with the data")

# %% tags=["guard"]
assert each_other["Random"] < 0.9 and each_other["PCA"] > 0.97
assert the_data["PCA"] > the_data["Random"] + 0.05
assert np.ptp([fit.kl_divergence_ for fit in random_fits + pca_fits]) < 0.05

# %% [markdown]
# The layouts differ, yet the losses in the titles are almost equal: the loss barely cares how
# far-apart groups are arranged. So the start decides much of the layout. A PCA start gives
# nearly the same layout every time, and here a truer one, so it is our default. But a picture that
# repeats is not thereby right: one start would repeat a poor layout just as faithfully.
#
# ## Perplexity chooses the scale that you see
#
# Values from 5 to 50 are usual. Here we go beyond both ends.

# %% tags=["slide"]
fits = {}
for value in [2, 5, 30, 100]:
    fits[value] = TSNE(perplexity=value, random_state=SEED).fit(X)
plots.plot_maps({f"perplexity {p}": fits[p].embedding_ for p in fits}, labels, columns=2)
plots.show("The digits crumble at perplexity 2, form islands by 30, and draw closer at 100.")

# %% [markdown]
# At perplexity 2 each digit holds on to only a couple of others, and the groups crumble. At 100,
# similar groups draw together. Which digits stay apart at both 30 and 100?
#
# ### Exercise: choose by the loss?
#
# These are the losses of three of those maps.

# %%
for value in [5, 30, 100]:
    print(f"loss {about(fits[value].kl_divergence_)} at perplexity {value}")

# %% tags=["guard"]
assert fits[5].kl_divergence_ > fits[30].kl_divergence_ > fits[100].kl_divergence_

# %% [markdown]
# What follows?
#
# - (a) Perplexity 100 gives the best map.
# - (b) Perplexity 5 gives the best map.
# - (c) The runs at 5 and 30 needed more steps to catch up.
# - (d) Nothing: these losses cannot be compared.

# %% tags=["exercise"]
my_answer = ...

check("08-lowest-loss", my_answer)  # stuck? hint("08-lowest-loss") or solution("08-lowest-loss")

# %% [markdown] tags=["slide"]
# ### Exercise: a table with no labels
#
# This is how a real problem arrives. Map it at every perplexity on the slider, then choose the best
# description of the table.
#
# - (a) Three round clusters, with nothing more inside them.
# - (b) Six clusters, in three pairs.
# - (c) More than ten small clusters.
# - (d) Noise, with no clusters.

# %% tags=["slide"]
from ipywidgets import Dropdown, SelectionSlider

from course_utils import explore, view_map
from course_utils.exercises.puzzles import mystery_table, puzzling_run

mystery = mystery_table()


def show_mystery(perplexity):
    Z = TSNE(perplexity=perplexity).fit_transform(mystery.X)
    return view_map(Z, X=mystery.X, title=f"a table with no labels, perplexity {perplexity}")


explore(show_mystery, perplexity=SelectionSlider(options=[2, 5, 10, 20, 30, 50, 100], value=2))

# %% tags=["exercise"]
my_answer = ...

check("08-mystery", my_answer)  # stuck? hint("08-mystery") or solution("08-mystery")

# %% tags=["guard"]
from sklearn.metrics import silhouette_score

for value in [5, 10, 20]:
    assert silhouette_score(TSNE(perplexity=value).fit_transform(mystery.X), mystery.labels) > 0.6
assert silhouette_score(TSNE(perplexity=50).fit_transform(mystery.X), mystery.labels // 2) > 0.8

# %% [markdown]
# ## At a usual perplexity, sizes and gaps mean little
#
# Now our first two tables, at the default perplexity of 30. Compare the maps with your sketches.
# We add a third, whose two clusters have the same width but 300 rows and 50.

# %%
pair = datasets.blobs(centres=[0, 20], rows=300, random_state=SEED)
uneven, uneven_labels = pair.X[:350], pair.labels[:350]
Z_sizes = TSNE().fit_transform(sizes.X)
Z_gaps = TSNE().fit_transform(gaps.X)
Z_uneven = TSNE().fit_transform(uneven)

# %% tags=["drawing", "slide"]
# Drawing: three tables above their maps
figure, axes = plt.subplots(2, 3, figsize=(12, 5.6))
shown = {
    "tight and loose": (sizes.X, Z_sizes, sizes.labels),
    "near and far": (gaps.X, Z_gaps, gaps.labels),
    "many and few": (uneven, Z_uneven, uneven_labels),
}
for (above, below), (name, (points, Z, kinds)) in zip(axes.T, shown.items(), strict=True):
    plots.plot_map(points, kinds, above, f"data: {name}", **AS_DATA)
    plots.plot_map(Z, kinds, below, "its t-SNE map", **PLAIN)
plots.show("t-SNE evens out unequal widths and gaps, and draws a cluster with more rows larger.")

# %% [markdown] tags=["slide"]
# ### Exercise: the size of a cluster
#
# Measure a cluster by its **spread**: square each point's distance from the centre $c$, take the
# mean, then take the square root.
#
# $$
# \text{spread} = \sqrt{\frac{1}{n} \sum_i \|z_i - c\|^2}
# $$


# %% tags=["exercise"]
def my_spread(points):
    """Return one number, for points of shape (n, columns). A single point has spread 0."""
    return ...


check("08-spread", my_spread)  # stuck? hint("08-spread") or solution("08-spread")

# %% [markdown]
# ### A cluster's size on the map follows its number of rows

# %%
spread = use("08-spread")


def size_ratio(points, kinds, top):
    """The spread of the cluster labelled `top`, divided by the other's."""
    return spread(points[kinds == top]) / spread(points[kinds != top])


# %% tags=["slide"]
loose = [size_ratio(points, sizes.labels, 1) for points in (sizes.X, Z_sizes)]
many = [size_ratio(points, uneven_labels, 0) for points in (uneven, Z_uneven)]
print(f"Spread of loose / tight: {loose[0]:.1f} in the data, {about(loose[1], 1)} on the map")
print(f"Spread of many / few: {many[0]:.1f} in the data, {about(many[1], 1)} on the map")

# %% tags=["guard"]
assert loose[0] > 8 and 0.7 < loose[1] < 1.4
assert 0.75 < many[0] < 1.3 and many[1] > 2.5

# %% [markdown] tags=["slide"]
# ### P has already forgotten widths and gaps
#
# Each row hands out its shares of $P$ under a bell, whose width is set by the perplexity.
#
# - **Width.** A cluster ten times as wide gets bells ten times as wide, and so the same shares.
# - **Gaps.** Beyond the reach of the bell, every share is almost zero. "Far" and "five times as
#   far" look the same.
#
# If that is why gaps are lost, a bell that reaches every cluster should bring them back.

# %% [markdown]
# ### A large perplexity brings the gaps back
#
# Each cluster of "near and far" has 100 rows. At perplexity 200, a row needs more neighbours than
# its own cluster and the next can supply. `np.linalg.norm` gives the length of an arrow.


# %%
def gap_ratio(points):
    first, middle, last = centres(points, gaps.labels)
    return np.linalg.norm(last - middle) / np.linalg.norm(middle - first)


gap_maps = {p: TSNE(perplexity=p).fit_transform(gaps.X) for p in [30, 100, 200]}
print(f"Far gap / near gap in the data: {gap_ratio(gaps.X):.1f}")
for value in gap_maps:
    print(f"  at perplexity {value}: {about(gap_ratio(gap_maps[value]), 1)}")

# %% tags=["drawing", "slide"]
# Drawing: one row's bell at each perplexity, above the map
from course_utils.methods.tsne.affinities import conditional

own = np.flatnonzero(gaps.labels == 1)
row = own[np.linalg.norm(gaps.X[own] - gaps.X[own].mean(axis=0), axis=1).argmin()]
others = np.arange(len(gaps.X)) != row
squared = np.sum((gaps.X[others] - gaps.X[row]) ** 2, axis=1)
figure, axes = plt.subplots(2, 3, figsize=(12, 6))
for (above, below), (value, Z) in zip(axes.T, gap_maps.items(), strict=True):
    shares = conditional(squared[None], value)[0]
    slope, level = np.polyfit(squared[shares > 1e-9], np.log(shares[shares > 1e-9]), 1)
    x = np.linspace(-6, 66, 600)
    bell = np.exp(slope * (x - gaps.X[row, 0]) ** 2)
    above.fill_between(x, bell, color="0.85")
    for kind in range(3):
        places = gaps.X[gaps.labels == kind, 0]
        above.plot(places, -0.06 + 0 * places, plots.MARKERS[kind], color=plots.COLOURS[kind], ms=4)
    above.plot(x, bell, color="0.3", linewidth=1.2)
    above.set(title=f"perplexity {value}: one row's bell", xlabel="x₁", yticks=[], ylabel="share")
    plots.plot_map(Z, gaps.labels, below, f"the map: far / near = {gap_ratio(Z):.1f}", **PLAIN)
plots.show(
    "As the bell widens to reach the other clusters, the map's gaps regain their true ratio."
)

# %% tags=["guard"]
assert 4.8 < gap_ratio(gaps.X) < 5.2 and 0.6 < gap_ratio(gap_maps[30]) < 1.6
assert gap_ratio(gap_maps[30]) < gap_ratio(gap_maps[100]) < 3 < 3.8 < gap_ratio(gap_maps[200]) < 5.5
assert size_ratio(TSNE(perplexity=199).fit_transform(sizes.X), sizes.labels, 1) > 4

# %% [markdown]
# The gaps return, but only at a perplexity that rivals the number of rows, and at a price: two
# round clusters have become crescents, and the third a speck. For gaps, look at PCA or MDS as well.
#
# **A place to pause.** Save the notebook. When you return, run all the cells above this one.

# %% [markdown] tags=["slide"]
# ## Pure noise forms clumps
#
# Our third table is one round cloud of random numbers. We add a second cloud, with 100 columns.
# Neither has any clusters. How many of their maps would you have believed?

# %% tags=["slide"]
wide_cloud = datasets.blobs(centres=[0], rows=500, columns=100, random_state=SEED)
noise_maps = {}
for table in [cloud, wide_cloud]:
    for value in [2, 5, 30]:
        title = f"{table.X.shape[1]} columns, perplexity {value}"
        noise_maps[title] = TSNE(perplexity=value).fit_transform(table.X)
plots.plot_maps(noise_maps)
plots.show("Maps of pure noise. At low perplexities they break into many small clumps.")

# %% [markdown]
# Random points are never evenly spaced, and t-SNE tightens each chance huddle. To measure that,
# compare the distance to the nearest point with the spread of the whole picture. The control is a
# perfectly even grid, which has no huddles. scikit-learn's `kneighbors()` gives two tables: each
# row's distances to its nearest rows, and their row numbers.

# %%
from sklearn.neighbors import NearestNeighbors


def elbow_room(points):
    distances, nearest = NearestNeighbors(n_neighbors=1).fit(points).kneighbors()
    return distances.mean() / spread(points)


grid = np.array([[i, j] for i in range(22) for j in range(23)])
kept = {}
for name, points in [("noise", cloud.X), ("even grid", grid)]:
    kept[name] = elbow_room(TSNE(perplexity=5).fit_transform(points)) / elbow_room(points)
    print(f"{name}: the map at perplexity 5 keeps {about(kept[name])} of the elbow room")

# %% tags=["guard"]
assert kept["noise"] < 0.33 and kept["even grid"] > 2 * kept["noise"]

# %% [markdown] tags=["slide"]
# ## Lines bend, and rings come apart
#
# The next table is two straight lines in the plane. Which of its maps would you read as straight?


# %%
def three_maps(points):
    return {f"perplexity {p}": TSNE(perplexity=p).fit_transform(points) for p in [5, 30, 100]}


lines = datasets.parallel_lines(random_state=SEED)
line_maps = three_maps(lines.X)
one_line = TSNE(perplexity=30).fit_transform(lines.X[lines.labels == 0])

# %% tags=["drawing", "slide"]
# Drawing: two lines, their maps, and the map of one line alone
figure, axes = plt.subplots(2, 3, figsize=(12, 6))
plots.plot_map(lines.X, lines.labels, axes[0, 0], "data", **AS_DATA)
for ax, (title, Z) in zip(axes[1], line_maps.items(), strict=True):
    plots.plot_map(Z, lines.labels, ax, title, **PLAIN)
plots.plot_map(one_line, None, axes[0, 1], "one line alone, perplexity 30")
axes[0, 2].set_axis_off()
plots.show(
    "Two straight lines bend at perplexities 5 and 30, but not at 100. One alone is straight."
)

# %% tags=["guard"]
from sklearn.decomposition import PCA

across = [
    PCA().fit(points[:100]).explained_variance_ratio_[1]
    for points in (lines.X, one_line, line_maps["perplexity 100"], line_maps["perplexity 30"])
]
assert across[3] > 4 * max(across[:3])

# %% [markdown]
# Mapped alone at perplexity 30, a line stays straight. Its bend came from the other line, and says
# nothing about its own shape.

# %% [markdown] tags=["slide"]
# ### Linked rings cannot lie flat
#
# These two rings in three dimensions are linked like a chain. A flat picture must unlink them,
# cut them, or let them cross, which puts strangers side by side. Which does t-SNE do at each
# perplexity?

# %% tags=["slide"]
rings = datasets.linked_rings(random_state=SEED)
which_ring = np.where(rings.labels == 0, "one ring", "the other")
names = ("x₁", "x₂", "x₃")
view_map(rings.X, which_ring, title="linked rings: the data", axis_names=names, class_names=False)

# %% tags=["slide"]
ring_maps = three_maps(rings.X)
plots.plot_maps(ring_maps, which_ring, class_names=False)
plots.show("The rings lie apart at perplexities 5 and 30. At 100 they reach into each other.")

# %% tags=["guard"]
radii_apart = [pdist(centres(Z, rings.labels))[0] / spread(Z[:100]) for Z in ring_maps.values()]
assert min(radii_apart[:2]) > 2 > radii_apart[2]

# %% [markdown]
# ### Look for one perplexity that suits them all
#
# Try the tables yourself. Is there one perplexity that gets the sizes, the gaps and the shapes all
# right? Hover over a point to light up its true neighbours, the ten nearest in the data.

# %% tags=["slide"]
tables["lines"], tables["rings"] = lines, rings


def show_table(data, perplexity):
    table = tables[data]
    perplexity = min(perplexity, len(table.X) - 1)  # a row has no more neighbours than that
    run = TSNE(perplexity=perplexity).fit(table.X).run_
    title = f"{data}, perplexity {perplexity}"
    return view_map(run, table.labels, X=table.X, title=title, class_names=False)


slider = SelectionSlider(options=[5, 30, 100, 200], value=100)
explore(show_table, data=Dropdown(options=list(tables), value="rings"), perplexity=slider)

# %% [markdown] tags=["slide"]
# ## Read the axes and the loss before the shapes
#
# ### Exercise: diagnose a map
#
# Here is one more map of the digits, at perplexity 30. Why does it look like this?
#
# - (a) The run was stopped too early.
# - (b) The digits lie along thin lines in the data.
# - (c) The run diverged.
# - (d) The perplexity is too low.

# %% tags=["slide"]
odd = puzzling_run(X)
plots.plot_map(odd.position, labels, title="What went wrong?")
plots.show("A map of the digits, under one unit wide, in which the groups are thin spikes.")
print(f"loss at the start {about(odd.losses[0])}, for this map {about(odd.losses[-1])}")

# %% tags=["exercise"]
my_answer = ...

check("08-spikes", my_answer)  # stuck? hint("08-spikes") or solution("08-spikes")

# %% [markdown]
# ### Compare it with an ordinary run
#
# When you have answered, step through this run from its start. Watch the axes and the loss.

# %% tags=["slide"]
run = random_fits[0].run_
view_map(run, labels, title="an ordinary run on the digits")

# %% tags=["guard"]
assert odd.losses[-1] > 0.8 * run.losses[0] > 3 * run.losses[-1]

# %% [markdown]
# **A place to pause.** Save the notebook. When you return, run all the cells above this one.

# %% [markdown] tags=["slide"]
# ## Noise passes two tempting tests
#
# So far we have seen what to doubt. What can we believe? Two tests suggest themselves.
#
# 1. A real cluster should **come back** when the start or the perplexity changes.
# 2. The true neighbours of its rows should be **inside** it.
#
# Most clusters of digits will pass both. That means nothing until we know that noise fails.

# %% [markdown] tags=["slide"]
# ### Test 1: does the cluster come back?
#
# Compare a cluster $A$ in one map with a cluster $B$ in another by their **overlap**:
#
# $$
# \text{overlap}(A, B) = \frac{\text{rows in both}}{\text{rows in either}}
# $$
#
# A cluster's **persistence** is its overlap with its best match in each of the other maps, averaged
# over those maps. Near 1, it comes back every time.

# %% [markdown]
# ### Exercise: overlap
#
# Each cluster is a mask, with one True or False for every row of the data. Rows {1, 2, 3} and rows
# {2, 3, 4, 5} overlap by 2/5.


# %% tags=["exercise"]
def my_overlap(a, b):
    """Return a number from 0 to 1, for two masks of shape (n,). Neither is all False."""
    return ...


check("08-overlap", my_overlap)  # stuck? hint("08-overlap") or solution("08-overlap")

# %% [markdown]
# Finding clusters without labels is called **clustering**. To pick out a map's clumps we borrow
# scikit-learn's HDBSCAN, which looks for dense patches. It numbers them from 0, and gives -1 to
# points in none.

# %%
from sklearn.cluster import HDBSCAN

overlap = use("08-overlap")


def clumps_of(Z):
    """One mask for each clump of 15 rows or more."""
    found = HDBSCAN(min_cluster_size=15, min_samples=10, copy=True).fit_predict(Z)
    return [found == k for k in range(found.max() + 1)]


# %%
def persistence_of(clump, other_maps_clumps):
    best = []
    for others in other_maps_clumps:
        best.append(max([overlap(clump, other) for other in others], default=0))
    return np.mean(best)


# %% [markdown]
# (`default=0` is what `max` returns when a map has no clumps.) We make five maps of a table, each
# with its own start and a usual perplexity, and score the clumps of the first.


# %%
def try_five_maps(points):
    maps = []
    for k, value in enumerate([30, 10, 20, 30, 50]):
        tsne = TSNE(perplexity=value, init="random", random_state=SEED + k)
        maps.append(tsne.fit_transform(points))
    found = [clumps_of(Z) for Z in maps]
    scores = [persistence_of(clump, found[1:]) for clump in found[0]]
    return {"points": points, "maps": maps, "clumps": found[0], "persistence": scores}


trials = {"digits": try_five_maps(X), "round noise": try_five_maps(cloud.X)}

# %% [markdown]
# Noise need not be round: measurements that rise and fall together form a long cloud. We try ten
# long clouds, and keep the one that does best.

# %%
rng = np.random.default_rng(SEED)
long_trials = [try_five_maps(rng.normal(size=(200, 2)) * [10, 1]) for k in range(10)]
best = np.array([max(trial["persistence"], default=0) for trial in long_trials])
trials["long noise"] = long_trials[best.argmax()]  # argmax gives the place of the largest
print(f"Long clouds with a clump that persists above 0.9: {about(np.sum(best > 0.9), 0)} of 10")

# %% [markdown] tags=["slide"]
# ### Clumps of noise can come back too
#
# Here are maps of the digits, of round noise, and of the best of ten long clouds of noise. Each
# clump is outlined, and coloured by its persistence over five maps.

# %% tags=["drawing", "slide"]
# Drawing: the first map of each table, with its clumps outlined and coloured by persistence
from scipy.spatial import ConvexHull

figure, axes = plt.subplots(1, 3, figsize=(13, 4.6))
shades = plt.cm.ScalarMappable(plt.Normalize(0.3, 1), "viridis_r")
for ax, (name, trial) in zip(axes, trials.items(), strict=True):
    Z, scores = trial["maps"][0], trial["persistence"]
    ax.plot(*Z.T, ".", color="0.75", markersize=3)
    for clump, score in zip(trial["clumps"], scores, strict=True):
        ax.plot(*Z[clump].T, ".", color=shades.to_rgba(score), markersize=6)
        corners = Z[clump][ConvexHull(Z[clump]).vertices]
        ax.fill(*corners.T, fill=False, edgecolor="0.2", linewidth=0.8)
    ax.set(title=f"{name}: best {max(scores, default=0):.2f}", xlabel="z₁", ylabel="z₂")
    ax.set_aspect("equal", adjustable="datalim")
figure.colorbar(shades, ax=axes, label="persistence", extend="min")
plots.show("Most clumps of digits persist, and none of round noise. One of long noise does too.")

# %% tags=["guard"]
from course_utils import persistence

real, imagined = (np.array(trials[name]["persistence"]) for name in ["digits", "round noise"])
np.testing.assert_allclose(persistence(trials["digits"]["maps"], 15)[1], real, atol=0.05)
assert np.sum(real > 0.95) >= 4 and np.median(real) > np.median(imagined) + 0.1
assert best.max() > 0.95 and np.sum(best > 0.9) >= 2

# %% [markdown]
# Against round noise alone, the test would have looked sound. But every map is made from the same
# rows, so a chance gap in the long cloud is there to be found each time. Low persistence is a
# reason for doubt. High persistence is no reason for belief. (`persistence`, in `course_utils`,
# does these sums for any maps.)
#
# ### Exercise: do the neighbours stay inside?
#
# Now test 2. Row `i` of `neighbours` lists the row numbers of its $k$ nearest rows in the data.
# Indexing with row numbers looks each one up: `members[[4, 0]]` is `members[4]` and `members[0]`.


# %% tags=["exercise"]
def my_share_inside(neighbours, members):
    """Return the share of the members' neighbours that are members too, from 0 to 1.

    neighbours has shape (n, k). members is a mask of shape (n,), with at least one True.
    """
    return ...


check("08-inside", my_share_inside)  # stuck? hint("08-inside") or solution("08-inside")

# %% [markdown] tags=["slide"]
# ### Test 2: half of a cloud keeps its neighbours better than the eights do
#
# A group's score is the share of its rows' ten nearest neighbours that are in the group too. We
# score every clump. Then we score two groups that owe nothing to a map: the real eights, and the
# right-hand half of the round noise.

# %%
share_inside = use("08-inside")

nearest = {}
for name, trial in trials.items():
    distances, nearest[name] = NearestNeighbors(n_neighbors=10).fit(trial["points"]).kneighbors()
    trial["inside"] = [share_inside(nearest[name], clump) for clump in trial["clumps"]]

eights = share_inside(nearest["digits"], labels == 8)
half = share_inside(nearest["round noise"], cloud.X[:, 0] > 0)
print(f"Neighbours inside: the eights {about(eights)}, half of the noise {about(half)}")

# %% tags=["drawing", "slide"]
# Drawing: every clump's two scores
figure, ax = plt.subplots(figsize=(8.5, 4.6))
for marker, (name, trial) in zip(plots.MARKERS, trials.items(), strict=False):
    ax.plot(trial["persistence"], trial["inside"], marker, markersize=10, alpha=0.8, label=name)
for score, name in [(eights, "the real eights"), (half, "half of the round noise")]:
    ax.axhline(score, color="0.4", linestyle=":", linewidth=1.2)
    ax.text(0.01, score + 0.003, name, color="0.3", size=12)
ax.set(xlabel="test 1: persistence", ylabel="test 2: share of neighbours inside", xlim=(0, 1.03))
ax.set_title("Each mark is one clump. The top right passes both tests")
figure.legend(loc="outside right center")
plots.show("A clump of long noise lies among the best clumps of digits, high on both tests.")

# %% tags=["guard"]
assert half > eights + 0.03
assert max(np.minimum(trials["long noise"]["persistence"], trials["long noise"]["inside"])) > 0.93

# %% [markdown]
# Only rows near a border can have neighbours across it, and a large group in few columns has few
# such rows. The score rewards a short border, whether or not the border runs through empty ground.
# Change only the number of columns, and the same cut through noise scores far less.

# %%
distances, wide_nearest = NearestNeighbors(n_neighbors=10).fit(wide_cloud.X).kneighbors()
wide_half = share_inside(wide_nearest, wide_cloud.X[:, 0] > 0)
print(f"Half of the noise: {about(half)} in 2 columns, {about(wide_half)} in 100")

# %% tags=["guard"]
assert wide_half < 0.65

# %% [markdown]
# See how high you can score with a false cluster. Press **Lasso**, draw round part of the noise,
# then click the next cell and run it. Try a large group, then a small one.

# %%
view = view_map(trials["round noise"]["maps"][0], X=cloud.X, title="round noise: lasso any group")
view

# %% tags=["notebook-only"]
members = np.zeros(len(cloud.X), dtype=bool)  # all False
members[view.selected] = True
if members.any():
    print(f"Neighbours inside: {about(share_inside(nearest['round noise'], members))}")
else:
    print("Lasso some points, then click this cell and run it again.")

# %% [markdown] tags=["slide"]
# ### Groups chosen for differing will differ
#
# It is also tempting to find that two clumps' measurements differ, and report a discovery. Try it
# on the noise. We cut its map in two with **k-means**, which splits points into $k$ compact groups.
# Then we give every row fresh random measurements, which the map never saw.

# %%
from sklearn.cluster import KMeans


def cut_in_two(points):
    """A mask for one side of the t-SNE map."""
    Z = TSNE(random_state=SEED).fit_transform(points)
    return KMeans(2, n_init=10, random_state=SEED).fit_predict(Z) == 1


# %% tags=["slide"]
side = cut_in_two(cloud.X)
fresh = np.random.default_rng(SEED + 1).normal(size=cloud.X.shape)
apart = [pdist(centres(points, side.astype(int)))[0] for points in (cloud.X, fresh)]
print("Distance between the two groups' centres, in standard deviations")
print(f"  in the columns that made the map: {about(apart[0], 1)}")
print(f"  in fresh columns: {about(apart[1], 1)}")

# %% tags=["guard"]
assert apart[0] > 1.2 and apart[1] < 0.4

# %% [markdown]
# Of course the groups differ: we chose them *because* they differ. A statistical test of that
# difference would be fooled in the same way. We need to ask about something that cutting a cloud in
# two does not create.

# %% [markdown] tags=["slide"]
# ## Real clusters have a valley between them
#
# Walk from the centre of one group to the centre of the other, **in the table**, and notice how
# crowded it is. Between two halves of one cloud, you cross its crowded middle. Between two
# clusters, you cross a **valley**, where there are few rows.
#
# To see it, give each row a position $t$ along the walk: 0 at one centre, $a$, and 1 at the other,
# $b$.

# %% tags=["drawing", "slide"]
# Drawing: points dropped onto the line from a to b
a, b = np.array([1.0, 1]), np.array([5.0, 3])
figure, ax = plt.subplots(figsize=(8, 4.4))
ax.plot(*np.array([a - 0.3 * (b - a), b + 0.6 * (b - a)]).T, color="0.6", linewidth=1.5)
ax.plot(*np.array([a, b]).T, "ko-", markersize=9)
ax.annotate("a = (1, 1)\nt = 0", a, (4, -36), textcoords="offset points")
ax.annotate("b = (5, 3)\nt = 1", b, (-70, 10), textcoords="offset points")
for point, place, offset in [
    ((2, 4), 0.5, (-30, 10)),
    ((5, 1), 0.8, (10, -14)),
    ((8, 2), 1.5, (10, -8)),
]:
    foot = a + place * (b - a)
    ax.plot(*np.array([point, foot]).T, "--", color=plots.COLOURS[0], linewidth=1.4)
    ax.plot(*point, "s", *foot, ".", color=plots.COLOURS[0], markersize=9)
    ax.annotate(f"{point}\nt = {place}", point, offset, textcoords="offset points")
ax.set(aspect="equal", xlim=(-0.5, 9.5), ylim=(0, 5.2), xlabel="x₁", ylabel="x₂")
ax.set_title("Each row drops straight onto the line")
plots.show("Three points drop at right angles onto the line from a to b, at t = 0.5, 0.8 and 1.5.")

# %% [markdown]
# ### Exercise: the position along the line
#
# Work out the formula yourself. It must give 0 for $a$ and 1 for $b$, and must not change when a
# point moves at right angles to the line. Try it by hand on the three points in the picture.


# %% tags=["exercise"]
def my_positions(points, a, b):
    """Return t for each row of points: shape (n,). It may be below 0 or above 1.

    points has shape (n, columns). a and b are different points, each of shape (columns,).
    """
    return ...


check("08-positions", my_positions)  # stuck? hint("08-positions") or solution("08-positions")

# %% [markdown] tags=["slide"]
# ### Count the rows in three windows
#
# The windows are at $t = 0$, $0.5$ and $1$. Each holds the rows that are less than $0.25$ from its
# centre.
#
# Data with no clusters forms a single hill, but the top of that hill could be anywhere. Only one of
# the next three pictures has a valley. What do its counts show that the others' do not?

# %% tags=["drawing", "slide"]
# Drawing: a hill, a slope and a valley, with the rows in each window
x = np.linspace(-0.6, 1.6, 441)
grounds = {
    "a hill": np.exp(-((x - 0.5) ** 2) / 0.7),
    "a slope": np.exp(-((x + 0.3) ** 2) / 0.2) + 0.5 * np.exp(-((x + 0.3) ** 2) / 1.5),
    "a valley": np.exp(-(x**2) / 0.07) + 0.5 * np.exp(-((x - 1) ** 2) / 0.07),
}
figure, axes = plt.subplots(1, 3, figsize=(12, 3.4), sharey=True)
for ax, (name, height) in zip(axes, grounds.items(), strict=True):
    ax.plot(x, height / height.max(), color="0.2")
    for centre, colour in zip([0, 0.5, 1], [0, 1, 0], strict=True):
        window = np.abs(x - centre) < 0.25
        ax.fill_between(x[window], height[window] / height.max(), color=plots.COLOURS[colour], lw=0)
        ax.text(
            centre, 1.06, round(100 * height[window].sum() / height.sum()), ha="center", size=17
        )
    ax.set(title=name, xlabel="position t", xticks=[0, 0.5, 1], yticks=[], ylim=(0, 1.25))
axes[0].set_ylabel("how crowded")
plots.show(
    "Counts in three windows: highest in the middle, falling steadily, lowest in the middle."
)

# %% [markdown] tags=["slide"]
# ### Exercise: set the bar
#
# This is the heart of the test, and it is yours to design. Suppose that you know only the two end
# counts. Leaving chance aside, how low can the middle count of a single hill go? Call that number
# the **bar**. A middle count below the bar is a sign of a valley.


# %% tags=["exercise"]
def my_valley(t):
    """Return two numbers: the count in the middle window, and the bar.

    t has shape (n,). A row exactly on the edge of a window is not in it.
    """
    return ...


check("08-valley", my_valley)  # stuck? hint("08-valley") or solution("08-valley")

# %% [markdown] tags=["slide"]
# ### Could chance have dug the valley?
#
# Say the middle holds 1 row, and the bar is 9. On level ground, each of those 10 rows was as likely
# to land in the middle as not, like a tossed coin. Of the 1,024 ways for 10 coins to fall, 11 have
# one head or none: a **chance** of about 0.01.
#
# We chose the groups for looking apart, so we ask for better than that: below 0.005.

# %% [markdown]
# SciPy's `binom.cdf(heads, tosses, 0.5)` gives the chance of that many heads or fewer.
#
# One trap remains. A row helps to place its own group's centre, and so draws that end of the line
# towards itself. With many columns, that alone can dig a valley. The cure is to place the centres
# with half of the rows, and count the other half. `A[0::2]` is every second row from row 0, and
# `np.vstack` stacks tables.

# %%
from scipy.stats import binom

positions = use("08-positions")
valley = use("08-valley")


def walk(A, B):
    a, b = A[0::2].mean(axis=0), B[0::2].mean(axis=0)
    return positions(np.vstack([A[1::2], B[1::2]]), a, b)


def chance(t):
    middle, bar = valley(t)
    return binom.cdf(middle, middle + bar, 0.5)


# %% [markdown]
# Is the cure needed? Take 60 rows of noise with 2,000 columns, and call the first 30 a group.

# %%
noise = np.random.default_rng(SEED).normal(size=(60, 2000))
A, B = noise[:30], noise[30:]
careless = positions(noise, A.mean(axis=0), B.mean(axis=0))
print(f"Counting the rows that placed the centres: chance {chance(careless):.9f}")
print(f"Counting the other rows: chance {chance(walk(A, B)):.9f}")

# %% tags=["guard"]
assert chance(careless) < 1e-6 and chance(walk(A, B)) > 0.5
assert np.isclose(binom.cdf(1, 10, 0.5), 11 / 1024)
worked = positions(np.array([[2.0, 4], [5, 1], [8, 2]]), np.array([1.0, 1]), np.array([5.0, 3]))
np.testing.assert_allclose(worked, [0.5, 0.8, 1.5])

# %% [markdown] tags=["slide"]
# ### `find_clusters` runs the test on a whole table
#
# 1. A t-SNE map proposes groups, usually too many.
# 2. Adjacent groups are tested for a valley, in the table.
# 3. The pair with the weakest valley is merged, until every valley left is convincing.
#
# It gives every row a cluster number. If they are all 0, it found no clusters.

# %% [markdown]
# It tilts the line to suit the groups' shapes, tries several windows, and leaves out one row at a
# time instead of half. On the digits we can check it against evidence that it never saw: the
# labels. `np.bincount` counts how often each whole number occurs.

# %%
from course_utils import find_clusters

clusters = find_clusters(X, random_state=SEED)
matching = 0
for k in np.unique(clusters):
    matching += np.bincount(labels[clusters == k]).max()
print(f"Clusters among the digits: {about(clusters.max() + 1, 0)}")
print(f"Share of rows that have their cluster's commonest label: {about(matching / len(X))}")

# %% tags=["guard"]
from sklearn.metrics import adjusted_rand_score

assert 10 < clusters.max() + 1 < 17 and matching / len(X) > 0.9
assert adjusted_rand_score(labels, clusters) > 0.75

# %% [markdown]
# There are more than ten. Here is the centre of each, under its number of rows. Some digits are
# written in more than one way.

# %%
plots.plot_images(centres(X, clusters), titles=np.bincount(clusters), columns=7)
plots.show("The mean image and size of each cluster. The digit 1 appears in several styles.")

# %% [markdown] tags=["slide"]
# ## Your test tells clusters from noise
#
# Three tables of noise, and three with clusters. Each map is cut in two, with no labels, so every
# table offers two groups. Your code then looks for the valley between them.

# %% tags=["finale"]
cases = {"round noise": cloud.X, "long noise": trials["long noise"]["points"]}
cases["wide noise"] = wide_cloud.X
cases["two blobs"] = datasets.blobs(centres=[0, 6], columns=10, random_state=SEED).X
cases["zeros and sixes"] = X[(labels == 0) | (labels == 6)]
cases["threes and eights"] = X[(labels == 3) | (labels == 8)]
walks, yours, library = {}, {}, {}
for name, points in cases.items():
    side = cut_in_two(points)
    walks[name] = walk(points[side], points[~side])  # ~ swaps True and False
    yours[name] = "clusters" if chance(walks[name]) < 0.005 else "none"
    library[name] = "clusters" if find_clusters(points).max() > 0 else "none"
    print(f"{name:18} your test: {yours[name]:9} find_clusters: {library[name]}")

# %% tags=["drawing", "slide"]
# Drawing: the rows along each walk, with the verdict
figure, axes = plt.subplots(2, 3, figsize=(12, 6), sharex=True)
for ax, (name, t) in zip(axes.flat, walks.items(), strict=True):
    heights, edges, bars = ax.hist(t, np.linspace(-0.75, 1.75, 21), color="0.75")
    for edge, patch in zip(edges, bars, strict=False):
        if -0.25 <= edge < 1.25:
            patch.set_color(plots.COLOURS[1 if 0.25 <= edge < 0.75 else 0])
    middle, bar = valley(t)
    verdict = "a valley" if yours[name] == "clusters" else "no valley"
    ax.set(title=f"{name}: {verdict}\nmiddle {middle:.0f}, bar {bar:.0f}", xticks=[0, 0.5, 1])
    ax.yaxis.get_major_locator().set_params(integer=True, nbins=4)
figure.supxlabel("position t, from one group's centre to the other's")
figure.supylabel("rows")
plots.show("Each table of noise is a single hill. Each table with clusters dips in the middle.")

# %% tags=["guard"]
assert list(yours.values()) == list(library.values()) == ["none"] * 3 + ["clusters"] * 3

# %% [markdown]
# To be fair to the long noise, let it offer the very clump that did best in the tempting tests.

# %%
trial = trials["long noise"]
clump = trial["clumps"][np.argmax(trial["persistence"])]
t = walk(trial["points"][clump], trial["points"][~clump])
print(f"Persistence {about(max(trial['persistence']))}, but chance {about(chance(t))}")

# %% tags=["guard"]
assert chance(t) > 0.005

# %% [markdown]
# Your test asks for a chance below 0.005, and is not fooled.
#
# Know its limits too. "None" means that no valley was shown: clusters that overlap, or have very
# few rows, can be missed. And the walk is straight, so a curled sheet can seem to have a valley,
# while the linked rings seem to have none. The best evidence still comes from outside the map: new
# rows, another measurement, or labels that it never saw.

# %% [markdown] tags=["slide"]
# ## What to remember
#
# - A t-SNE map tells you who is near whom. At a usual perplexity, sizes, gaps and shapes mean
#   little.
# - Start from PCA, let the run finish, and try several perplexities.
# - Noise forms clumps, and they can persist, keep their neighbours and differ.
# - Before you trust a test, give it data with nothing in it.
# - Let the map propose clusters. Look for the valley in the table.

# %%
progress()

# %% [markdown]
# ## Further reading
#
# - Wattenberg, Viégas and Johnson,
#   [How to Use t-SNE Effectively](https://distill.pub/2016/misread-tsne/) (Distill, 2016). The
#   experiments on sizes, gaps, noise and shapes here follow theirs, and they have more to run in
#   your browser.
# - Kobak and Berens,
#   [The art of using t-SNE for single-cell transcriptomics](https://www.nature.com/articles/s41467-019-13056-x)
#   (Nature Communications, 2019): how a PCA start and other settings give a more faithful layout
#   for large biological tables.
