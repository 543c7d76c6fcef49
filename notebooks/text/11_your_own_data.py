# %% [markdown] tags=["slide"]
# # 11. Your own data
#
# From a spreadsheet to a figure that you can defend. You will:
#
# - read a CSV or Excel file, and check what was read;
# - choose the features, their scaling and the distance, and see why each matters;
# - map your own file, test its clusters, find its odd rows, and save the result;
# - do the same without this course's package.
#
# Allow about 95 minutes. There are two places to pause.

# %% [markdown]
# **What we borrow.** A *map* gives each row of a table $X$ a point $z$ in the plane. A column's
# *variance* is its mean squared difference from its mean, and its *standard deviation* is the
# square root of that. To *standardise* a column is to subtract its mean and divide by its standard
# deviation (lessons 01 and 04). PCA casts the best flat shadow (04), MDS keeps distances (06),
# t-SNE keeps neighbours (07), and an autoencoder keeps what it needs to rebuild each row (09).
# Lessons 08 and 10 showed how to test a map.
#
# **A question to start from.** One penguin has a bill 10 mm longer than another's, and weighs 100 g
# less. How far apart are they? Would your answer change if the scales had read in kilograms?
#
# So far our data has arrived clean. We practise on two real tables, one of penguins and one of
# words, and then you bring your own.

# %% [markdown] tags=["slide"]
# ## A real file holds more than measurements
#
# Kristen Gorman and the Palmer Station research programme measured penguins of three species on
# islands off Antarctica. Their table is a *CSV file*: plain text, with one line for each row and
# commas between the cells. The first line, the *header*, names the columns.

# %%
import matplotlib.pyplot as plt
import numpy as np

from course_utils import about, check, datasets, hint, plots, progress, solution, use  # noqa: F401

SEED = 0

# %% tags=["slide"]
for line in datasets.PENGUINS.read_text().splitlines()[:6]:
    print(line)

# %% [markdown] tags=["slide"]
# Every column has one of three parts to play.
#
# - A **feature** is a measurement that counts towards the distance between two rows.
# - The **label** only colours the map. No method sees it, so it is a fair test.
# - The rest are **left out**: here, the other text and the year.

# %% [markdown]
# `read_table` sorts the columns in this way, and gives an account of what it did. Read that account
# every time. The range of each feature is the quickest place to spot a slipped decimal point.

# %% tags=["slide", "slide-code"]
from course_utils import read_table

penguins = read_table(datasets.PENGUINS, label="species")
penguins

# %% tags=["guard"]
assert penguins.X.shape == (342, 4) and not penguins.filled.any()

# %% [markdown]
# Rows are numbered as a spreadsheet shows them, so row 5 is the line of `NA` above. `NA` marks a
# *gap*, a value that nobody recorded. With most of its measurements missing, a row has no honest
# place on a map, so it is listed and set aside.
#
# A row with only a few gaps is worth keeping. We fill each gap with its column's *median*: the
# middle value when the column is sorted. One wild value can drag the mean a long way, but it
# hardly moves the median. In NumPy a gap is written `np.nan`, for "not a number".
#
# ### Exercise: fill the gaps
#
# Replace each gap with the median of the other values in its column.


# %% tags=["exercise"]
def my_fill_gaps(X):
    """X, shape (n, d), with each NaN replaced by its column's median."""
    return ...


check("11-gaps", my_fill_gaps)  # stuck? hint("11-gaps") or solution("11-gaps")

# %% [markdown]
# Here are the bill lengths and masses of four penguins. One mass is missing, and another has been
# typed with an extra zero. The mean of the three known masses is 15,350 g, which is no penguin's.

# %%
fill_gaps = use("11-gaps")

four = np.array([[39.1, 3750], [39.5, np.nan], [40.3, 3300], [36.7, 39000]])
print(f"The gap becomes {fill_gaps(four)[1, 1]:,.0f} g.")

# %% [markdown]
# ## The column with the biggest numbers draws the map
#
# MDS and t-SNE see a table only through the distances between its rows. The squared distance
# between rows $i$ and $j$ has one term for each column $c$:
#
# $$
# \lVert x_i - x_j \rVert^2 = \sum_c (x_{ic} - x_{jc})^2
# $$
#
# How big is one column's term, on average? Subtract the column's mean from both values, and call
# the results $a$ and $b$. Their difference is unchanged, and $(a - b)^2 = a^2 - 2ab + b^2$. Over
# all pairs, $a^2$ and $b^2$ each average to the variance. The product $ab$ averages to zero,
# because each $a$ meets every $b$, and the $b$ values add up to zero. That leaves twice the
# variance.

# %%
mass = penguins.X[:, 3]
mean_term = np.mean((mass[:, None] - mass) ** 2)  # over all pairs of penguins
print(f"mean squared difference {mean_term:,.0f}; twice the variance {2 * mass.var():,.0f}")
assert np.isclose(mean_term, 2 * mass.var()), "The algebra says that these two are equal."

# %% [markdown] tags=["slide"]
# A column's **share** of the squared distances between rows is its share of the variance:
#
# $$
# \text{share}_c = \frac{\text{variance of column } c}{\text{sum of all the columns' variances}}
# $$
#
# A variance depends on the unit. Grams give bigger numbers than kilograms.

