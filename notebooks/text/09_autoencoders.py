# %% [markdown] tags=["slide"]
# # 09. Autoencoders
#
# **Can a network squeeze a digit through two numbers, and get it back?**
#
# In about 95 minutes, with two places to pause, you will:
#
# - build an autoencoder in Keras, and cut a map out of it;
# - find out why a model misbehaves, by changing one thing at a time;
# - recognise dead units and overfitting;
# - learn what a validation set is for, and why you need a test set too.

# %% [markdown]
# **What we borrow.** A *layer* computes $xW + b$ and applies an *activation*: ReLU turns negative
# numbers to zero, and the sigmoid squeezes any number to between 0 and 1. Adam is gradient descent
# with a step size for each weight, and `train` runs it (lesson 03). PCA casts the flat shadow from
# which rows can best be rebuilt (lesson 04).

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.decomposition import PCA

from course_utils import check, datasets, hint, plots, progress, solution, use, watch  # noqa: F401

digits = datasets.digits()
labels, pixels = digits.labels, digits.X / 16  # from 0 to 1
n, SEED = len(pixels), 1

# %% [markdown] tags=["slide"]
# ## Two numbers are not much to rebuild a digit from
#
# A digit has 64 pixels. PCA can turn it into two numbers, and rebuild it from those two. How many
# of the rebuilt digits can you read?

# %% tags=["drawing", "slide"]
# Drawing: ten digits, and what PCA rebuilds from two numbers each
pca = PCA(2).fit(pixels)
rebuilt = pca.inverse_transform(pca.transform(pixels[:10])).clip(0, 1)
plots.plot_images(np.vstack([pixels[:10], rebuilt]), ["digit"] * 10 + ["PCA"] * 10)
plots.show("The digits 0 to 9, above PCA's blurred and mostly unreadable copies of them.")

# %% [markdown]
# Are two numbers too few, or is a *flat* shadow the wrong way to use them?
#
# ## A network can learn a map by copying its input

# %% [markdown] tags=["slide"]
# An **autoencoder** is two networks. The **encoder** $f$ turns a row into a few numbers, its
# **latent** (hidden) code $z$. The **decoder** $g$ tries to turn them back:
#
# $$z = f(x), \qquad \hat x = g(z)$$
#
# The loss is the mean squared error over $n$ rows and $d$ columns:
#
# $$J = \frac{1}{nd}\sum_{i=1}^{n}\sum_{j=1}^{d}(\hat x_{ij} - x_{ij})^2$$

# %% tags=["drawing", "slide"]
# Drawing: the network, unit by unit
from itertools import pairwise, product

from matplotlib.collections import LineCollection


def draw_network(image, outputs=None):
    """`outputs` holds what each layer gives for this image. Without it, the units are blank."""
    sizes = [64, 32, 16, 2, 16, 32, 64]
    _, ax = plt.subplots(figsize=(11, 5.6))
    units = []
    for depth, size in enumerate(sizes):
        height = np.sqrt(size) / 4 if size > 2 else 0.25
        units.append(np.column_stack([np.full(size, depth), np.linspace(height, -height, size)]))
        ax.text(depth, height + 0.22, size, ha="center")
    for depth, (before, after) in enumerate(pairwise(units)):
        strength = 2.5 / np.sqrt(len(before) * len(after))
        colour = plots.COLOURS[0 if depth < 3 else 2]
        ax.add_collection(
            LineCollection(product(before, after), lw=0.4, color=colour, alpha=strength)
        )
    given = [image, *(outputs or [np.zeros(size) for size in sizes[1:]])]
    for at, values in zip(units, given, strict=True):
        area = 420 if len(at) == 2 else 1000 / len(at)
        shade = np.zeros(2) if len(at) == 2 else values
        ax.scatter(*at.T, area, shade, cmap="gray_r", edgecolors="0.2", linewidths=0.6, zorder=3)
    for left, picture, name in [(-1.6, image, "$x$"), (6.4, given[-1], r"$\hat x$")]:
        inset = ax.inset_axes([left, -0.6, 1.2, 1.2], transform=ax.transData)
        inset.imshow(np.reshape(picture, (8, 8)), cmap="gray_r", vmin=0, vmax=1)
        inset.set(xticks=[], yticks=[], title=name)
        inset.spines[:].set_visible(True)
    if outputs is None:
        inset.text(3.5, 3.5, "?", size=36, ha="center", va="center")
    code = "code $z$" if outputs is None else "$z$ = ({:.1f}, {:.1f})".format(*given[3])
    ax.text(3, -1.35, code, ha="center")
    ax.text(1.5, 2.2, "encoder $f$  →", color=plots.COLOURS[0], ha="center", size=16)
    ax.text(4.5, 2.2, "decoder $g$  →", color=plots.COLOURS[2], ha="center", size=16)
    ax.plot([-1, -1, 7, 7], [-0.75, -2.4, -2.4, -0.75], ":", color="0.3")
    ax.text(3, -2.3, r"the loss $J$ compares $\hat x$ with $x$", ha="center")
    ax.set(xlim=(-1.7, 7.7), ylim=(-2.5, 2.55))
    ax.set_axis_off()


draw_network(pixels[3])
plots.show("A digit enters layers of 64, 32, 16, 2, 16, 32 and 64 units, shaped like a bow tie.")

# %% [markdown]
# Each circle is a unit, and each line a weight. Copying would be easy but for the narrow middle:
# whatever the decoder knows about a digit must pass through two numbers. Those two are our map.
#
# ### Exercise: the reconstruction error
#
# Write $J$. To match Keras, it carries no half. Right or wrong,
# `watch("09-error", my_reconstruction_error)` plays descent on your loss, for the tiny copier
# $\hat x = wx + b$.


# %% tags=["exercise"]
def my_reconstruction_error(X_hat, X):
    """J as one number, for two tables of shape (n, d)."""
    return ...


check("09-error", my_reconstruction_error)  # stuck? hint("09-error") or solution("09-error")

# %%
reconstruction_error = use("09-error")

