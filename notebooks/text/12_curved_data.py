# %% [markdown] tags=["slide"]
# # 12. Curved data: unrolling a surface
#
# **If data lies on a curved surface, can we lay that surface flat?**
#
# In about 80 minutes, with two places to pause, you will:
#
# - see distances fail in many dimensions, and real data escape;
# - measure distance along a surface, and unroll it with Isomap;
# - ruin that map with a single false link;
# - make two maps from eigenvectors.

# %% [markdown]
# **From earlier lessons.** *PCA* casts the widest flat shadow. A matrix stretches an *eigenvector*
# without turning it, by a factor called its *eigenvalue* (lesson 04). *MDS* moves the points of a
# map until their distances $\hat y$ match the targets $y$, as if a spring joined each pair.
# *Relative stress*, $S$, is the typical error as a share of the typical distance (05 and 06). A
# row's *neighbours* are the rows nearest to it (07). The *MNIST* digits have 28 by 28 pixels (10).

# %% [markdown] tags=["slide"]
# ## In many dimensions, distances become alike
#
# Fill a table with random numbers, and measure the distance between every two rows.
#
# With two columns, some pairs are close and some are far apart. What do you expect with 784
# columns, as many as an MNIST digit has pixels?

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy.spatial.distance import cdist, pdist

from course_utils import about, check, datasets, hint, plots, solution, use, watch  # noqa: F401

SEED = 0
n = 400
rng = np.random.default_rng(SEED)
noise = {columns: rng.uniform(size=(n, columns)) for columns in [2, 10, 100, 784]}

# %% tags=["drawing", "slide"]
# Drawing: the distances in four tables of noise
figure, axes = plt.subplots(1, 4, figsize=(12, 3.2), sharex=True)
for ax, (columns, table) in zip(axes, noise.items(), strict=True):
    distances = pdist(table)
    ax.hist(distances / distances.mean(), bins=np.linspace(0, 2.5, 76))
    ax.set(title=f"{columns} columns of noise", xlabel="distance / mean distance", yticks=[])
axes[0].set_ylabel("number of pairs")
plots.show("The distances spread widely with 2 columns, and form one thin spike with 784.")

# %% [markdown]
# A squared distance is a sum, with one squared gap from each column. Over many independent columns
# the luck evens out: one die may show 1 or 6, but the mean of 784 dice is always near 3.5. This is
# one part of the **curse of dimensionality**. Our maps are built on near and far, so it matters.
#
# ### Exercise: how alike are the distances?
#
# For each row, divide the distance to its nearest neighbour by its mean distance to the other rows.
# A row whose distances to the others are 1, 4 and 7 scores $1/4$. We shall call the mean of these
# scores the table's *likeness*. `np.sort(Y, axis=1)` puts each row in rising order.


# %% tags=["exercise"]
def my_likeness(Y):
    """One number, from the (n, n) table of distances Y. A row is not its own neighbour."""
    return ...


check("12-likeness", my_likeness)  # stuck? hint("12-likeness") or solution("12-likeness")

# %% [markdown] tags=["slide"]
# ### Real data escapes
#
# **Likeness** is a row's nearest distance over its mean distance. At 1, "nearest" means nothing.
#
# We try 400 real digits of 784 pixels, with two controls of the same width:
#
# - Shuffle each pixel's column on its own. It keeps its values, but loses its ties to the others.
# - Make all 784 columns by mixing just two random numbers.

# %% tags=["slide"]
likeness = use("12-likeness")

mnist = datasets.mnist()
digits = mnist.X[rng.choice(len(mnist.X), n, replace=False)]
tables = {
    "noise, 2 columns": noise[2],
    "noise, 784 columns": noise[784],
    "digits": digits,
    "digits, each column shuffled": rng.permuted(digits, axis=0),  # a new order for each column
    "784 columns mixed from 2": noise[2] @ rng.normal(size=(2, 784)),
}
for name, table in tables.items():
    print(f"likeness {likeness(cdist(table, table)):.2f}   {name}")

# %% tags=["guard"]
scores = [likeness(cdist(table, table)) for table in tables.values()]
assert np.allclose(scores, [0.05, 0.94, 0.58, 0.9, 0.05], atol=0.04)