# %% [markdown]
# ### Exercise: each column's share
#
# Turn that formula into code.


# %% tags=["exercise"]
def my_shares(X):
    """Each column's share of the variance of X (n, d). Shape (d,), adding up to 1."""
    return ...


check("11-shares", my_shares)  # stuck? hint("11-shares") or solution("11-shares")

# %% [markdown]
# ### Exercise: standardise a real table
#
# Real files often have a column that holds one value throughout, and the formula of lesson 01
# fails on it. Write a version that turns such a column into zeros. Take care how you recognise one:
# through rounding, `np.std([0.1, 0.1, 0.1])` is tiny, but it is not 0.


# %% tags=["exercise"]
def my_standardise(X):
    """X (n, d) with each column at mean 0 and standard deviation 1; constant columns become 0."""
    return ...


check("11-standardise", my_standardise)  # stuck? try hint or solution with this name

# %% [markdown]
# Here are the shares for the penguins: as recorded, with the mass in kilograms, and standardised.

# %%
shares = use("11-shares")
standardise = use("11-standardise")

versions = {
    "mass in grams": penguins.X,
    "mass in kilograms": penguins.X / [1, 1, 1, 1000],
    "standardised": standardise(penguins.X),
}

# %% tags=["drawing", "slide"]
# Drawing: each column's share, in the three versions of the table
figure, axes = plt.subplots(1, 3, figsize=(11, 3.2), sharex=True, sharey=True)
for ax, (name, version) in zip(axes, versions.items(), strict=True):
    bars = ax.barh(["bill length", "bill depth", "flipper length", "mass"], 100 * shares(version))
    ax.bar_label(bars, fmt="%.2f", padding=3)
    ax.set(title=name, xlabel="share of the variance (%)", xlim=(0, 130), xticks=[0, 50, 100])
plots.show("In grams, mass has nearly all the variance; in kilograms, the flipper has most.")

# %% [markdown]
# Which column is in charge in each panel? In grams, mass is almost the whole distance. In
# kilograms it all but vanishes, and the flipper takes over. So our opening question has no answer
# until we choose the units. Standardising makes that choice evenly: every variance becomes 1.
#
# Now the maps. *Label accuracy* is the share of rows whose ten nearest neighbours vote for the
# right label. It can be measured on a map, or in the table itself with no map at all.

# %%
from course_utils import TSNE, score_map


def accuracy(points, labels):
    """Label accuracy among these points, which may be a map or a whole table."""
    return score_map(points, points, labels).label_accuracy


penguin_maps = {}
for name, version in versions.items():
    penguin_maps[name] = TSNE(random_state=SEED).fit_transform(version)
    on_map = accuracy(penguin_maps[name], penguins.labels)
    in_table = accuracy(version, penguins.labels)
    print(f"{name}: {about(on_map)} on the map, {about(in_table)} in the table")

# %% tags=["drawing", "slide"]
# Drawing: the three maps
plots.plot_maps(penguin_maps, penguins.labels, class_names=False)
plt.gcf().suptitle("The same penguins and the same method, in three choices of unit")
plots.show("In grams the map is a chain with two species mixed. Standardised, the species part.")

# %% tags=["guard"]
assert shares(penguins.X)[3] > 0.999 and shares(versions["mass in kilograms"]).argmax() == 2
for tables in (penguin_maps, versions):
    assert accuracy(tables["mass in grams"], penguins.labels) < 0.85
    assert accuracy(tables["standardised"], penguins.labels) > 0.95
chain = penguin_maps["mass in grams"]
beside = np.argsort(np.linalg.norm(chain[:, None] - chain, axis=2), axis=1)[:, 1:11]
assert np.corrcoef(mass, mass[beside].mean(axis=1))[0, 1] > 0.99

# %% [markdown]
# What has t-SNE drawn on the left? It is the penguins queueing in order of mass, with Adelie and
# Chinstrap mixed together. The table in grams scores about as badly as its map, so t-SNE is not to
# blame: it drew the distances that we gave it.

# %% [markdown] tags=["slide"]
# **Standardise when the columns have different units.** That is most spreadsheets, so it is our
# default.
#
# Leave the columns alone when they share one unit, as the pixels of an image do. There,
# standardising would make an almost blank corner count as much as the centre.

# %% [markdown]
# ### Exercise: give each kind of column an equal say
#
# Equal columns are not always fair. Suppose that we also had 60 blood tests for each penguin.
# Standardised, they would outvote the four body measurements by 15 to 1.
#
# You are given a standardised table, and a number for each column that says which kind it is.
# Multiply each column by something, so that the variances of every kind add up to 1 and the columns
# of one kind stay equal. Work it out on paper first, for a kind with four columns.


# %% tags=["exercise"]
def my_balance(X, kinds):
    """The standardised X (n, d), rescaled. kinds (d,) holds numbers from 0 up, as in [0, 2, 0]."""
    return ...


check("11-balance", my_balance)  # stuck? hint("11-balance") or solution("11-balance")

# %% [markdown]
# We have no blood tests, so we make up 60 that say nothing about the species.

# %%
balance = use("11-balance")