# %% [markdown] tags=["slide"]
# ## A first attempt trains without complaint
#
# We make choices that each sound sensible: standardise the columns, use ReLU throughout, and end
# with a sigmoid.
#
# In Keras's **functional API** you call each layer on the output of the one before, and then name
# the two ends.

# %%
from sklearn.preprocessing import StandardScaler

from course_utils import about, explore, load_tensorflow

keras = load_tensorflow().keras
Dense = keras.layers.Dense
standard = StandardScaler().fit_transform(digits.X)  # each column: mean 0, standard deviation 1


# %% tags=["slide-code"]
def first_attempt(latent):
    x = keras.Input((64,))
    h = Dense(32, "relu", name="encoder_1")(x)
    h = Dense(16, "relu", name="encoder_2")(h)
    z = Dense(latent, "relu", name="latent")(h)
    h = Dense(16, "relu", name="decoder_1")(z)
    h = Dense(32, "relu", name="decoder_2")(h)
    x_hat = Dense(64, "sigmoid", name="output")(h)
    return keras.Model(x, x_hat)


# %% [markdown] tags=["slide"]
# Keras's `fit` gets the same table twice, as input and as target. It trains on the first 1,437
# rows, and holds out the last 360. Their loss, the **validation** loss, is meant to say how the
# network does on digits that it has not seen.

# %%
keras.utils.set_random_seed(SEED)
model = first_attempt(2)
model.compile(optimizer="adam", loss="mse")
history = model.fit(
    standard, standard, epochs=100, batch_size=256, validation_split=0.2, verbose=0
).history
first, last = np.arange(1437), np.arange(1437, n)  # the row numbers of Keras's split

# %% tags=["drawing", "slide"]
# Drawing: the two losses, epoch by epoch
plt.plot(range(1, 101), history["loss"], label="training")
plt.plot(range(1, 101), history["val_loss"], "--", label="validation")
plt.gca().set(xlabel="epoch", ylabel="loss J", title="Why is the validation loss the lower one?")
plt.legend()
plots.show("Both losses fall, and the validation loss lies well below the training loss.")

# %% tags=["guard"]
assert all(np.array(history["val_loss"]) < 0.9 * np.array(history["loss"]))

# %% [markdown]
# ### Exercise: why is the validation loss the lower one?
#
# Only one of these fits the whole of the two curves. We shall come back to test it.
#
# - (a) The network has learnt so well that it is better on new digits.
# - (b) There are fewer validation rows, so less error adds up.
# - (c) The validation rows, as we prepared them, are easier to predict.

# %% tags=["exercise"]
my_answer = ...

check("09-validation", my_answer)  # stuck? hint("09-validation") or solution("09-validation")

# %% [markdown]
# ## The map is the output of the middle layer
#
# ### Exercise: the encoder by hand
#
# `layers` is a list of pairs `(W, b)`. Pass `X` through each in turn, with a ReLU after every one.


# %% tags=["exercise"]
def my_encode(X, layers):
    """The codes, shape (n, latent units), for X of shape (n, d) and one or more layers.

    Each W has shape (inputs, units), and each b has shape (units,).
    """
    return ...


check("09-encode", my_encode)  # stuck? hint("09-encode") or solution("09-encode")

# %% [markdown]
# In Keras, we cut the encoder out by making a model that ends at the layer named `latent`. It
# shares the trained weights, so it should agree with yours.

# %%
encode = use("09-encode")


def codes(model, X):
    encoder = keras.Model(model.input, model.get_layer("latent").output)
    return np.array(encoder(X))


layers = [model.get_layer(name).get_weights() for name in ("encoder_1", "encoder_2", "latent")]
Z = encode(standard, layers)
assert np.allclose(Z, codes(model, standard), rtol=0.01, atol=0.05), "Keras's codes should agree"

# %% tags=["drawing", "slide"]
# Drawing: the first attempt's map
plots.plot_map(Z, labels, title="The first attempt's map: each digit's two latent numbers")
plots.show("The codes fan out from the origin, and most kinds of digit overlap.")

# %% [markdown] tags=["slide"]
# The last ReLU allows no negative coordinate, so the codes lie in one quarter of the plane.
#
# Perhaps a third latent unit will help. Here is that network's map, beside PCA's. Drag each to turn
# it. Can you find the corner from which the codes fan out?

# %%
from course_utils import train, view_map

keras.utils.set_random_seed(SEED)
model_3d = first_attempt(3)
# `train` does the work of `fit` in a fraction of the time.
run_3d = train(model_3d, "mse", standard[first], 100, 256, validation=standard[last])
maps_3d = {"autoencoder": codes(model_3d, standard), "PCA": PCA(3).fit_transform(standard)}

# %% tags=["drawing", "slide"]
# Drawing: the two 3-D maps, each with the largest correlation between two of its axes
from course_utils import view_scene
from course_utils.viewer import panel, points

panels, largest = [], {}
for name, Z in maps_3d.items():
    varying = Z[:, Z.std(axis=0) > 0]
    largest[name] = np.abs(np.triu(np.atleast_2d(np.corrcoef(varying.T)), 1)).max()
    title = f"{name}: axes correlate up to {largest[name]:.2f}"
    panels.append(panel(points(Z, labels), title=title, axis_names=("z₁", "z₂", "z₃")))
view_scene(None, *panels, title="Three numbers for each digit")

# %% tags=["guard"]
assert largest["PCA"] < 1e-6 and largest["autoencoder"] > 0.05

# %% [markdown]
# PCA's components are at right angles in the data, come in order of variance, and give uncorrelated
# coordinates. The autoencoder's loss asks for none of this, and its axes partly repeat one another.

# %% [markdown] tags=["slide"]
# ## Three controls explain the gap between the losses
#
# A control takes away one suspect, and leaves everything else alone.
#
# The first suspect is the network. Replace it with a model that ignores its input, and always
# gives the mean training digit.


# %%
def constant_losses(X, training, validation):
    guess = np.zeros_like(X) + X[training].mean(axis=0)  # the same row, n times
    on_training = reconstruction_error(guess[training], X[training])
    on_validation = reconstruction_error(guess[validation], X[validation])
    return on_training, on_validation