# %% [markdown] tags=["slide"]
# What counts is not the number of columns, but the number of ways in which rows can differ. A
# digit's pixels change together, as its strokes slant or thicken.
#
# So we may hope that real data lies near a **manifold**: a curve or surface of few dimensions, bent
# through a space of many. Close up, a manifold looks flat, as the Earth does.

# %% [markdown]
# Our test does not prove that the digits form a surface: clusters lower the likeness too. So we
# begin with a surface that we make ourselves.

# %% [markdown] tags=["slide"]
# ## The Swiss roll is a flat sheet, rolled up
#
# Scatter 400 points on a sheet 90 long and 12 wide, and roll it up without stretching it.
#
# Each method gets only the three coordinates of the rolled points. We keep the flat sheet as the
# truth, and colour each point by its place along it. **Can a method give the sheet back?**

# %%
from course_utils import descend, explore, progress, view_map

sheet = np.random.default_rng(SEED).uniform([0, 0], [90, 12], size=(n, 2))
along, across = sheet[:, 0], sheet[:, 1]
angle = np.sqrt(2 * along + 20)  # the radius too: a turn further out uses more of the sheet
X = np.column_stack([angle * np.cos(angle), across, angle * np.sin(angle)])
straight = cdist(X, X)

# %% tags=["drawing", "slide"]
# Drawing: the Swiss roll, to turn by dragging
BY_PLACE = {"colour": along, "colour_name": "place along the sheet"}
view_map(X, axis_names=("x₁", "x₂", "x₃"), title="The Swiss roll. Drag to turn it", **BY_PLACE)

# %% [markdown]
# ### Exercise: springs, with some left out
#
# We need lesson 06's gradient, with one new power. Soon some pairs will have no target, and so no
# spring. We mark those in the table `Y` with `np.inf`, infinity. The loss is the mean of
# $(\hat y - y)^2$ over the $m$ springs that remain:
#
# $$
# \frac{\partial J}{\partial z_i} = \frac{2}{m} \sum_{j \text{ joined to } i}
# \frac{\hat y_{ij} - y_{ij}}{\hat y_{ij}} \, (z_i - z_j)
# $$
#
# `np.isfinite(Y)` is true wherever `Y` is an ordinary number, the diagonal included. Infinity times
# zero is NaN, so choose with `np.where`. Start from your old answer if you have it, and try
# `watch("12-gradient", my_gradient)` in a new cell.


# %% tags=["exercise"]
def my_gradient(Z, Y):
    """The gradient, in the shape of Z: (n, axes). Y is (n, n), with zeros on its diagonal.

    A spring may have length zero. Two points in one place do not push or pull each other.
    """
    return ...


check("12-gradient", my_gradient)  # stuck? hint("12-gradient") or solution("12-gradient")

# %% [markdown]
# `mds` descends on your gradient. `np.triu` keeps what lies above the diagonal, so that each spring
# counts once. With every spring present, the learning rate is very nearly lesson 06's.
# A `pace` below 1 slows it down.

# %%
gradient = use("12-gradient")


def mds(Y, start, steps=50, pace=1):
    springs = np.triu(np.isfinite(Y), 1)
    busiest = np.isfinite(Y).sum(axis=1).max()
    alpha = pace * springs.sum() / (2 * busiest)

    def objective(Z):
        errors = cdist(Z, Z)[springs] - Y[springs]
        return np.mean(errors**2), gradient(Z, Y)

    return descend(objective, start, alpha, steps, momentum=0.8)


# %% [markdown] tags=["slide"]
# ## PCA and MDS leave it rolled up
#
# We score each map by its relative stress $S$ **against the flat sheet**. A score of 0 means that
# the sheet is back.
#
# If MDS fails, it might only be stuck in a local minimum. As a control, we also start it from the
# right answer.

# %%
from sklearn.decomposition import PCA


def sheet_stress(Z):
    return np.linalg.norm(pdist(Z) - pdist(sheet)) / np.linalg.norm(pdist(sheet))


Z_pca = PCA(2).fit_transform(X)
rolled = {
    "PCA": Z_pca,
    "MDS from PCA": mds(straight, Z_pca).position,
    "MDS from the sheet": mds(straight, sheet).position,
}


# %% tags=["drawing", "slide"]
# Drawing: three maps of the roll
def draw_scored(maps):
    titled = {f"{name}: S = {sheet_stress(Z):.2f}": Z for name, Z in maps.items()}
    plots.plot_maps(titled, **BY_PLACE)