blood = np.random.default_rng(SEED).normal(size=(342, 60))
both = standardise(np.column_stack([penguins.X, blood]))
kinds = np.array([0] * 4 + [1] * 60)
for name, version in [("standardised", both), ("balanced", balance(both, kinds))]:
    body_share = shares(version)[:4].sum()
    score = accuracy(version, penguins.labels)
    print(f"{name}: the body's share is {body_share:.0%}, and label accuracy {about(score)}")

# %% tags=["guard"]
assert accuracy(balance(both, kinds), penguins.labels) > max(
    0.94, accuracy(both, penguins.labels) + 0.1
)

# %% [markdown]
# Balancing helped here because we made the large kind useless. Had the species shown only in the
# blood, it would have done harm. How much each kind should count is your decision, and making no
# decision leaves it to the number of columns.

# %% [markdown] tags=["slide"]
# ## With the year as a feature, the penguins cluster by year
#
# The year in which each bird was measured is a number too. Why did `read_table` leave it out?
#
# We put it back, and colour the maps by year. As a control we also *blur* the year: we add a random
# amount of up to half a year either way, which fills the space between its three values.

# %% [markdown]
# We ask for it with `keep=`. `find_clusters`, from lesson 08, numbers the clusters of a table from
# 0, without trusting any map.

# %%
from course_utils import find_clusters

dated = read_table(datasets.PENGUINS, label="species", keep=["year"])
year = dated.X[:, 4].astype(int)
blurred = year + np.random.default_rng(SEED).uniform(-0.5, 0.5, len(year))
year_tables = {
    "four measurements": versions["standardised"],
    "and the year": standardise(dated.X),
    "and the blurred year": standardise(np.column_stack([penguins.X, blurred])),
}
for name, version in year_tables.items():
    print(f"{name}: {about(find_clusters(version).max() + 1, 0)} clusters")

# %% tags=["drawing", "slide"]
# Drawing: the three tables' maps, coloured by year
year_maps = {name: TSNE(random_state=SEED).fit_transform(X) for name, X in year_tables.items()}
plots.plot_maps(year_maps, year, class_names=False)
plots.show("With the year, each cluster splits in three. With the blurred year, the parts join up.")

# %% tags=["guard"]
plain, split, joined = (find_clusters(X).max() + 1 for X in year_tables.values())
assert plain == 2 and split >= 4 and joined <= 3
assert accuracy(year_maps["four measurements"], year) < 0.55
assert accuracy(year_maps["and the year"], year) > 0.95

# %% [markdown]
# Where did the new clusters come from? The year takes three values with nothing between them, so it
# cuts each cluster into three. Blurred, it still sorts the birds, but it no longer cuts them apart.
#
# Those clusters pass the test, for they really are in the table. Yet they only tell us when each
# bird was weighed. Any column with a few values can do this, such as a car's cylinders. Row numbers
# and ids, which merely name a thing, sort a map as the blurred year does, and mean even less.
#
# Try both choices together. Can you find a setting in which the year makes no visible difference?
# The shares explain why.

# %% tags=["slide"]
from course_utils import explore, view_map


def penguin_map(standardised, use_year):
    chosen = dated if use_year else penguins
    X = standardise(chosen.X) if standardised else chosen.X
    points = TSNE(random_state=SEED).fit_transform(X)
    return view_map(points, year, values=dated.frame, class_names=False, title="Penguins by year")


explore(penguin_map, standardised=True, use_year=False)

# %% [markdown]
# ### Exercise: diagnose a map
#
# A teacher standardises and maps the pupils of two classes. The classes fall into two clean
# clusters, whatever the start. The table's summary includes this:
#
# ```text
# Label: class, with A (30), B (30)
# Features: 3
#   maths: 41 to 95
#   reading: 38 to 92
#   locker: 101 to 540
# ```
#
# What should the teacher do next?
#
# - (a) Standardise again, because one feature has much bigger numbers.
# - (b) Use PCA, because t-SNE invents clusters.
# - (c) Map again with one feature fewer, because it may give the class away.
# - (d) Report that the classes differ in ability.

# %% tags=["exercise"]
my_answer = ...

check("11-diagnose", my_answer)  # stuck? hint("11-diagnose") or solution("11-diagnose")

# %% [markdown]
# **A place to pause.** Save the notebook. When you come back, click this cell and choose *Run All
# Above Selected Cell* in the Run menu (in Colab, *Run before* in the Runtime menu).

# %% [markdown] tags=["slide"]
# ## Words with like meanings are neighbours
#
# A *language model* is a network trained on a great deal of text. Some turn a word or a sentence
# into a vector, called its **embedding**, so that like meanings get like vectors.
#
# A list of words then becomes a table, and we can map it.

# %% [markdown]
# These embeddings come from the model all-MiniLM-L6-v2, which saw each word alone. The groups are
# *model-labelled*: a different language model, not a person, wrote the lists of words. All the
# columns are on one scale, so we do not standardise.

# %% tags=["slide"]
words = datasets.words()
word_map = TSNE(random_state=SEED).fit_transform(words.X)
print(f"{len(words.X)} words of {words.X.shape[1]} numbers, in {len(set(words.labels))} groups")
view_map(word_map, words.labels, X=words.X, names=words.names, class_names=False, title="Words")