on_first, on_last = constant_losses(standard, first, last)
print(f"With no network: training loss {on_first:.2f}, validation loss {on_last:.2f}")

# %% [markdown] tags=["slide"]
# With no network at all, the losses are 0.99 and 0.80. The gap is still there.
#
# The second suspect is the split: perhaps the last rows hold tidier handwriting. So shuffle before
# splitting, 100 times over. Do the same for pixels that are only divided by 16.

# %%
rng = np.random.default_rng(SEED)
gaps = {"standardised": [], "pixels / 16": []}
for _ in range(100):
    order = rng.permutation(n)
    for name, X in [("standardised", standard), ("pixels / 16", pixels)]:
        on_training, on_validation = constant_losses(X, order[:1437], order[1437:])
        gaps[name].append(on_validation / on_training)

# %% tags=["drawing", "slide"]
# Drawing: the gap for each shuffle, and for Keras's split
_, ax = plt.subplots(figsize=(9, 3.6))
for height, (name, X) in enumerate([("standardised", standard), ("pixels / 16", pixels)]):
    (dots,) = ax.plot(gaps[name], height + np.linspace(-0.25, 0.25, 100), "o", c="C0", alpha=0.6)
    on_training, on_validation = constant_losses(X, first, last)
    (star,) = ax.plot(on_validation / on_training, height, "*", c="C1", ms=22, mec="black")
ax.axvline(1, color="0.3", linewidth=1, zorder=0)
ax.set_yticks([0, 1], list(gaps))
ax.set(xlabel="validation loss / training loss, with no network (1 is no gap)", ylim=(1.5, -0.5))
ax.legend([dots, star], ["a shuffled split", "Keras's split"], loc="lower right")
plots.show("Standardised, shuffles leave large gaps either way. Divided by 16, no split has one.")

# %% [markdown] tags=["slide"]
# Shuffling is no cure: about a third of the shuffles leave a gap of over 10%, one way or the other.
# And on pixels / 16, even Keras's split has no gap, so its last rows are no tidier than the rest.
#
# That leaves standardising. What does it do to a pixel that is nearly always blank?