draw_scored(rolled)
plots.show("All three maps are coils, with distant parts of the sheet side by side.")

# %% tags=["guard"]
assert min(sheet_stress(Z) for Z in rolled.values()) > 0.65

# %% [markdown]
# PCA looks at the roll from its end, which squashes the sheet's width to nothing. MDS keeps the
# coil too. Even when we hand it the flat sheet, it crumples it up again. So the fault is in the
# targets: a straight line from one layer to the next cuts through empty air.

# %% [markdown] tags=["slide"]
# ## Trust only the short distances
#
# Over a short distance the sheet is nearly flat, and a straight line stays close to it.
#
# So join each row to its $k$ nearest neighbours, and forget every other distance. Points with links
# between them are called a **graph**, and each link is an **edge**. This one is the **neighbour
# graph**.

# %% [markdown]
# ### Exercise: the neighbour graph
#
# Join two rows if *either* is among the other's $k$ nearest. Say that A, B and C lie on a line at
# 0, 1 and 3, with $k = 1$. A and B choose each other, and C chooses B. The edges are AB and BC, and
# the table has `np.inf` for AC. For two masks, `first | second` is true where either one is.


# %% tags=["exercise"]
def my_neighbour_graph(Y, k):
    """An (n, n) table: Y's distance where there is an edge, np.inf where not, 0 on the diagonal.

    Y is the (n, n) table of distances. No two distances in a row of Y are equal.
    """
    return ...


check("12-graph", my_neighbour_graph)  # stuck? hint("12-graph") or solution("12-graph")

# %%
neighbour_graph = use("12-graph")

G = neighbour_graph(straight, 8)
edges = np.triu(np.isfinite(G), 1)
print(f"With k = 8, {edges.sum():,} of the {n * (n - 1) // 2:,} pairs are joined.")

# %% tags=["drawing", "slide"]
# Drawing: the graph from the end of the roll, with two ways from one layer to the next
from matplotlib.collections import LineCollection
from scipy.sparse.csgraph import shortest_path


def draw_edges(ax, places, joined, **style):
    ax.add_collection(LineCollection(places[np.argwhere(joined)], **style))
    ax.autoscale()
    ax.set_aspect(1)


apart = cdist(sheet, sheet)
inner = cdist([[10, 6]], sheet).argmin()
outer = np.where(apart[inner] > 30, straight[inner], np.inf).argmin()
walked, came_from = shortest_path(G, indices=inner, return_predecessors=True)
route = [outer]
while came_from[route[-1]] >= 0:
    route.append(came_from[route[-1]])

end_on = X[:, [0, 2]]
figure, ax = plt.subplots(figsize=(9, 4.6))
draw_edges(ax, end_on, edges, color="grey", linewidth=0.6, label="the graph's edges")
ax.plot(*end_on[route].T, "o-", label=f"along the edges: {walked[outer]:.0f}")
through = f"straight: {straight[inner, outer]:.0f}"
ax.plot(*end_on[[inner, outer]].T, "s--", color=plots.COLOURS[2], label=through)
ax.set(title="Two distances between the same two points", xlabel="x₁", ylabel="x₃")
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
plots.show("A short dashed line jumps between two layers. The route by edges makes a full turn.")

# %% [markdown] tags=["slide"]
# ## Long distances are sums of short ones
#
# An ant on the roll must walk round. The length of its shortest walk is the **geodesic distance**.
# We estimate it by the **shortest path** along the graph's edges.
#
# To find all the paths, take each row in turn as a *stop*. For every pair $i$ and $j$, ask: is it
# shorter to go from $i$ to the stop and on to $j$? If so, keep that length.

# %% [markdown]
# Take a chain of four points, whose edges are AB = 1, BC = 2 and CD = 4.
#
# | Best so far | A to C | B to D | A to D |
# |---|---|---|---|
# | At first, and after stop A | ∞ | ∞ | ∞ |
# | After stop B | 1 + 2 = **3** | ∞ | ∞ |
# | After stop C | 3 | 2 + 4 = **6** | 3 + 4 = **7** |
#
# The 7 builds on the 3 that an earlier round found. After each round, the table holds the best
# routes that pass only through the stops tried so far. So one round for each row finds them all.
#
# ### Exercise: every shortest path
#
# Use one loop, over the stops, and let broadcasting try all the pairs at once. `np.minimum(a, b)`
# takes the smaller of each two matching entries.