# %% [markdown]
# Hold Ctrl and scroll to zoom in and read more words. Which have strayed from their group? Type
# "mouse" in the Find box. Before we explain a stray, we should check it in the table.
#
# Embeddings are usually compared by *cosine similarity*: divide each vector by its length, then
# take the dot product. It is 1 for vectors that point the same way, and 0 for vectors at right
# angles.
#
# $$
# \text{similarity}(x_i, x_j) = \frac{x_i}{\lVert x_i \rVert} \cdot \frac{x_j}{\lVert x_j \rVert}
# $$
#
# ### Exercise: cosine similarity
#
# Compute it for every pair of rows. No row is all zeros.


# %% tags=["exercise"]
def my_similarities(X):
    """The cosine similarity of every pair of rows of X (n, d). Shape (n, n)."""
    return ...


check("11-similarity", my_similarities)  # stuck? try hint or solution with this name

# %%
similarities = use("11-similarity")

similarity = similarities(words.X)
for word in ["organ", "coach", "mouse"]:
    i = list(words.names).index(word)
    nearest = np.argsort(-similarity[i])[1:4]  # most similar first; place 0 is the word itself
    print(f"{word} ({words.labels[i]}): nearest to {', '.join(words.names[nearest])}")

# %% tags=["guard"]
for word in ["organ", "coach", "mouse"]:
    i = list(words.names).index(word)
    assert words.labels[i] not in words.labels[np.argsort(-similarity[i])[1:4]]
assert np.allclose(np.linalg.norm(words.X, axis=1), 1, atol=0.01)

# %% [markdown]
# Each of these words has two meanings, and only one vector. Our list meant the musical organ, the
# coach with wheels and the mouse with a tail; the embeddings lean towards the body, the trainer and
# the hand that works a computer. When a point sits among the wrong colour, the label may be what
# needs a second look.

# %% [markdown] tags=["slide"]
# ## When only proportions matter, use cosine distance
#
# Count the words "cat" and "dog" in three texts: a short one has (2, 1), a long one (20, 10), and
# another short one (1, 2). The first two have the same subject. Yet by the usual *Euclidean*
# distance they are 20.1 apart, while the two short ones are only 1.4 apart.
#
# **Cosine distance** is 1 minus the cosine similarity, so it ignores each row's length. It puts the
# first two texts 0 apart, and the short ones 0.2 apart.

# %% [markdown] tags=["slide"]
# Our word vectors all have length 1 already, so both distances give them the same neighbours. Many
# embeddings do not, nor do counts of words or genes. To see what that does, we change one thing: we
# stretch each vector by a random factor, which leaves its direction alone.

# %%
factors = 10 ** np.random.default_rng(SEED).uniform(-1, 1, size=(300, 1))  # from 0.1 to 10
stretched = words.X * factors
stretched_maps = {
    "length 1": word_map,
    "stretched": TSNE(random_state=SEED).fit_transform(stretched),
    "stretched, cosine": TSNE(metric="cosine", random_state=SEED).fit_transform(stretched),
}
for name, points in stretched_maps.items():
    print(f"{name}: label accuracy {about(accuracy(points, words.labels))}")

# %% tags=["drawing", "slide"]
# Drawing: the three maps, coloured by how much each vector was stretched
plots.plot_maps(stretched_maps, colour=np.log10(factors[:, 0]), colour_name="log10 of the factor")
plots.show("Only the middle map, by Euclidean distance, is sorted by the vectors' lengths.")

# %% tags=["guard"]
first, second, third = (accuracy(Z, words.labels) for Z in stretched_maps.values())
assert second < first - 0.08 and abs(third - first) < 0.05

# %% [markdown]
# The middle map is sorted by length: short vectors crowd the centre, and long ones ring it. With
# `metric="cosine"` the lengths have no effect. `MDS`, `score_map`, `find_clusters` and `view_map`
# take the same argument. For a method that does not, such as PCA, divide each row by its length
# first. Keep Euclidean distance where size is part of the story, as it is for the penguins.

# %% [markdown] tags=["slide"]
# ## In a wide table, try PCA first
#
# A table is *wide* if it has hundreds of columns or more. Each column adds its own accidents to
# every distance, and together they can drown what the rows have in common. So it is usual to keep
# only the first 10 to 50 principal components, and to map those.

# %% [markdown] tags=["slide"]
# When does that help? We try the words, and a made-up table like those from experiments on genes:
# 300 cells of five types, and 1,000 columns in each of which the noise has about six times the
# spread of the types' means.

# %%
rng = np.random.default_rng(SEED)
cell_types = np.arange(300) % 5  # % gives the remainder: 0, 1, 2, 3, 4, 0, 1, ...
type_means = rng.normal(0, 0.16, size=(5, 1000))
cells = type_means[cell_types] + rng.normal(0, 1, size=(300, 1000))
wide_tables = {"noisy cells": (cells, cell_types), "words": (words.X, words.labels)}

# %% [markdown]
# We measure label accuracy in the table, with no map. Perhaps any narrower table would do as well,
# so the control keeps the same number of columns, picked at random.