# %% tags=["drawing", "slide"]
# Drawing: how often each pixel is inked, and its largest standardised value
_, axes = plt.subplots(1, 2, figsize=(11, 5))
grids = {
    "digits with ink in this pixel": (digits.X > 0).sum(axis=0),
    "its largest standardised value": standard.max(axis=0),
}
for ax, (title, values) in zip(axes, grids.items(), strict=True):
    ax.imshow(values.reshape(8, 8), cmap="Blues", vmax=2 * values.max())
    for place, value in enumerate(values):
        ax.text(place % 8, place // 8, f"{value:.0f}", ha="center", va="center", size=12)
    ax.set(title=title, xticks=[], yticks=[], xlabel="the 8 by 8 pixels")
plots.show("Pixels at the edges are inked in very few digits, and reach standardised values of 42.")

# %% [markdown]
# Standardising gives every column that varies the same total of squares: 1,797, or one for each
# row. If only one digit has ink in a pixel, nearly all of that total falls on it. Its value becomes
# $\sqrt{1796} \approx 42$, and one speck of ink costs as much as a whole ordinary column. Whichever
# side of the split gets more than its share of specks has the higher loss, and Keras's last rows
# have hardly any.
#
# If that is right, dropping those pixels should close the gap. There is a rival to rule out, too.
# We fitted the scaler to *all* the rows, which lesson 02 forbids: held-out rows must play no part.

# %% [markdown] tags=["slide"]
# The third control keeps Keras's split and the constant model, and changes only how the pixels are
# prepared. Which change closes the gap?

# %% tags=["slide"]
common = (digits.X > 0).mean(axis=0) >= 0.02  # inked in at least 2% of the digits
preparations = {
    "standardised": standard,
    "scaler fitted to training rows": StandardScaler().fit(digits.X[first]).transform(digits.X),
    f"without {64 - common.sum()} rarely inked pixels": standard[:, common],
    "pixels / 16": pixels,
}
for name, X in preparations.items():
    on_training, on_validation = constant_losses(X, first, last)
    print(f"{name + ':':<32} training {on_training:.3f}, validation {on_validation:.3f}")

# %% tags=["guard"]
assert 0.2 < np.mean(np.abs(np.array(gaps["standardised"]) - 1) > 0.1) < 0.5
assert np.abs(np.array(gaps["pixels / 16"]) - 1).max() < 0.05
assert np.isclose(standard.max(), np.sqrt(n - 1))
specks = standard[:, ~common] ** 2
assert specks[last].sum() < 0.05 * specks.sum()

# %% [markdown] tags=["slide"]
# Fitting the scaler to all the rows was a mistake, but not the cause. Twelve nearly blank pixels
# were. Standardising is for columns in different units, and pixels already share one.

# %% [markdown]
# **A place to pause.** Save the notebook. When you come back, click this cell and choose *Run All
# Above Selected Cell* in the Run menu (in Colab, *Run before* in the Runtime menu).

# %% [markdown] tags=["slide"]
# ## The catch: PCA does better
#
# A falling loss shows that a model is learning, not that it is good. For that we need a
# **baseline**, a simple method to beat. Fit PCA to the same rows, and score it on the same rows.


# %% tags=["slide"]
def pca_error(X, training, held_out, k=2):
    pca = PCA(k).fit(X[training])
    return reconstruction_error(pca.inverse_transform(pca.transform(X[held_out])), X[held_out])


for k, ours in [(2, history["val_loss"][-1]), (3, run_3d.validation_losses[-1])]:
    baseline = pca_error(standard, first, last, k)
    print(f"Validation loss from {k} numbers: autoencoder {about(ours, 3)}, PCA {baseline:.3f}")

# %% [markdown] tags=["slide"]
# The network loses both times. One suspect is its last layer: a sigmoid gives values between 0 and
# 1, but standardised pixels are often negative, and some are far above 1.

# %% [markdown]
# ### Exercise: the floor under the loss
#
# Suppose that every output came as near to its target as a sigmoid allows. What would $J$ be?


# %% tags=["exercise"]
def my_sigmoid_floor(X):
    """The least J for targets X, shape (n, d), when outputs must lie between 0 and 1."""
    return ...


check("09-floor", my_sigmoid_floor)  # stuck? hint("09-floor") or solution("09-floor")

# %%
sigmoid_floor = use("09-floor")
floor = sigmoid_floor(standard[last])

# %% tags=["drawing", "slide"]
# Drawing: the targets, and the band that a sigmoid can reach
plt.hist(standard[last].ravel(), bins=np.arange(-3, 4.1, 0.25))
plt.axvspan(0, 1, color=plots.COLOURS[1], alpha=0.4, label="a sigmoid's reach")
plt.gca().set(xlabel="standardised pixel value (-3 to 4 shown)", ylabel="number of pixels")
plt.title("Most targets are out of the last layer's reach")
plt.legend()
plots.show("A histogram of the targets. Most lie outside the shaded band from 0 to 1.")
print(f"No sigmoid output can score below {floor:.3f} on the validation rows.")

# %% tags=["guard"]
assert history["val_loss"][-1] > 1.05 * pca_error(standard, first, last, 2)
assert run_3d.validation_losses[-1] > 1.05 * pca_error(standard, first, last, 3)
assert floor > 0.5 * history["val_loss"][-1]

# %% [markdown]
# Over half of our loss was settled before training began. Still, the floor lies below PCA's loss,
# so it does not prove that the sigmoid lost us the contest. We need more experiments.

# %% [markdown] tags=["slide"]
# ## A fair contest needs three sets of rows
#
# - **Training** rows set the weights.
# - **Validation** rows choose between recipes. We may look at them as often as we like.
# - **Test** rows choose nothing. We look once, at the end, and report what we see.

# %% [markdown]
# The last 360 rows have already shaped our ideas, so the test rows come from the others. Every
# network from here on starts afresh, and this time the scaler sees only the training rows.

# %%
rng = np.random.default_rng(0)
test = rng.choice(first, 300, replace=False)
others = rng.permutation(np.setdiff1d(np.arange(n), test))  # every row that is not in `test`
validation, training = others[:300], others[300:]
scaled = StandardScaler().fit(digits.X[training]).transform(digits.X)
print(f"{len(training):,} training, {len(validation)} validation and {len(test)} test rows")

# %% [markdown] tags=["slide"]
# Some repairs change the data's units, and with them the size of the loss. So we use two scores.
#
# **Error ratio:** the network's loss divided by PCA's, on the same rows in the same units. Below 1,
# the network wins.
#
# **Ten-neighbour accuracy:** put a held-out digit on the map, and let the ten nearest training
# digits vote on its label. The accuracy is the share of digits that get the right one.

# %% [markdown]
# ### Exercise: let the neighbours vote
#
# For each new point, find the commonest label among its `k` nearest points in `Z`. Two tools may
# help. `np.argsort(a)` lists the positions of `a`'s entries, from smallest entry to largest.
# `np.bincount(a)` counts the 0s, 1s, 2s and so on in `a`: for 2, 0, 2 it gives 1, 0, 2.


# %% tags=["exercise"]
def my_vote(Z, labels, Z_new, k):
    """One label for each row of Z_new, shape (m, 2). Z has shape (n, 2) and labels (n,).

    Labels are whole numbers from 0, and a tied vote goes to the smallest. Points at the same
    distance may be taken in any order.
    """
    return ...


check("09-vote", my_vote)  # stuck? hint("09-vote") or solution("09-vote")

# %%
from sklearn.neighbors import KNeighborsClassifier

vote = use("09-vote")


def accuracy(Z, held_out):
    return np.mean(vote(Z[training], labels[training], Z[held_out], 10) == labels[held_out])


def shadow(X):
    return PCA(2).fit(X[training]).transform(X)


Z_pca = shadow(pixels)
voter = KNeighborsClassifier(10).fit(Z_pca[training], labels[training])
by_library = voter.score(Z_pca[validation], labels[validation])
print(
    f"PCA's accuracy: {accuracy(Z_pca, validation):.2f} by hand, {by_library:.2f} by scikit-learn"
)

# %% [markdown]
# ## Try each repair alone
#
# We write the first attempt's choices in a dictionary, its **recipe**. `bend`, `middle` and `end`
# are the activations of the hidden, latent and output layers; `noise` and `anneal` stay off until
# later. `build` makes the network for a recipe, and `attempt` trains it.

# %%
FIRST = {
    "X": scaled, "rows": training, "seed": SEED,
    "hidden": [32, 16], "bend": "relu", "middle": "relu", "end": "sigmoid",
    "rate": 0.001, "epochs": 100, "batch": 256, "noise": 0, "anneal": False,
}  # fmt: skip


def build(recipe):
    keras.utils.set_random_seed(recipe["seed"])
    x = keras.Input((64,))
    h = keras.layers.GaussianNoise(recipe["noise"])(x) if recipe["noise"] else x
    for units in recipe["hidden"]:
        h = Dense(units, recipe["bend"])(h)
    h = Dense(2, recipe["middle"], name="latent")(h)
    for units in reversed(recipe["hidden"]):
        h = Dense(units, recipe["bend"])(h)
    return keras.Model(x, Dense(64, recipe["end"])(h))


# %%
def attempt(recipe, frames=2):
    """The trained model, and its run. The run's last position is the map of all the digits."""
    X, model = recipe["X"], build(recipe)
    run = train(
        model, "mse", X[recipe["rows"]], recipe["epochs"], recipe["batch"],
        learning_rate=recipe["rate"], anneal=recipe["anneal"], validation=X[validation],
        record=lambda model: codes(model, X), frames=frames,
    )  # fmt: skip
    return model, run


def error_ratio(model, recipe, held_out):
    X = recipe["X"]
    error = reconstruction_error(np.array(model(X[held_out])), X[held_out])
    return error / pca_error(X, recipe["rows"], held_out)


# %% [markdown] tags=["slide"]
# Here are six repairs. **Which one, alone, will beat PCA?**
#
# 1. A *linear* output, with no activation, can reach any target.
# 2. Pixels / 16 lie within the sigmoid's reach.
# 3. A linear latent layer can use the whole plane.
# 4. **ELU** is a ReLU with a soft floor: it turns a negative $u$ into $e^u - 1$.
# 5. A learning rate ten times as large.
# 6. Four times as many epochs.

# %% [markdown]
# One run can be lucky, so each recipe gets three random starts. For dictionaries, `a | b` is a copy
# of `a` with the entries of `b` written over it.


# %%
def three_starts(recipe):
    """A table with a row for each start: its error ratio and its accuracy."""
    results = []
    for seed in (SEED, SEED + 1, SEED + 2):
        model, run = attempt(recipe | {"seed": seed})
        results.append([error_ratio(model, recipe, validation), accuracy(run.position, validation)])
    return np.array(results)


# %%
repairs = {
    "linear output": {"end": "linear"},
    "pixels / 16": {"X": pixels},
    "linear latent": {"middle": "linear"},
    "ELU": {"bend": "elu"},
    "learning rate 0.01": {"rate": 0.01},
    "400 epochs": {"epochs": 400},
}
recipes = {"first attempt": FIRST}
for name, repair in repairs.items():
    recipes[f"only {name}"] = FIRST | repair
alone = {name: three_starts(recipe) for name, recipe in recipes.items()}


# %% tags=["drawing", "slide"]
# Drawing: each recipe's two scores, beside PCA's in the same units
def draw_contest(results, recipes, title):
    figure, axes = plt.subplots(1, 2, figsize=(11, 4.6), sharey=True)
    for height, (name, scores) in enumerate(results.items()):
        baselines = [1, accuracy(shadow(recipes[name]["X"]), validation)]
        for ax, ours, baseline in zip(axes, scores.T, baselines, strict=True):
            ax.axhline(height, color="0.9", linewidth=1, zorder=0)
            (bar,) = ax.plot([baseline] * 2, [height - 0.5, height + 0.5], color="black")
            (dots,) = ax.plot(ours, height + np.array([-0.15, 0, 0.15]), "o", c="C0", ms=9)
    axes[0].set_yticks(range(len(results)), list(results))
    axes[0].set(xlabel="error ratio (lower is better)", xlim=(0.4, 1.45))
    axes[1].set(xlabel="ten-neighbour accuracy (higher is better)", xlim=(0, 1))
    axes[0].set_ylim(len(results) - 0.5, -0.5)
    names = ["the network, from one start", "PCA, in the same units"]
    figure.legend([dots, bar], names, loc="outside lower center", ncols=2)
    figure.suptitle(title)


draw_contest(alone, recipes, "One repair at a time, on the validation rows")
plots.show("Of six repairs tried alone, only the linear output brings the error below PCA's.")

# %% tags=["guard"]
for name, scores in alone.items():
    typical = np.median(scores[:, 0])
    assert typical < 0.92 if name == "only linear output" else typical > 1
assert np.median(alone["only learning rate 0.01"][:, 0]) > np.median(alone["only ELU"][:, 0])
assert np.median(alone["only pixels / 16"][:, 1]) < accuracy(Z_pca, validation)
assert accuracy(Z_pca, validation) == by_library > accuracy(shadow(scaled), validation) + 0.05

# %% [markdown] tags=["slide"]
# Only the linear output beats PCA's error. So the sigmoid *was* to blame: take it away, change
# nothing else, and the network wins. A larger learning rate alone is no help at all.

# %% [markdown]
# Pixels / 16 remove the floor too, so why do they lose? In those units the network needs more
# training: add the 400 epochs, and most starts beat PCA. Look also at the black line beside them.
# The new units improve *PCA's* accuracy, and leave the network further behind. Had we kept the old
# baseline, we would have missed that.

# %% [markdown] tags=["slide"]
# ## Then combine them, and take each one away
#
# Should we throw out the other five repairs? Not yet, for a repair may help only in company.
#
# The **mended** recipe has all six. We undo them one at a time, and last of all we undo the first
# two together.

# %%
MENDED = FIRST
for repair in repairs.values():
    MENDED = MENDED | repair

recipes = {"all six": MENDED}
for name, repair in repairs.items():
    undone = {setting: FIRST[setting] for setting in repair}
    recipes[f"all but {name}"] = MENDED | undone
recipes["all but the first two"] = MENDED | {"end": "sigmoid", "X": scaled}
together = {name: three_starts(recipe) for name, recipe in recipes.items()}

# %% tags=["drawing", "slide"]
# Drawing: the same two scores, with one repair left out at a time
draw_contest(together, recipes, "All six repairs, and what happens without each")
plots.show("Together the repairs beat PCA by far. Leaving out the linear latent layer hurts most.")

# %% tags=["guard"]
error, right = np.median(together["all six"], axis=0)
assert 0.58 < error < 0.7 and right > 0.77
assert abs(np.median(together["all but linear output"][:, 0]) - error) < 0.06
for name in ("all but learning rate 0.01", "all but 400 epochs"):
    assert np.median(together[name][:, 0]) > error + 0.08
assert np.median(together["all but pixels / 16"][:, 1]) < right
assert together["all but linear latent"][:, 0].max() > error + 0.1
assert np.median(together["all but the first two"][:, 0]) > 1
assert np.median(three_starts(FIRST | {"X": pixels, "epochs": 400})[:, 0]) < 0.95

# %% [markdown] tags=["slide"]
# Together they leave about two thirds of PCA's error. And the credit has moved:
#
# - The linear output and pixels / 16 are two cures for one fault. Either will do, but without both
#   PCA's error is the lower again.
# - The learning rate and the epochs, useless alone, now matter a good deal.
# - Without the linear latent layer, most starts fail badly. Why?

# %% [markdown]
# Standardised pixels give the lowest *ratio* of all, but for a different task, in which specks
# count heavily. Naming the digit is the same task in any units, and there pixels / 16 do better.
#
# Had we added the repairs one after another, the credit would have depended on their order.
# "Which change matters most?" has no answer until you say what else is in place.

# %% [markdown] tags=["slide"]
# ## Large steps can kill a ReLU
#
# A ReLU's slope is zero for negative inputs. If a step makes a unit's input negative for *every*
# row, no gradient reaches its weights, and it seldom recovers. The unit is **dead**.

# %% [markdown]
# ### Exercise: find the dead units
#
# Find the dead units of a ReLU layer from its outputs alone.


# %% tags=["exercise"]
def my_dead_units(Z):
    """True or False for each unit, shape (units,), from a ReLU layer's outputs Z, (n, units)."""
    return ...


check("09-dead", my_dead_units)  # stuck? hint("09-dead") or solution("09-dead")

# %% [markdown] tags=["slide"]
# Put the ReLU back in the mended recipe's latent layer, and train briefly from eight starts. Then
# try two controls on the same starts. One takes short steps, in case units die whatever the step.
# The other keeps the long steps, but centres the pixels.

# %%
dead_units = use("09-dead")
centred = pixels - pixels[training].mean(axis=0)
brief = MENDED | {"middle": "relu", "epochs": 10}
trials = {
    "long steps": brief,
    "short steps": brief | {"rate": 0.001},
    "long steps, centred": brief | {"X": centred},
}

# %% tags=["slide"]
brief_maps, deaths = {}, {}
for name, recipe in trials.items():
    brief_maps[name] = [attempt(recipe | {"seed": SEED + start})[1].position for start in range(8)]
    deaths[name] = sum(dead_units(Z).sum() for Z in brief_maps[name])
    print(f"{name}: {about(deaths[name], 0)} of 16 latent units are dead")

# %% tags=["drawing", "slide"]
# Drawing: two of the starts, in each trial
maps = {}
for start in (3, 4):
    for name, found in brief_maps.items():
        Z = found[start - 1]
        maps[f"{name}\nstart {start}: {dead_units(Z).sum()} dead"] = Z[validation]
plots.plot_maps(maps, labels[validation], columns=3, class_names=False)
plt.gcf().set_size_inches(11, 7)
plt.gcf().suptitle("Two ReLU latent units after ten epochs")
plots.show("Six maps. One dead unit collapses a map to a line, and two collapse it to a point.")

# %% tags=["guard"]
assert deaths["long steps"] >= deaths["short steps"] + 4 and deaths["long steps, centred"] <= 1

# %% [markdown] tags=["slide"]
# Long steps kill most of the units, but only on pixels that are not centred. Those are never
# negative, and all digits share much of their ink, so one step can push *every* row below zero at
# once. Centred rows lie on both sides of zero: a step that lowers some raises others.
#
# A linear unit has the same slope everywhere, so it cannot die on any data.

# %% [markdown]
# **A place to pause.** Save, and resume as before by running all the cells above this one.
#
# ## The mended network sorts digits without seeing a label
#
# Press play to watch it learn. Which digits leave the crowd first?

# %% tags=["slide"]
mended, run = attempt(MENDED, frames=50)
view_map(run, labels, images=digits.images, title="The mended autoencoder, epoch by epoch")

# %% [markdown]
# Digits that share a code get the same reconstruction, so the only way to rebuild both a 3 and an 8
# is to keep them apart. Here is the network again, now trained, with a validation digit passing
# through it. Within each layer, a darker unit has a larger output.

# %% tags=["drawing", "slide"]
# Drawing: one validation digit on its way through the mended network
examples = pixels[validation[np.unique(labels[validation], return_index=True)[1]]]
every_layer = keras.Model(mended.input, [layer.output for layer in mended.layers[1:]])
draw_network(examples[6], [np.array(output)[0] for output in every_layer(examples[6:7])])
plt.title("The mended network, given a digit that it was not trained on")
plots.show("A 6 enters the trained network, passes through two numbers, and comes out as a 6.")

# %% tags=["drawing", "slide"]
# Drawing: a validation digit of each kind, rebuilt by PCA and by the mended network
pca = PCA(2).fit(pixels[training])
rows = [examples, pca.inverse_transform(pca.transform(examples)), mended(examples)]
titles = [name for name in ("digit", "PCA", "network") for _ in examples]
plots.plot_images(np.vstack(rows).clip(0, 1), titles)
plots.show("Ten digits, PCA's blurred copies, and the network's mostly readable copies.")

# %% [markdown]
# Two numbers were enough to draw a readable digit, though not always the right one, and little of
# the handwriting survives.

# %% [markdown] tags=["slide"]
# ## The decoder draws a digit for every point of the plane
#
# Cut out the other half of the network, from `latent` to the end. Move the pointer over the map to
# see what it draws. Travel from one cluster to another: where does the digit change? What lives in
# the empty spaces?

# %% tags=["slide"]
decoder = keras.Model(mended.get_layer("latent").output, mended.output)


def draw_digits(Z):
    return np.array(decoder(Z)).clip(0, 1).reshape(-1, 8, 8)  # -1: as many images as it takes


view_map(run.position, labels, decode=draw_digits, title="Point anywhere to decode it")

# %% [markdown] tags=["slide"]
# ## The loss does not fix the map's distances
#
# It is tempting to read this map's gaps as distances between digits. Let us try to break that
# reading. Stretch and move the map, so that each code `z` becomes `z * stretch + shift`. If the
# decoder can undo the change, the loss cannot tell the two maps apart.

# %% [markdown]
# ### Exercise: undo a stretch
#
# The decoder's first layer computes `z @ W + b`. Work out new weights and biases that give exactly
# the same result from the changed code. Start on paper.


# %% tags=["exercise"]
def my_undo_stretch(W, b, stretch, shift):
    """Return W_new, b_new, in the shapes of W, (latent, units), and b, (units,).

    stretch and shift have shape (latent,). No stretch is zero.
    """
    return ...


check("09-stretch", my_undo_stretch)  # stuck? hint("09-stretch") or solution("09-stretch")

# %%
undo_stretch = use("09-stretch")
stretch, shift = np.array([3, 0.5]), np.array([20, -10])
Z_stretched = run.position * stretch + shift

W, b = decoder.layers[1].get_weights()
W_new, b_new = undo_stretch(W, b, stretch, shift)
before, after = run.position @ W + b, Z_stretched @ W_new + b_new
assert np.allclose(before, after, atol=1e-3), "the rest of the decoder should notice nothing"

# %% tags=["drawing", "slide"]
# Drawing: the map, and its stretched twin
plots.plot_maps({"as trained": run.position, "stretched and moved": Z_stretched}, labels)
plt.gcf().suptitle("Two maps with exactly the same loss")
plots.show("The mended map, beside a long thin copy in which the gaps are quite different.")

# %% [markdown]
# Pick three clusters, and compare their gaps on the two maps. Nothing in the loss prefers either
# picture, so do not read an autoencoder's gaps as distances.

# %% [markdown] tags=["slide"]
# ## Without activations, an autoencoder finds PCA's plane
#
# Remove the hidden layers and every activation. Then $\hat x = zW + b$, where $W$ has two rows, so
# every reconstruction lies on one flat plane.
#
# PCA's is the flat plane with the least error, so descent should find it.

# %% [markdown]
# We use centred pixels, as PCA does, take each step on all the training rows, and measure the angle
# between the two planes.

# %%
from scipy.linalg import subspace_angles

flat = MENDED | {"X": centred, "hidden": [], "batch": len(training), "epochs": 600, "rate": 0.03}
linear, linear_run = attempt(flat)
plane = linear.layers[-1].get_weights()[0]
angle = np.degrees(subspace_angles(plane.T, PCA(2).fit(centred[training]).components_.T).max())
flat_ratio = error_ratio(linear, flat, validation)

# %% tags=["drawing", "slide"]
# Drawing: PCA's map, and the linear autoencoder's
plots.plot_maps({"PCA": Z_pca, "linear autoencoder": linear_run.position}, labels)
plots.show("Two maps with the same arrangement of digits, one a turned and skewed copy.")
print(f"Angle between the planes: {about(angle, 1)} degrees. Error ratio: {about(flat_ratio)}")

# %% tags=["guard"]
assert angle < 1 and abs(flat_ratio - 1) < 0.01
unbent = MENDED | {"bend": "linear"}
assert abs(error_ratio(attempt(unbent)[0], unbent, validation) - 1) < 0.03

# %% [markdown]
# One map is a turned, stretched or mirrored copy of the other: the loss fixes the plane, but not
# the axes within it. So what does the mended network gain by: its layers, or their bends?

# %% [markdown] tags=["slide"]
# ## Try your own architecture
#
# The **architecture** is the choice of layers and activations. Each change below trains a new
# network for 200 epochs. How small can it be and still beat PCA? Does depth help if the activation
# is linear?

# %% tags=["slide"]
SIZES = {"8": [8], "32, 16": [32, 16], "96, 48, 24": [96, 48, 24]}


def try_design(hidden="32, 16", activation="elu"):
    recipe = MENDED | {"hidden": SIZES[hidden], "bend": activation, "epochs": 200}
    model, run = attempt(recipe)
    ratio, score = error_ratio(model, recipe, validation), accuracy(run.position, validation)
    return view_map(run.position, labels, title=f"error ratio {ratio:.2f}, accuracy {score:.2f}")


explore(try_design, hidden=list(SIZES), activation=["elu", "relu", "linear"])

# %% [markdown] tags=["slide"]
# ## A network can learn its rows by heart
#
# A network **overfits** when it learns details of its training rows that do not carry over to new
# ones. Here is the mended recipe, trained on 100 digits for 1,000 epochs.

# %%
small = MENDED | {"rows": training[:100], "epochs": 1000}
_, small_run = attempt(small, frames=40)

# %% tags=["drawing", "slide"]
# Drawing: the two losses of that run
ax = plots.plot_loss(small_run, log=False)
ax.axhline(pca_error(pixels, small["rows"], validation), color="0.3", linestyle=":")
ax.text(1000, 0.047, "dotted: PCA's validation loss", ha="right", color="0.3")
ax.set(title="The two losses part", ylim=(0, 0.1))
plots.show("The training loss keeps falling, while the validation loss turns and rises.")

# %% [markdown]
# ### Exercise: rescue this run
#
# You can afford one of these. Which would most improve its reconstructions of new digits?
#
# - (a) Four times the epochs, since the training loss is still falling.
# - (b) Four times the training rows.
# - (c) Layers four times as wide.

# %% tags=["exercise"]
my_answer = ...

check("09-overfit", my_answer)  # stuck? hint("09-overfit") or solution("09-overfit")

# %% [markdown] tags=["slide"]
# ## Added noise helps on new digits
#
# A **denoising autoencoder** gets each digit with fresh random noise added to every pixel, and must
# give back the clean digit. No input comes twice, so none can be learnt by heart.
#
# We train a larger network twice, and change only the noise.

# %% [markdown]
# The larger network uses SiLU, another smooth relative of ReLU. It also **anneals**: the learning
# rate falls to zero over the run, so that the weights settle. The noise is added only in training.

# %%
LARGER = MENDED | {"hidden": [96, 48, 24], "bend": "silu", "anneal": True}
finalists = {"mended": MENDED, "larger": LARGER, "larger, with noise": LARGER | {"noise": 0.2}}
models, runs, ratios = {}, {}, {}
for name, recipe in finalists.items():
    models[name], runs[name] = attempt(recipe, frames=30)
    seen = error_ratio(models[name], recipe, training)
    ratios[name] = error_ratio(models[name], recipe, validation)
    print(f"{name + ':':<20} error ratio {about(seen)} training, {about(ratios[name])} validation")

# %% tags=["drawing", "slide"]
# Drawing: the larger network's losses, without noise and with it
_, axes = plt.subplots(1, 2, figsize=(10, 3.8), sharey=True)
for ax, name in zip(axes, ["larger", "larger, with noise"], strict=True):
    plots.plot_loss(runs[name], ax, log=False).set(title=name, ylim=(0.015, 0.05))
    ax.grid(axis="y", color="0.9")
plots.show("With noise, the training loss ends higher and the validation loss ends lower.")

# %% tags=["guard"]
clean, noisy = runs["larger"], runs["larger, with noise"]
assert noisy.losses[-1] > 0.97 * clean.losses[-1]
assert noisy.validation_losses[-1] < 0.95 * clean.validation_losses.min()

# %% [markdown]
# Noise does the training error no good, yet the validation error falls. Does it merely slow the
# learning? Then stopping the clean run early would do as well, but its dashed curve never gets as
# low. The course's `Autoencoder`, which lesson 10 uses, packages a recipe much like this one.

# %% [markdown] tags=["slide"]
# ## Choosing flatters the winner's score
#
# We have tried about twenty recipes on the same 300 rows. The best score is partly skill, and
# partly luck with those rows.
#
# To see luck alone, hold a contest between 200 "models" that guess labels at random.

# %% tags=["slide"]
guesses = np.random.default_rng(SEED).integers(10, size=(200, n))
correct = guesses == labels
luckiest = correct[:, validation].mean(axis=1).argmax()
print(f"The winner, on the rows that chose it: accuracy {correct[luckiest, validation].mean():.2f}")
print(f"The winner, on other rows: accuracy {correct[luckiest, training].mean():.2f}")

# %% tags=["guard"]
assert correct[luckiest, validation].mean() > 0.135 > 0.125 > correct[luckiest, training].mean()
assert small_run.validation_losses[-1] > 1.1 * small_run.validation_losses.min()
rescues = [{}, {"epochs": 4000}, {"hidden": [128, 64]}, {"rows": training[:400]}]
given, longer, wider, fuller = (attempt(small | way)[1].validation_losses[-1] for way in rescues)
assert fuller < 0.85 * min(given, longer, wider) and wider > small_run.validation_losses.min()

# %% [markdown] tags=["slide"]
# ## The test rows give the verdict
#
# Choosing made a guesser look skilful. That is why we kept the **test** rows back.
#
# We have three finalists: the mended network, and the larger one without noise and with it. Take
# the one with the best validation score, and score it on the test rows, once, with your
# reconstruction error and your vote.

# %% tags=["finale", "slide"]
chosen = min(ratios, key=ratios.get)  # the name with the lowest ratio
Z_chosen = runs[chosen].position
test_ratio = error_ratio(models[chosen], finalists[chosen], test)
test_accuracy, pca_accuracy = accuracy(Z_chosen, test), accuracy(Z_pca, test)
print(f"Chosen on the validation rows: {chosen}.")
print(f"On the test rows, it has {about(test_ratio)} of PCA's error.")
print(f"Its ten-neighbour accuracy is {about(test_accuracy)}, against PCA's {pca_accuracy:.2f}.")

# %% tags=["drawing", "slide"]
# Drawing: the test digits on both maps
from_middle = np.linalg.norm(Z_chosen[test] - np.median(Z_chosen, axis=0), axis=1)
middle = test[np.argsort(from_middle)[:200]]
_, axes = plt.subplots(1, 3, figsize=(13, 4.6))
plots.plot_map(Z_pca[test], labels[test], axes[0], "test digits: PCA", legend=False)
plots.plot_map(Z_chosen[test], labels[test], axes[1], "test digits: autoencoder")
plots.plot_map(Z_chosen[middle], labels[middle], axes[2], "its middle, enlarged", legend=False)
plots.show("The test digits overlap on PCA's map, and keep to their kinds on the autoencoder's.")

# %% tags=["guard"]
assert chosen == "larger, with noise" and 0.4 < test_ratio < 0.58
assert test_accuracy > 0.86 > 0.7 > pca_accuracy

# %% [markdown]
# About half of PCA's error, from the same two numbers a digit. This time the validation score was
# hardly flattered, but we could not know that until we looked. Nor is a test score exact. PCA was
# never tuned, and its accuracy moved from 0.58 on one set of 300 rows to 0.67 on another.
#
# ### Exercise: one more try
#
# A friend trains twenty more networks, and keeps the one with the best test score. What is the fair
# way to say how good it is?
#
# - (a) Score it on new digits, from none of the three sets.
# - (b) Report that test score, since no network was trained on the test rows.
# - (c) Report its validation score.

# %% tags=["exercise"]
my_answer = ...

check("09-test", my_answer)  # stuck? hint("09-test") or solution("09-test")

# %% [markdown]
# ## The price is a black box
#
# PCA gives one answer, and each of its axes is a picture that you can look at. Our network needed
# a recipe found by trial, gives another map from each start, and spreads what it knows over some
# 24,000 weights. PCA learnt 192 numbers: a mean digit and two components.
#
# A **GPU** is a processor that does thousands of multiplications at once. It pays when each step
# multiplies very large matrices, as with photographs and millions of weights. Our steps are tiny,
# and nothing in this course needs one.

# %% tags=["guard"]
assert round(models["larger"].count_params(), -3) == 24_000

# %%
progress()

# %% [markdown] tags=["slide"]
# ## What to remember
#
# - An autoencoder copies rows through a narrow layer. That layer is the map.
# - Compare with PCA, on the same rows and in the same units.
# - To find a cause, change one thing at a time.
# - Let the last layer reach its targets, and keep the latent layer linear.
# - Without activations, it finds PCA's plane.
# - Validation rows choose. Test rows report.

# %% [markdown]
# ## Further reading
#
# - G. E. Hinton and R. R. Salakhutdinov, "Reducing the Dimensionality of Data with Neural
#   Networks", *Science* 313 (2006). Deep autoencoders against PCA, and why they are hard to train.
# - [Building Autoencoders in Keras](https://blog.keras.io/building-autoencoders-in-keras.html), on
#   the Keras blog. Other kinds of autoencoder, one of which removes noise. Its code is for an older
#   Keras.
#
# Next, lesson 10 puts all four kinds of map to the same tests.