# %% tags=["exercise"]
def my_shortest_paths(G):
    """The (n, n) table of shortest paths in the graph G, with np.inf where there is no route."""
    return ...


check("12-paths", my_shortest_paths)  # stuck? hint("12-paths") or solution("12-paths")

# %%
shortest_paths = use("12-paths")

paths = shortest_paths(G)

# %% tags=["drawing", "slide"]
# Drawing: both kinds of distance against the truth
figure, axes = plt.subplots(1, 2, figsize=(10, 4.2), sharey=True)
for ax, table, title in zip(axes, [straight, paths], ["Straight", "Shortest path"], strict=True):
    ax.plot(apart[::10].ravel(), table[::10].ravel(), ".", markersize=2, alpha=0.3)
    ax.axline((0, 0), slope=1, color="black", linewidth=1)
    ax.set(title=title, xlabel="true distance on the sheet")
axes[0].set_ylabel("measured distance")
plots.show("Straight distances are right only when short. The paths follow the diagonal all along.")

# %% tags=["guard"]
assert np.allclose(paths, shortest_path(G)) and 1 < paths.sum() / apart.sum() < 1.12
assert straight.max() < 30

# %% [markdown]
# Each dot is a pair. No straight distance reaches 30, although the sheet is 90 long. The paths
# follow the truth. They run a little over, since a path must zigzag from point to point.
#
# **A place to pause.** Save the notebook. When you come back, run all the cells above this one.

# %% [markdown] tags=["slide"]
# ## Isomap is MDS on the shortest paths
#
# 1. Join each row to its $k$ nearest neighbours.
# 2. Find the shortest path between every two rows.
# 3. Give those lengths to MDS as its targets.
#
# That is **Isomap**. The gradient and the start are the same as before: only the targets are new.
# The first 40 steps are slowed down, so that you can watch. Play the run.

# %% tags=["slide"]
slowly = mds(paths, start=Z_pca, steps=40, pace=0.03)
unrolling = slowly + mds(paths, slowly.position, steps=80)  # + joins two runs
print("Against the flat sheet, S =", about(sheet_stress(unrolling.position)))
view_map(unrolling, title="Isomap unrolls the Swiss roll", **BY_PLACE)

# %% [markdown] tags=["slide"]
# ### Did we need the paths?
#
# The coil opens, and the sheet gets its width back. But perhaps it was enough to drop the false
# distances. As a control, put springs on the edges alone.
#
# We try that from PCA's coil, and from the unrolled map.

# %% tags=["slide"]
edges_only = {"PCA's coil": mds(G, Z_pca, 100), "the unrolled map": mds(G, unrolling.position)}
for name, run in edges_only.items():
    J, S = run.losses[-1], sheet_stress(run.position)
    print(f"Edges alone, from {name}: J = {about(J, 3)}, S = {about(S)}")

# %% tags=["guard"]
coiled, flat = edges_only.values()
assert sheet_stress(unrolling.position) < 0.1 and sheet_stress(flat.position) < 0.1
assert sheet_stress(coiled.position) > 0.65 and flat.losses[-1] < coiled.losses[-1]

# %% [markdown]
# The flat map has the lower loss, but descent from the coil does not find it. Short springs say
# nothing about two layers that lie side by side. The long paths are what push them apart.

# %% [markdown] tags=["slide"]
# ## The graph decides everything
#
# With too few neighbours, the graph falls into **pieces** that no path joins. With too many, an
# edge jumps between layers: a **short cut**.
#
# Move $k$. The upper picture draws the graph on the true sheet, where a short cut shows as a long
# red line. Which values of $k$ work?

# %% tags=["drawing", "slide"]
# Drawing: the graph and its map, with a slider for k
from ipywidgets import SelectionSlider
from scipy.sparse.csgraph import connected_components


def faults(graph):
    """How many pieces there are, and a mask of the edges that leave the sheet."""
    joined = np.isfinite(graph)
    return connected_components(joined)[0], np.triu(joined & (apart > 20))