# %%
from sklearn.decomposition import PCA

widths = [2, 5, 10, 20, 50, 100, 300]
whole, by_pca, by_chance = {}, {}, {}
for name, (X, labels) in wide_tables.items():
    turned = PCA(300).fit_transform(X)
    shuffled = X[:, np.random.default_rng(SEED).permutation(X.shape[1])]
    whole[name] = accuracy(X, labels)
    by_pca[name] = [accuracy(turned[:, :width], labels) for width in widths]
    by_chance[name] = [accuracy(shuffled[:, :width], labels) for width in widths]
    print(f"{name}: {about(whole[name])} whole, {about(by_pca[name][2])} with ten components")

# %% tags=["drawing", "slide"]
# Drawing: label accuracy against the number of columns kept
figure, axes = plt.subplots(1, 2, figsize=(11, 4.2), sharey=True)
for ax, name in zip(axes, wide_tables, strict=True):
    ax.plot(widths, by_pca[name], marker="o", label="principal components")
    ax.plot(widths, by_chance[name], marker="s", label="columns picked at random")
    ax.axhline(whole[name], color="0.4", linestyle="--", label="the whole table")
    ax.set(title=name, xscale="log", xlabel="number kept", ylim=(0, 1.05))
    ax.set_xticks(widths, widths)
    ax.minorticks_off()
axes[0].set_ylabel("label accuracy in the table")
axes[1].legend(loc="lower right")
plots.show("A few components beat the whole table for the cells, and equal it for the words.")

# %% tags=["guard"]
assert by_pca["noisy cells"][2] > whole["noisy cells"] + 0.06
assert by_pca["noisy cells"][1] > by_pca["noisy cells"][4] + 0.05
assert abs(by_pca["words"][2] - whole["words"]) < 0.04
assert all(by_chance[name][2] < whole[name] - 0.3 for name in wide_tables)
assert accuracy(type_means[cell_types] + (cells - type_means[cell_types]) / 3, cell_types) == 1
assert (
    accuracy(PCA(10, random_state=0).fit_transform(cells - type_means[cell_types]), cell_types)
    < 0.35
)
assert (
    0.4 < score_map(words.X, PCA(10, random_state=0).fit_transform(words.X)).neighbours_kept < 0.6
)

# %% [markdown]
# Narrowing alone does harm. PCA keeps the directions in which many rows vary together. For the
# cells, the first few hold the types and the rest hold noise, so accuracy rises and then falls as
# the noise comes back in. The words have little noise to lose, and gain nothing.
#
# There is a price, too: with ten components, about half of each word's nearest neighbours change.
# So try PCA first when a wide table is noisy and you are looking for groups, and compare.
#
# **A place to pause.** Save the notebook, and resume as before, with *Run All Above Selected Cell*.

# %% [markdown] tags=["slide"]
# ## Now bring your own file
#
# 1. Read it, and check the summary.
# 2. Choose the scaling.
# 3. Draw every map, and score them.
# 4. Test the clusters in the table, and describe them.
# 5. Inspect the odd rows.
# 6. Save the picture and the coordinates.

# %% [markdown]
# You need a text or `.xlsx` file of up to 100 MB, with one row for each thing and one column for
# each measurement. A map needs dozens of rows to say much. Until you give a file, this part uses
# the penguins.

# %% [markdown] tags=["notebook-only"]
# Press the button and choose your file. It is copied into the folder `uploads`, beside this
# notebook, and stays chosen when you restart or run all the cells. Or drag the file into the file
# panel, and type its name in the cell after the button.
#
# In Colab, either way sends the file to Google's computers, so think before using private data.
# Colab also deletes your files when it ends your session, and then you must upload again.

# %% tags=["notebook-only"]
from course_utils.tables.upload import upload_button
from course_utils.tables.workspace import Workspace

upload = upload_button()

# %% [markdown]
# A notebook's variables outlive a failed cell, so it is easy to save one file's map under another's
# name. We therefore keep your table, and everything made from it, in one *workspace* called `mine`.
# If you change an early step, the workspace forgets the later ones, and tells you to run them
# again.

# %%
mine = Workspace(upload)  # starts empty

my_file = upload.value  # or a file's name, such as "cars.csv"; or None for the penguins
my_label = None  # or the column that should colour the map: classes, or a measurement
my_names = None  # or the column that names each row

if my_file:
    mine.table = read_table(my_file, label=my_label, names=my_names)
else:
    mine.table = penguins
mine.table

# %% [markdown]
# Is it the right file, with the right number of rows? Is every feature a real measurement, with a
# sensible range? Add `ignore=["a column"]` or `keep=["a column"]` to `read_table` to overrule it.
# If the file can be read in two ways (is `1,234` above a thousand, or just above one?),
# `read_table` stops and names the argument that settles it.
#
# Next come the three choices that we have practised. scikit-learn's `normalize` divides each row by
# its length, so that every method finds the neighbours that cosine distance would. It takes the
# place of standardising, which would change each row's proportions.

# %%
from sklearn.preprocessing import normalize

by_cosine = False  # True if only each row's proportions matter, as with counts or embeddings
mixed_units = True  # False for pixels, or other columns that share one unit
components = None  # for a wide table, try 20