def show_k(k):
    graph = neighbour_graph(straight, k)
    pieces, cuts = faults(graph)
    Z = mds(shortest_paths(graph), Z_pca).position
    _, (top, bottom) = plt.subplots(2, figsize=(9, 5.6), height_ratios=[1, 2])
    draw_edges(top, sheet, np.triu(np.isfinite(graph), 1), color="grey", linewidth=0.6)
    draw_edges(top, sheet, cuts, color=plots.COLOURS[2], linewidth=1.5)
    top.set(title=f"Pieces: {pieces}. Short cuts: {cuts.sum()}", xlabel="along", ylabel="across")
    level = PCA(2).fit_transform(Z)  # turned to lie along the page
    plots.plot_map(level, ax=bottom, title=f"Isomap: S = {sheet_stress(Z):.2f}", **BY_PLACE)
    plots.show(f"The graph for k = {k} on the true sheet, above the map that it gives.")


explore(show_k, k=SelectionSlider(options=[2, 3, 5, 8, 10, 12, 15, 20, 40], value=8))

# %% tags=["guard"]
found = {k: faults(neighbour_graph(straight, k)) for k in [3, 8, 15]}
assert found[3][0] > 1 and found[8][0] == 1 and not found[8][1].any() and found[15][1].any()
halves = [X + np.outer(along > 45, [0, gap, 0]) for gap in [100, 1000]]
near, far = (shortest_path(neighbour_graph(cdist(half, half), 8)) for half in halves)
assert np.isinf(near).any() and np.allclose(near, far)

# %% [markdown]
# At 3 the graph is in pieces, and by 15 it has short cuts. With real data there is no true sheet to
# draw on. You can still count the pieces, and see whether the map survives a change of $k$.
#
# ### Exercise: a graph in pieces
#
# Your own data gives a graph in two pieces, so many paths are infinite. What should you do?
#
# - (a) Replace each infinity by zero.
# - (b) Replace each by a large number, and report the gap on the map.
# - (c) Raise $k$, or map each piece by itself.
# - (d) Take more steps, until the pieces find their places.

# %% tags=["exercise"]
my_answer = ...

check("12-pieces", my_answer)  # stuck? hint("12-pieces") or solution("12-pieces")

# %% [markdown]
# ### Exercise: predict the damage
#
# Our good graph has some 1,900 edges. We add just one, straight from one layer to the next. What
# happens to the targets that MDS is given?
#
# - (a) One of them changes, and the rest outvote it.
# - (b) Only the paths that start or end at those two points change.
# - (c) Many paths get much longer.
# - (d) Many paths get much shorter.

# %% tags=["exercise"]
my_answer = ...

check("12-short-cut", my_answer)  # stuck? hint("12-short-cut") or solution("12-short-cut")

# %% [markdown] tags=["slide"]
# ### One extra edge
#
# We add one edge to the good graph: the straight line between two layers that we drew earlier.
#
# Perhaps any edge so long would do harm. As a control, we add one of about the same length, from
# the same point, that stays on the sheet.

# %%
length = straight[inner, outer]  # inner and outer are the two rows in that drawing
on_sheet = np.abs(apart[inner] - length).argmin()  # apart holds the true distances
with_extra = {}
for name, other in [("Along the sheet", on_sheet), ("Between layers", outer)]:
    graph = G.copy()
    graph[inner, other] = graph[other, inner] = straight[inner, other]
    new_paths = shortest_paths(graph)
    with_extra[name] = mds(new_paths, Z_pca).position
    print(f"{name}: {np.mean(new_paths < paths - 5):.0%} of the paths shrink by more than 5")

# %% tags=["drawing", "slide"]
# Drawing: the map with each extra edge
draw_scored(with_extra)
plots.show(
    "With an edge along the sheet the map is a strip. With a short cut it curls into a loop."
)

# %% tags=["guard"]
harmless, ruined = map(sheet_stress, with_extra.values())
assert harmless < 0.1 and ruined > 0.35 and np.mean(new_paths < paths - 5) > 0.2
assert 1750 < edges.sum() < 2000

# %% [markdown]
# This is Isomap's weak point. In noisy data, one stray row between two layers can be such a bridge.
#
# **A place to pause.** Save the notebook. When you come back, run all the cells above this one.

# %% [markdown] tags=["slide"]
# ## Classical MDS needs no descent
#
# There is a direct way from distances to a map, called **classical MDS**. Multiply out a squared
# distance:
#
# $$
# y_{ij}^2 = \lVert x_i \rVert^2 + \lVert x_j \rVert^2 - 2 \, x_i \cdot x_j
# $$
#
# In a table of these, the first term is the same all along a row, and the second all down a column.
# Subtracting means removes both. That leaves dot products, whose eigenvectors give the map.

# %% [markdown]
# Take two points on a line, at −1 and 1. Their squared distances are
# $\begin{pmatrix} 0 & 4 \\ 4 & 0 \end{pmatrix}$. Subtract each column's mean, to get
# $\begin{pmatrix} -2 & 2 \\ 2 & -2 \end{pmatrix}$. Then subtract each row's mean from that; here
# they are zero already. Compare the result with the points' products, such as $-1 \times 1$.
#
# ### Exercise: from distances to dot products


# %% tags=["exercise"]
def my_dot_products(Y):
    """The (n, n) dot products of the centred rows, from the (n, n) table of their distances."""
    return ...


# stuck? hint("12-dot-products") or solution("12-dot-products")
check("12-dot-products", my_dot_products)

# %% [markdown]
# For centred data, that table is $XX^\top$. Lesson 04's SVD writes $X$ as $USW^\top$, where this
# $S$ holds the singular values, and PCA's map is the first two columns of $US$. Since $W$ only
# turns, $XX^\top = US^2U^\top$: its eigenvectors are the columns of $U$, and its eigenvalues are
# the squared singular values. So we take the top two eigenvectors, each times the root of its
# eigenvalue, and we should get PCA's map without ever seeing $X$.

# %%
dot_products = use("12-dot-products")


def classical_mds(Y):
    values, vectors = np.linalg.eigh(dot_products(Y))  # in rising order, so the top two are last
    return vectors[:, [-1, -2]] * np.sqrt(values[[-1, -2]])


Z_classical = classical_mds(straight)
assert np.allclose(pdist(Z_classical), pdist(Z_pca), atol=1e-5), "The two maps should agree."

# %% [markdown] tags=["slide"]
# On straight distances, **classical MDS is PCA**.
#
# On shortest paths, it is Isomap as scikit-learn does it. It fits dot products where our descent
# fits distances, so the two maps differ slightly. We compare all three with the flat sheet.

# %% tags=["slide"]
from sklearn.manifold import Isomap

library = Isomap(n_neighbors=8).fit(X)
isomaps = {
    "by descent": unrolling.position,
    "by classical MDS": classical_mds(paths),
    "by scikit-learn": library.embedding_,
}
for name, Z in isomaps.items():
    print(f"S = {about(sheet_stress(Z), 4)}  Isomap {name}")

# %% tags=["guard"]
assert np.allclose(library.dist_matrix_, paths)
assert np.allclose(pdist(library.embedding_), pdist(isomaps["by classical MDS"]), atol=1e-4)
assert np.ptp([sheet_stress(Z) for Z in isomaps.values()]) < 0.01

# %% [markdown] tags=["slide"]
# ## Springs that only pull
#
# Can we make a map with no paths, and no lengths at all? Ask only that neighbours be close: put a
# spring of length **zero** on each edge. With $y = 0$, the loss and its gradient become
#
# $$
# J = \frac{1}{m} \sum_{\text{edges}} \lVert z_i - z_j \rVert^2, \qquad
# \frac{\partial J}{\partial z_i} = \frac{2}{m} \sum_{j \text{ joined to } i} (z_i - z_j)
# $$
#
# One matrix product, $LZ$, gives that last sum for every point. $L$ is the graph's **Laplacian**.

# %% [markdown]
# ### Exercise: design the matrix
#
# Find $L$. Start on paper, with a chain of three points, and write out the sum for each.
# `np.diag(v)` makes a table with the list `v` on its diagonal and zeros elsewhere.


# %% tags=["exercise"]
def my_laplacian(A):
    """The (n, n) matrix L for which row i of L @ Z is the sum of z_i - z_j over i's edges.

    A is (n, n), with 1 for each pair that is joined and 0 elsewhere, the diagonal included.
    """
    return ...


check("12-laplacian", my_laplacian)  # stuck? hint("12-laplacian") or solution("12-laplacian")

# %%
laplacian = use("12-laplacian")

A = np.isfinite(G) - np.eye(n)  # True counts as 1, and np.eye has ones on its diagonal
L = laplacian(A)
by_springs = gradient(Z_pca, np.where(np.isfinite(G), 0, np.inf))
assert np.allclose(2 / edges.sum() * L @ Z_pca, by_springs), "The two gradients should agree."