X = mine.table.X
if len(X) < 3:
    raise ValueError(f"A map needs at least 3 rows, and {mine.table.source} has {len(X)}.")
if by_cosine:
    X = normalize(X)
elif mixed_units:
    X = standardise(X)
if components:
    X = PCA(min(components, *X.shape), random_state=SEED).fit_transform(X)
if X.shape[1] == 1:  # PCA cannot make two axes from one column, so add one of zeros
    X = np.column_stack([X, np.zeros(len(X))])
mine.X = X

# %% [markdown]
# ## Each map keeps something different
#
# The work of MDS grows with the square of the number of rows. So we compare the methods on a random
# sample of at most 2,000 rows, and map all the rows once we have chosen.

# %%
from course_utils import MDS, Autoencoder

methods = {
    "PCA": PCA(2, random_state=SEED),
    "MDS": MDS(random_state=SEED),
    "t-SNE": TSNE(random_state=SEED),
    "autoencoder": Autoencoder(random_state=SEED),
}
mine.sample = np.sort(np.random.default_rng(SEED).permutation(len(mine.X))[:2000])
mine.sample_labels = None if mine.table.labels is None else mine.table.labels[mine.sample]
mine.maps = {name: method.fit_transform(mine.X[mine.sample]) for name, method in methods.items()}

# %% tags=["drawing", "slide"]
# Drawing: the maps, under the name of their file
plots.plot_maps(mine.maps, mine.sample_labels, columns=2, colour_name=mine.table.label_name)
plt.gcf().suptitle(mine.table.source, parse_math=False)
plots.show("One map of the table by each method.")

# %% [markdown]
# What do all the maps agree on? The scores of lesson 10 say where they differ, and 1 is perfect in
# each. *Neighbours kept* is the share of each row's ten nearest rows that stay nearest on the map.
# *Trustworthiness* falls when strangers land side by side. *Distance rank correlation* asks whether
# the distances, near and far, keep their order. A map of random points shows what no skill scores.

# %% tags=["slide"]
from course_utils import score_table

if len(mine.sample) < 25:
    print(f"{mine.table.source} has too few rows to score: ten neighbours are most of them.")
else:
    random_map = np.random.default_rng(SEED).normal(size=(len(mine.sample), 2))
    scores = {}
    for name, points in [*mine.maps.items(), ("random", random_map)]:
        scores[name] = score_map(mine.X[mine.sample], points, mine.sample_labels)
    print(f"Scores for {mine.table.source}\n{score_table(scores)}")

# %% [markdown]
# Choose by your question. To ask which rows are alike, take the map that keeps the most neighbours.
# To ask how far apart the groups are, take the one that best keeps the distances in order. If you
# have only two features, PCA is perfect: it merely turns your scatter plot.

# %% [markdown] tags=["slide"]
# ## Test the clusters in the table
#
# A clump on a map is no evidence of a cluster, even if it comes back from every start (lesson 08).
# `find_clusters` keeps two groups apart only if the table has a *valley* between them: a stretch
# with fewer rows than chance can explain.

# %% tags=["slide"]
mine.clusters = find_clusters(mine.X)

sizes = np.bincount(mine.clusters)  # how many rows have each cluster number
if len(sizes) == 1:
    print(f"No clusters found in {mine.table.source}.")
else:
    print(f"Clusters in {mine.table.source}:")
    for cluster, size in enumerate(sizes):
        print(f"  cluster {cluster} has {size:,} rows")

# %% tags=["guard"]
assert np.array_equal(find_clusters(versions["standardised"]) == 1, penguins.labels == "Gentoo")

# %% [markdown]
# The penguins have three species but two clusters. Gentoo stands alone, while Adelie and Chinstrap
# lie side by side with no clear valley between them. So "no clusters found" does not mean that all
# the rows are of one kind. The kinds may touch, or there may be too few rows to tell.
#
# What sets a cluster apart? `describe_group` compares its mean with the other rows' mean, column by
# column. The *effect* is the difference, in standard deviations of that column. It also warns you
# if a cluster is little more than one column's values, as a year or a count of cylinders can be.

# %% tags=["slide"]
from course_utils import describe_group

which = mine.clusters.max()  # the smallest cluster; try the other numbers too

if mine.clusters.max() > 0:
    print(f"Cluster {which} of {mine.table.source}")
    print(describe_group(mine.table.X, mine.clusters == which, mine.table.feature_names))

# %% [markdown] tags=["slide"]
# ### A description is no significance test
#
# A *significance test* asks whether a difference is too large to be chance. Large effects look as
# if they must pass. As a control, we map pure noise and describe the quarter of it that lies
# furthest to the right on the map. Then we describe a quarter picked at random.

# %% tags=["slide"]
rng = np.random.default_rng(SEED)
noise = rng.normal(size=(340, 4))
across = TSNE(random_state=SEED).fit_transform(noise)[:, 0]
from_map = across > np.quantile(across, 0.75)  # True for the rightmost quarter

largest = {}
for name, group in [("from the map", from_map), ("at random", rng.permutation(from_map))]:
    largest[name] = describe_group(noise, group).table["effect"].abs().max()
    print(f"a quarter of the noise, picked {name}: largest effect {about(largest[name], 1)}")