# %% [markdown] tags=["slide"]
# ### The map collapses, unless we hold its spread
#
# This loss has a perfect and useless answer: every point in one place. So after each step we put
# the map back to size. We try three rules.
#
# 1. Do nothing.
# 2. Standardise each axis.
# 3. Also remove from the second axis its shadow on the first, so that they are uncorrelated.


# %%
def nothing(Z):
    return Z


def standardise(Z):
    return (Z - Z.mean(axis=0)) / Z.std(axis=0)


def uncorrelate(Z):
    first, second = standardise(Z).T
    second = second - np.mean(first * second) * first
    return standardise(np.column_stack([first, second]))


# %%
pulled = {}
alpha = 1 / L.max()  # 1 over the most edges at any point, so that no step runs away
for rule in [nothing, standardise, uncorrelate]:
    Z = np.random.default_rng(SEED).normal(size=(n, 2))
    for _ in range(4000):
        Z = rule(Z - alpha * (L @ Z))
    pulled[rule.__name__] = Z  # the function's name, as text

# %% tags=["drawing", "slide"]
# Drawing: where each rule leads, all on one scale
titles = ["1. Nothing held", "2. Each axis standardised", "3. And uncorrelated"]
plots.plot_maps(dict(zip(titles, pulled.values(), strict=True)), **BY_PLACE)
for ax in plt.gcf().axes[:3]:
    ax.set_adjustable("box")
    ax.set(xlim=(-2.5, 2.5), ylim=(-2.5, 2.5))
plots.show("The first map is a dot, the second a diagonal line, the third an arch in colour order.")

# %% tags=["guard"]
assert pulled["nothing"].std(axis=0).max() < 0.02
assert abs(np.corrcoef(pulled["standardise"].T)[0, 1]) > 0.99
assert abs(np.corrcoef(pulled["uncorrelate"][:, 0], along)[0, 1]) > 0.97

# %% [markdown] tags=["slide"]
# Under rule 2, both axes find the same answer. Rule 3 makes the second find something new, and
# gives a **Laplacian eigenmap**.
#
# As in lesson 04, descent has stopped at eigenvectors, here those of $L$. Each eigenvalue measures
# the loss along its axis, so we want the *smallest*. We skip the very first, which is the collapse.


# %%
def eigenmap(graph):
    joined = np.isfinite(graph) - np.eye(len(graph))
    _, vectors = np.linalg.eigh(laplacian(joined))
    return vectors[:, [1, 2]]


Z_eigen = eigenmap(G)
for axis in range(2):
    agreement = abs(np.corrcoef(Z_eigen[:, axis], pulled["uncorrelate"][:, axis])[0, 1])
    print(f"Axis {axis + 1}: descent and the eigenvector have correlation {about(agreement)}")

# %% tags=["guard"]
from sklearn.manifold import spectral_embedding

theirs = spectral_embedding(A, n_components=2, norm_laplacian=False, random_state=SEED)
for Z in (theirs, pulled["uncorrelate"]):
    assert np.abs(np.corrcoef(Z_eigen.T, Z.T)[[0, 1], [2, 3]]).min() > 0.99

# %% [markdown] tags=["slide"]
# ### Why an arch?
#
# The colours are in order, but the width is lost. Is the arch what is left of the roll's curve? Or
# does it come from the sheet's being long and thin?
#
# We map the same sheet never rolled, and then squeezed until it is nearly square.

# %%
squeezed = sheet * [1 / 6, 1]
eigenmaps = {"Rolled, 90 by 12": Z_eigen}
for name, table in [("Flat, 90 by 12", sheet), ("Flat, 15 by 12", squeezed)]:
    eigenmaps[name] = eigenmap(neighbour_graph(cdist(table, table), 8))

# %% tags=["drawing", "slide"]
# Drawing: the eigenmaps of three sheets
plots.plot_maps(eigenmaps, **BY_PLACE)
plots.show("The long sheet gives an arch, rolled or flat. The nearly square one fills an area.")

# %% tags=["guard"]
width_kept = [np.linalg.norm(np.corrcoef(across, Z.T)[0, 1:]) for Z in eigenmaps.values()]
assert max(width_kept[:2]) < 0.25 and width_kept[2] > 0.9

# %% [markdown]
# The roll is not to blame. On a long sheet, an axis that goes down and up again along the length
# stretches the springs less than one that crosses the width. So an arch on such a map need not be
# an arch in the data.
#
# scikit-learn's `SpectralEmbedding` is this method, with a Laplacian that is rescaled by each row's
# number of edges. A popular method called UMAP starts from such a map, and then improves it with
# pulls and pushes, much as t-SNE does.

# %% [markdown] tags=["slide"]
# ## A turning digit makes a loop
#
# Take one handwritten 5, and turn it through a full circle in 72 steps. Each picture is a point in
# 784 dimensions, but only one thing varies: the angle.
#
# The pictures should lie on a curve that comes back to its start. Can your Isomap find it, from the
# pixels alone?

# %%
from scipy.ndimage import rotate

five = mnist.images[mnist.labels == 5][SEED]
degrees = np.arange(0, 360, 5)
turned = np.array([rotate(five, turn, reshape=False, order=1) for turn in degrees])
pixels = turned.reshape(len(turned), 784)  # each picture as one row

# %% tags=["drawing", "slide"]
# Drawing: every sixth picture
plots.plot_images(turned[::6], [f"{turn}°" for turn in degrees[::6]], columns=6)
plots.show("A handwritten 5 at twelve angles, from upright through upside down and back.")

# %% [markdown]
# We put your functions together, with classical MDS to give descent a good start. Does Isomap make
# a loop of anything? The control is the same table with each pixel's column shuffled.


# %% tags=["finale"]
def isomap(table, k):
    targets = shortest_paths(neighbour_graph(cdist(table, table), k))
    return mds(targets, start=classical_mds(targets)).position


loops = {
    "PCA": PCA(2, svd_solver="full").fit_transform(pixels),
    "Your Isomap": isomap(pixels, k=4),
    "Isomap, columns shuffled": isomap(np.random.default_rng(SEED).permuted(pixels, axis=0), k=4),
}

# %% tags=["drawing", "slide"]
# Drawing: three maps of the turning digit, with a line from each angle to the next
BY_ANGLE = {"colour": degrees, "colour_name": "degrees turned"}
plots.plot_maps(loops, **BY_ANGLE)
for ax, Z in zip(plt.gcf().axes[:3], loops.values(), strict=True):
    ax.plot(*np.vstack([Z, Z[:1]]).T, color="grey", linewidth=0.6, zorder=0)
    ax.collections[0].set_sizes(np.where(degrees < 180, 130, 25))
plt.suptitle("Large dots: the first half turn. Small dots: the second")
plots.show("PCA's curve goes round twice. Isomap's is one clean ring. The control is a tangle.")

# %%
from_upright = cdist(pixels[:1], pixels)[0]
for turn in [5, 90, 180]:
    print(f"Straight distance from upright to {turn} degrees: {from_upright[turn // 5]:.1f}")

# %% tags=["guard"]
turns = {}
for name, Z in loops.items():
    bearing = (Z - Z.mean(axis=0)) @ [1, 1j]
    turns[name] = np.angle(np.roll(bearing, -1) / bearing) / (2 * np.pi)
by_pca, by_isomap, by_chance = turns.values()
assert np.isclose(abs(by_pca.sum()), 2) and np.isclose(abs(by_isomap.sum()), 1)
assert np.isclose(np.abs(by_isomap).sum(), 1) and np.abs(by_chance).sum() > 10
assert 1.1 * from_upright[18] > from_upright[36] > 2 * from_upright[1]

# %% [markdown]
# Half a turn is twice as far round as a quarter turn, but the straight distances do not show it: a
# 5 upside down looks rather like a 5. PCA's curve goes round twice, and puts opposite angles
# together. Isomap trusts only the small turns, and gets one ring with every angle in order. Hover
# round it to see the digit turn.

# %% tags=["drawing", "slide"]
# Drawing: the ring, with each picture on hover
view_map(loops["Your Isomap"], images=turned, title="One digit, one loop", **BY_ANGLE)

# %% [markdown] tags=["slide"]
# ## What to remember
#
# - Distances become alike when rows differ in many independent ways.
# - On a curved surface, trust short distances and add them up.
# - Isomap is MDS on shortest paths. One short cut can ruin it.
# - Classical MDS on straight distances is PCA.
# - Pull alone collapses a map. Hold its spread, and you have a Laplacian eigenmap.

# %% [markdown]
# ## Further reading
#
# - "Manifold learning", in scikit-learn's user guide, sets out the stages and the cost of Isomap
#   and of spectral embedding, beside several related methods, and lists the original papers.

# %%
progress()