# %% tags=["guard"]
assert largest["from the map"] > 0.8 > 0.5 > largest["at random"]
assert find_clusters(noise).max() == 0

# %% [markdown]
# There is nothing in this table, yet the group from the map has a large effect. We chose its rows
# for being alike in these very columns, so they were bound to differ from the rest. The usual
# tests, such as the t-test, assume that the groups were fixed before anyone looked at the values.
# Here they would report a discovery. The same goes for any cluster, and any lasso.
#
# Use the description to name a group. For evidence, use a column that the map never saw, such as
# the label, or collect new rows.

# %% [markdown]
# ## Every point leads back to a row of your file
#
# Now choose a method, and map every row.

# %%
choice = "t-SNE"  # or "PCA", "MDS" or "autoencoder"

if choice not in mine.maps:
    raise ValueError(f"choice must be one of {list(mine.maps)}, not {choice!r}.")
if len(mine.sample) == len(mine.X):
    mine.Z = mine.maps[choice]
else:
    mine.Z = methods[choice].fit_transform(mine.X)
mine.title = f"{mine.table.source}, by {choice}"

# %% [markdown]
# Hover over a point to see its name, its row number in your spreadsheet, its values and its true
# neighbours. *Colour by* offers the clusters and every column, including those left out. A ring
# marks each row in which a gap was filled (the penguins have none).

# %% tags=["slide"]
columns = mine.table.frame  # a pandas table of the features and the columns left out
columns.insert(0, "cluster found", mine.clusters, allow_duplicates=True)
mine.view = view_map(
    mine.Z,
    mine.table.labels,
    X=mine.X,
    values=columns,
    names=mine.table.names,
    show_names=len(mine.Z) <= 300,
    row_numbers=mine.table.rows,
    marked=mine.table.filled,
    colour_name=mine.table.label_name,
    title=mine.title,
)
mine.view

# %% [markdown] tags=["notebook-only"]
# Shift-drag round some points, then click the next cell and run it to describe them.

# %% tags=["notebook-only"]
if len(mine.view.selected) > 0:
    print(f"Rows of {mine.table.source}: {mine.view.selected_rows}")
    print(describe_group(mine.table.X, mine.view.selected, mine.table.feature_names))
else:
    print("No points are selected.")

# %% [markdown] tags=["slide"]
# ## Odd rows are found in the table, not on the map
#
# t-SNE gives every row some neighbours, however far away they are, so it can tuck a very strange
# row into the edge of a cluster. We measure a row's *oddness* in the table instead: its distance to
# its $k$-th nearest other row.

# %% [markdown]
# ### Exercise: oddness
#
# You are given the distances between all pairs of rows, and a `k` from 1 to $n - 1$.


# %% tags=["exercise"]
def my_oddness(distances, k):
    """From distances (n, n), each row's distance to its k-th nearest other row. Shape (n,)."""
    return ...


check("11-oddness", my_oddness)  # stuck? hint("11-oddness") or solution("11-oddness")

# %% [markdown]
# A square table of distances grows too large for a long file. So we deal the rows into random
# batches of at most 2,000, and measure each row's oddness within its batch. The penguins make one.

# %%
from sklearn.metrics import pairwise_distances

oddness = use("11-oddness")

count = len(mine.X)
scores = np.zeros(count)
dealt = np.random.default_rng(SEED).permutation(count)
for batch in np.array_split(dealt, np.ceil(count / 2000)):
    scores[batch] = oddness(pairwise_distances(mine.X[batch]), min(5, count - 1))
mine.odd = np.argsort(-scores)[: min(5, count // 3)]  # the oddest first

# %% [markdown]
# Beside each odd row we print its most unusual cell: the one that lies the most standard deviations
# from its column's mean.

# %%
print(f"The oddest rows of {mine.table.source}")
deviations = standardise(mine.table.X)
for i in mine.odd:
    c = np.abs(deviations[i]).argmax()
    cell = f"{mine.table.feature_names[c]} is {mine.table.X[i, c]:g}"
    print(f"row {mine.table.rows[i]}: {cell}, {deviations[i, c]:+.1f} standard deviations")

# %% tags=["drawing", "slide"]
# Drawing: the clusters and the odd rows on the chosen map
ax = plots.plot_map(
    mine.Z, mine.clusters, class_names=False, title=f"Clusters and odd rows of {mine.title}"
)
ax.margins(y=0.15)
ax.scatter(*mine.Z[mine.odd].T, s=110, marker="X", color="black", edgecolors="white", zorder=5)
for place, i in enumerate(mine.odd[np.argsort(mine.Z[mine.odd, 0])]):
    ax.annotate(
        f"row {mine.table.rows[i]}",
        mine.Z[i],
        xytext=(0.1 + 0.2 * place, 0.03),  # in a line under the points, so that none collide
        textcoords="axes fraction",
        ha="center",
        arrowprops={"arrowstyle": "-", "color": "0.4", "linewidth": 0.8},
        bbox={"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1},
        zorder=5,
    )
plots.show("The map, coloured by cluster, with crosses on the oddest rows.")

# %% tags=["guard"]
slipped = versions["standardised"].copy()
slipped[0, 3] = 40  # a mass with an extra zero
tucked = oddness(pairwise_distances(TSNE(random_state=SEED).fit_transform(slipped)), 5)
in_table = oddness(pairwise_distances(slipped), 5)
assert in_table[0] > 30 * np.median(in_table) and tucked[0] < 5 * np.median(tucked)

# %% [markdown]
# Could you have picked them out from the map alone? Every table has its oddest rows, even when none
# is wrong, so look them up in your file. Is each a slip of the keyboard, or a real and unusual
# case? Correct a slip. Keep a real case: it may be the most interesting thing in the table.
#
# ## Save the picture and the coordinates
#
# This saves three files beside the notebook, named after yours:
#
# - a CSV file with a line for every row of your table: its name, label, place on the map and
#   cluster;
# - the picture for a paper, coloured as you left the view (`.png` and `.svg` work too);
# - the view as one web page, which works offline. It holds your table's values, so send it only to
#   those who may see them.
#
# No file is ever replaced: if a name is taken, a number is added. In Colab, download the files from
# the file panel before you leave.

# %%
from pathlib import Path

if mine.table is penguins:
    print("The penguins are only a rehearsal, so nothing was saved.")
else:
    name = Path(mine.table.source).stem + "_map"  # the stem of cars.csv is cars
    numbers, picture = mine.table.save(mine.Z, name + ".pdf", mine.view.figure(), mine.clusters)
    page = mine.view.save(picture.with_suffix(".html"))
    print(f"Saved {mine.title}, as {numbers}, {picture} and {page}")

# %% [markdown]
# When you show the picture, say which features you used, how you scaled them, and which method drew
# it. As we have seen, each of those can change it completely.

# %% [markdown] tags=["slide"]
# ## The same steps, without this course
#
# You will not always have our package. *pandas* is the usual library for tables, and scikit-learn
# has t-SNE. With those two and your own functions, here are the penguins once more.

# %% [markdown]
# pandas calls a table a *DataFrame*, and `frame[features]` picks its columns by name. Nothing here
# reads the file critically for you: you name the features, and you check `frame.describe()`.

# %% tags=["finale", "slide", "slide-code"]
import pandas as pd
from sklearn import manifold

frame = pd.read_csv(datasets.PENGUINS)  # or pd.read_excel
frame["row"] = frame.index + 2  # as a spreadsheet counts: from 1, and the header is a row
features = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
frame = frame.dropna(subset=features, thresh=2)  # keep rows with at least two of the four

X = standardise(fill_gaps(frame[features].to_numpy()))
Z = manifold.TSNE(random_state=SEED).fit_transform(X)
frame = frame.assign(z1=Z[:, 0], z2=Z[:, 1], oddness=oddness(pairwise_distances(X), 5))
print(f"trustworthiness {about(manifold.trustworthiness(X, Z, n_neighbors=10))}")
print("oddest rows:", frame.nlargest(5, "oddness")["row"].tolist())

# %% [markdown] tags=["slide"]
# scikit-learn's `HDBSCAN` finds dense groups in the table, and numbers a row in none of them −1. It
# makes no test against chance, so try it on noise of the same shape before you believe it.
# `groupby` splits the rows by a column, to describe each group or to draw it.

# %% tags=["finale", "slide"]
from sklearn.cluster import HDBSCAN

frame["cluster"] = HDBSCAN(min_cluster_size=15, copy=True).fit_predict(X)
print(frame.groupby("cluster")[features].mean().round(1))

for marker, (species, rows) in zip("os^", frame.groupby("species"), strict=True):
    plt.scatter(rows["z1"], rows["z2"], s=20, marker=marker, label=species)
plt.gca().set(title="penguins.csv, by scikit-learn's t-SNE", xlabel="z1", ylabel="z2")
plt.legend()
# To save: frame.to_csv("penguins_map.csv") and plt.savefig("penguins_map.pdf"). Both overwrite.
plots.show("Gentoo stands apart, and Adelie and Chinstrap lie side by side.")

# %% tags=["guard"]
assert np.allclose(X, versions["standardised"]) and list(frame["row"]) == list(penguins.rows)
gentoo = frame["species"] == "Gentoo"
assert frame["cluster"].max() == 1
assert np.mean((frame["cluster"] == frame["cluster"][gentoo].median()) == gentoo) > 0.98

# %% [markdown] tags=["slide"]
# ## What to remember
#
# - Read the summary before you look at a map.
# - Features, units and the kind of distance decide the map.
# - Standardise columns with different units. Leave out years and ids.
# - Use cosine distance for proportions. Try PCA first on a wide table.
# - Test clusters in the table. Describing one is not testing it.
# - Check anything surprising in the table itself.

# %% [markdown]
# ## Further reading
#
# - Karl Broman and Kara Woo,
#   [Data organization in spreadsheets](https://kbroman.org/Paper_DataOrg/manuscript.html): how to
#   lay out a table so that people and programs can both read it.
# - "Importance of Feature Scaling", in scikit-learn's gallery of examples: the same lesson about
#   units, on measurements of wines.
# - The course's page `docs/your-data.md`: every argument of `read_table`, and the rules it follows.

# %%
progress()
