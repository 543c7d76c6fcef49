# %% [markdown] tags=["slide"]
# # 05. From three dimensions to two, keeping distances
#
# **Can we put points on a page so that the distances between them stay the same?**
#
# In about 70 minutes, with a place to pause, you will:
#
# - write a loss that scores a map by its distances;
# - derive its gradient, and read it as springs that pull and push;
# - tell an error that must remain from a descent that is stuck;
# - say what such a map can and cannot tell you.

# %% [markdown]
# From earlier lessons:
#
# - A *loss* $J$ says how wrong we are. Its *gradient* points uphill, so descent steps the other
#   way, scaled by the *learning rate* $\alpha$. TensorFlow's *tape* finds gradients for us.
# - A *map* gives each row $x$ of the data a point $z$ in the plane. *PCA* makes one by casting a
#   shadow.
# - $\lVert v \rVert$ is the length of a vector $v$, and `np.linalg.norm` computes it.

# %%
import matplotlib.pyplot as plt
import numpy as np

from course_utils import check, hint, progress, solution, use, watch  # noqa: F401  # isort: skip
from course_utils import datasets, descend, explore, plots, view_distances, view_scene

SEED = 1

# %% [markdown] tags=["slide"]
# ## We can see three numbers, and data has hundreds
#
# A network that recognises photographs may turn each picture into 512 numbers. Similar pictures
# get similar numbers: they are points that lie close together, in a space that nobody can see.
#
# We begin with a case that we can see from both sides: **four points, A to D, going from three
# dimensions to two**. Nothing in the method will depend on the four or on the three.

# %%
from itertools import combinations

X = np.array([[1.0, 1, 1], [7, 5, 2], [3, 5, 3], [2, 6, 2]])
names = ["A", "B", "C", "D"]
pairs = list(combinations(range(4), 2))  # every way to choose two of the rows 0 to 3
pair_names = [names[i] + names[j] for i, j in pairs]
print(pairs)
print(pair_names)

# %% [markdown]
# Each pair has a line of its own colour. Drag the figure to turn it. Can you find a direction from
# which all four points seem to lie on one line?

# %% tags=["drawing", "slide"]
# Drawing: the four points and their six lines
from course_utils.viewer import arrows, curve, panel, points


def figure_of(P, legend=("",) * 6):
    edges = [curve(P[[i, j]], colour=k, width=3, name=legend[k]) for k, (i, j) in enumerate(pairs)]
    return *edges, points(P, colour="ink", texts=names)


title = "Four points in three dimensions. Drag to turn them"
view_scene(None, *figure_of(X, pair_names), axis_names=("x₁", "x₂", "x₃"), title=title)

# %% [markdown]
# You can come close, but one point always sticks out. They are the corners of a thin
# *tetrahedron*, a solid with four triangular faces.

# %% [markdown] tags=["slide"]
# ## Four points have six distances
#
# The distance between points $i$ and $j$ is Pythagoras's rule: square the gap along each axis,
# add, and take the root. These distances are our targets, so we call them $y$. From
# A $(1, 1, 1)$ to B $(7, 5, 2)$:
#
# $$
# y_{ij} = \lVert x_i - x_j \rVert, \qquad y_{AB} = \sqrt{6^2 + 4^2 + 1^2} \approx 7.3
# $$

# %% [markdown]
# ### Exercise: measure every pair


# %% tags=["exercise"]
def my_distances(points, pairs):
    """Return one distance for each (i, j) in pairs: shape (m,). points is (n, d), for any d."""
    return ...


check("05-distances", my_distances)  # stuck? hint("05-distances") or solution("05-distances")

# %%
distances = use("05-distances")

y = distances(X, pairs)
for name, length in zip(pair_names, y, strict=True):
    print(f"{name} {length:.1f}")

# %% [markdown] tags=["slide"]
# ## A shadow can only shrink a distance
#
# The quickest map is a shadow. Shine a light straight down, and each point loses its third
# coordinate. On the map the points are $z_i$ and $z_j$, and their distance is our prediction:
#
# $$
# \hat y_{ij} = \lVert z_i - z_j \rVert
# $$
#
# Tilt the solid under the light. Can you make every $\hat y$ equal its $y$? Can you make any one
# too long?


# %% tags=["drawing", "slide"]
# Drawing: the shadow, with a slider for the tilt
def shadow(tilt, spin=0):
    """Spin the solid about the upright axis, tilt it, and look down. Both are in degrees."""
    t, s = np.radians([tilt, spin])
    spun = [[np.cos(s), np.sin(s), 0], [-np.sin(s), np.cos(s), 0], [0, 0, 1]]
    return (X - X.mean(axis=0)) @ spun @ [[1, 0], [0, np.cos(t)], [0, np.sin(t)]]


def compare(Z):
    rows = zip(pair_names, distances(Z, pairs), y, strict=True)
    return [f"{name}   ŷ {y_hat:.2f}   y {true:.2f}" for name, y_hat, true in rows]


def show_shadow(tilt=0):
    Z = shadow(tilt)
    title = "Each line's length in the shadow, ŷ, and in the solid, y"
    return view_scene(None, *figure_of(Z, compare(Z)), extent=(-5, 5, -4, 4), title=title)


explore(show_shadow, tilt=(0, 180, 10))

# %% tags=["guard"]
assert np.allclose(y, [7.3, 4.9, 5.2, 4.1, 5.1, 1.7], atol=0.05)
for tilt in range(181):
    shortfall = y - distances(shadow(tilt), pairs)
    assert shortfall.min() > -1e-9 and shortfall.max() > 0.1

# %% [markdown]
# Neither is possible. A shadow throws away one of the three squares under the root, so every error
# is on the short side. We might do better by forgetting the light, and putting each point wherever
# we like. For that we need a score.

# %% [markdown] tags=["slide"]
# ## The loss is the mean squared error of the distances
#
# With $m$ pairs (six here), the **distance loss** is
#
# $$
# J = \frac{1}{m} \sum_{i < j} \left( \hat y_{ij} - y_{ij} \right)^2
# $$
#
# In regression we moved $w$ and $b$. Here we move **the points themselves**: the eight
# coordinates in the map $Z$.

# %% [markdown]
# The $i < j$ under the sum counts each pair once. Unlike the loss of lesson 01, this one carries no
# half. A half would only halve the loss and its gradient, and the best map would be the same.
#
# ### Exercise: the distance loss
#
# You may call `distances`.


# %% tags=["exercise"]
def my_loss(Z, y, pairs):
    """Return J, one number. The map Z is (n, 2), and y is (m,): a target for each pair."""
    return ...


check("05-loss", my_loss)  # stuck? hint("05-loss") or solution("05-loss")

# %% [markdown]
# Here are three maps to beat: four random points, the shadow from above, and PCA's shadow.

# %%
from sklearn.decomposition import PCA

loss = use("05-loss")


def random_start(seed, n=4):
    return np.random.default_rng(seed).uniform(0, 8, size=(n, 2))


start = random_start(SEED)
Z_pca = PCA(2).fit_transform(X)
print(f"random points  J = {loss(start, y, pairs):.4f}")
print(f"from above     J = {loss(X[:, :2], y, pairs):.4f}")
print(f"PCA's shadow   J = {loss(Z_pca, y, pairs):.4f}")

# %% [markdown] tags=["slide"]
# ## Try to beat PCA by hand
#
# PCA's shadow of the four points has a loss of 0.0511.
#
# Next come the solid and a random map. **Drag the points of the map** to lower its loss. The legend
# gives each line's length on the map, $\hat y$, beside its target, $y$.
#
# The arrows are hints, which we shall soon explain. Leave the buttons alone for now.

# %% tags=["slide"]
by_hand = view_distances(X, start, title="Drag the map's points. Can you get below 0.0511?")
by_hand

# %% [markdown] tags=["notebook-only"]
# Run the next cell again whenever you want your score.

# %% tags=["notebook-only"]
print(f"Your map: J = {loss(by_hand.position, y, pairs):.4f}")

# %% [markdown]
# The trouble is that each point is the end of three lines. Mend one, and you spoil two. We need a
# rule that weighs all three at once, and the gradient is that rule.
#
# ## The gradient is a set of springs
#
# Take one pair, and ask how its squared error changes when $z_i$ moves. The chain rule splits the
# question in two. First, how does the squared error change with the distance?
#
# $$
# \frac{\partial}{\partial \hat y} (\hat y - y)^2 = 2 (\hat y - y)
# $$
#
# Second, how does the distance change with the point? Write $u$ and $v$ for the gaps along the two
# axes, so that $z_i - z_j = (u, v)$ and $\hat y^2 = u^2 + v^2$. Moving $z_i$ along the first axis
# changes only $u$. Take the derivative of both sides with respect to $u$:
#
# $$
# 2 \hat y \, \frac{\partial \hat y}{\partial u} = 2u
# \qquad \text{so} \qquad
# \frac{\partial \hat y}{\partial u} = \frac{u}{\hat y}
# $$
#
# The second axis gives $v / \hat y$ in the same way. Together they make $(z_i - z_j) / \hat y$: an
# arrow of length 1 that points away from $z_j$. That makes sense, since the quickest way to get
# further from someone is to walk straight away from them.

# %% [markdown] tags=["slide"]
# ### One line's slope is an error times a direction
#
# Put $z_j$ at $(0, 0)$ and $z_i$ at $(4, 3)$, so that $\hat y = 5$. Let the target be $y = 4$.
#
# - The **error** is $5 - 4 = 1$. Its square grows by $2 \times 1$ for each unit of length.
# - The line lengthens fastest when $z_i$ moves straight away from $z_j$. That **direction** is
#   $(4, 3) / 5 = (0.8, 0.6)$.
#
# The chain rule multiplies them: the slope is $2 \times 1 \times (0.8, 0.6) = (1.6, 1.2).$


# %% tags=["drawing", "slide"]
# Drawing: one line, and the slope at each of its ends
def draw_arrow(start, end, colour):
    look = {"arrowstyle": "-|>", "color": colour, "lw": 3, "shrinkA": 0, "shrinkB": 0}
    plt.annotate("", end, start, arrowprops=look | {"mutation_scale": 20})


blue, orange, red = plots.COLOURS[:3]
plt.figure(figsize=(8, 5))
plt.plot([0, 4, 4], [0, 0, 3], ":", color="0.5")
plt.plot([0, 4], [0, 3], color=blue)
draw_arrow((4, 3), (5.6, 4.2), red)
draw_arrow((0, 0), (-1.6, -1.2), red)
plt.plot([0, 4], [0, 3], "ko", markersize=9, zorder=4)
plt.text(3.8, 3.2, "$z_i$", ha="right", size=16)
plt.text(-0.2, 0.2, "$z_j$", ha="right", size=16)
plt.text(1.9, 1.7, r"$\hat y = 5$, but $y = 4$", ha="right")
plt.text(2.2, 0.12, "4")
plt.text(4.15, 1.4, "3")
plt.text(5, 3.3, "slope $(1.6, 1.2)$")
plt.text(-0.7, -1, "slope $(-1.6, -1.2)$")
plt.gca().set(xlim=(-2.2, 7.8), ylim=(-1.6, 4.6), aspect=1, xlabel="$z_1$", ylabel="$z_2$")
plt.title("This line is too long, so uphill is outwards at both ends")
plots.show("A line of length 5, with an arrow at each end that points away from the other end.")

# %% [markdown] tags=["slide"]
# ### Every line is a spring
#
# The slope for a point adds up the lines that meet there:
#
# $$
# \frac{\partial J}{\partial z_i} = \frac{2}{m} \sum_{j \ne i}
# \underbrace{(\hat y_{ij} - y_{ij})}_{\text{error}} \;
# \underbrace{\frac{z_i - z_j}{\hat y_{ij}}}_{\text{direction}}
# $$
#
# Descent goes against the gradient. So a line that is **too long pulls** its ends together, and
# one that is **too short pushes** them apart. It acts as a spring whose natural length is $y$.

# %% tags=["drawing", "slide"]
# Drawing: a spring that is too long, just right and too short
plt.figure(figsize=(8, 4))
effects = {2: "too short: pushes", 4: "at rest", 7: "too long: pulls"}
for row, (length, effect) in enumerate(effects.items()):
    along = np.linspace(-length / 2, length / 2, 25)
    zigzag = np.pad(0.07 * (-1) ** np.arange(21), 2)
    plt.plot(along, row + zigzag, color=blue, linewidth=1.5)
    plt.plot(along[[0, -1]], [row, row], "ko", markersize=10)
    plt.text(0, row + 0.2, rf"$\hat y = {length}$, {effect}", ha="center")
    for end in along[[0, -1]] if length != 4 else []:
        draw_arrow((end, row - 0.22), (end - (length - 4) * np.sign(end), row - 0.22), "black")
plt.gca().set(xlabel="$z_1$", xlim=(-4, 4), ylim=(-0.5, 2.6), yticks=[])
plt.title("A spring with $y = 4$. The arrows show where descent moves its ends")
plots.show("A stretched spring pulls its ends in, and a squeezed one pushes them out.")

# %% [markdown]
# Which spring has the longer arrows, and why?
#
# ### Exercise: the gradient
#
# Loop over the pairs. Remember that each line acts on both of its ends.
#
# Two points in the very same place have no direction between them, and the formula would divide by
# zero. Your function need not cope with that: we shall keep them apart.
#
# Right or wrong, you can see where it leads: run `watch("05-gradient", my_gradient)` in a new cell.
# Try it with the sign changed. `watch` takes your loss too.


# %% tags=["exercise"]
def my_gradient(Z, y, pairs):
    """Return the slope of J for each coordinate, shape (n, 2). No two rows of Z are the same."""
    return ...


check("05-gradient", my_gradient)  # stuck? hint("05-gradient") or solution("05-gradient")

# %%
gradient = use("05-gradient")

# %% [markdown] tags=["slide"]
# ## One step helps, unless it overshoots
#
# A step moves all four points at once, against the gradient:
#
# $$
# Z \leftarrow Z - \alpha \, \frac{\partial J}{\partial Z}
# $$
#
# Take one step from our random map, drawn as arrows. Which learning rate $\alpha$ gives the lowest
# loss? Which makes things worse?


# %% tags=["drawing", "slide"]
# Drawing: the map before and after one step, with a slider for the learning rate
def show_step(alpha=1.5):
    move = -alpha * gradient(start, y, pairs)
    Z, room = start + move, (-4, 11, -2, 11)
    before = panel(*figure_of(start), arrows(start, move), extent=room, title="Before")
    after = panel(*figure_of(Z, compare(Z)), extent=room, title="After")
    title = f"At α = {alpha}, J goes from {loss(start, y, pairs):.2f} to {loss(Z, y, pairs):.2f}"
    return view_scene(None, before, after, title=title)


explore(show_step, alpha=(0.5, 4.0, 0.5))

# %% [markdown]
# The arrows point the same way at every rate, so what goes wrong at $\alpha = 4$? Split that one
# step into eight of 0.5, with a fresh gradient for each. For comparison, we also take eight steps
# at 0.1 and at 4.

# %%
history = {}
for alpha in (0.1, 0.5, 4.0):
    Z = start
    history[alpha] = [loss(Z, y, pairs)]
    for _ in range(8):
        Z = Z - alpha * gradient(Z, y, pairs)
        history[alpha].append(loss(Z, y, pairs))

print(f"one step at 4:       J = {history[4.0][1]:.2f}")
print(f"eight steps at 0.5:  J = {history[0.5][8]:.2f}")

# %% tags=["drawing", "slide"]
# Drawing: the loss at each step, for the three learning rates
for (alpha, losses), marker in zip(history.items(), plots.MARKERS, strict=False):
    plt.semilogy(losses, marker=marker, label=f"α = {alpha}")
plt.gca().set(xlabel="step", ylabel="loss J", ylim=(0.02, 500))
plt.title("Eight steps from the same random map")
plt.legend()
plots.show("At a rate of 0.1 the loss creeps down, at 0.5 it falls faster, and at 4 it soars.")

# %% tags=["guard"]
assert round(loss(Z_pca, y, pairs), 4) == 0.0511
assert (np.diff(history[0.5]) < 0).all() and history[0.5][8] < history[0.1][8]
assert history[0.5][8] < history[4.0][1] / 5 and history[4.0][8] > 100 * history[4.0][0]
short_steps = np.diff(descend(lambda Z: (0, gradient(Z, y, pairs)), start, 0.5, 8).path, axis=0)
strides = np.linalg.norm(short_steps, axis=(1, 2))
assert strides.sum() < 0.8 * 8 * strides[0]  # the long step is eight times the first short one

# %% [markdown]
# The short steps do well. As the springs relax, the arrows shrink and the points slow down, so the
# eight steps cover less ground than the long one. That one keeps its first speed, and
# shoots past. At 4, each overshoot then leads to a larger one, which is divergence. We keep 0.5.
#
# ## The tape finds the same gradient
#
# We could have skipped the algebra. Write only the loss, in TensorFlow's operations, and the tape
# applies the chain rule. `tf.gather(Z, rows)` is TensorFlow's way to say `Z[rows]`.

# %%
from course_utils import load_tensorflow

tf = load_tensorflow()
first = [i for i, j in pairs]
second = [j for i, j in pairs]

Z = tf.Variable(start)
with tf.GradientTape() as tape:
    y_hat = tf.norm(tf.gather(Z, first) - tf.gather(Z, second), axis=1)
    J = tf.reduce_mean((y_hat - y) ** 2)
by_tape = tf.convert_to_tensor(tape.gradient(J, Z))  # after gather, the slopes come in pieces

assert np.allclose(by_tape, gradient(start, y, pairs)), "The tape and the algebra should agree."
print("The tape agrees on all eight slopes.")

# %% [markdown]
# **A place to pause.** Save the notebook. When you come back, run all the cells above this one.
#
# ## Descent beats every shadow
#
# `descend` is the loop that we just wrote. It needs an *objective*: a function that returns the
# loss and its gradient. We build ours from the targets, so that we can try other targets later. If
# two points ever meet, it parts them by a hair, as promised.


# %%
def objective_for(y, pairs):
    def objective(Z):
        if distances(Z, pairs).min() == 0:
            Z = Z + 1e-9 * random_start(0, len(Z))  # 1e-9 is a billionth
        return loss(Z, y, pairs), gradient(Z, y, pairs)

    return objective


objective = objective_for(y, pairs)
run = descend(objective, start, learning_rate=0.5)
print(f"J falls from {run.losses[0]:.4f} to {run.losses[-1]:.4f}")

# %% [markdown]
# This view runs on your loss and gradient, once they have passed. Play the run: the arrows shrink
# as the forces come into balance. Then drag a point far away, press **One step** a few times, and
# finish with **Descend from here**. Where does the loss end?

# %% tags=["slide"]
view_distances(X, run, objective, learning_rate=0.5, title="The springs pull the map into shape")

# %% [markdown] tags=["slide"]
# ### Was it fair to compare with PCA?
#
# Descent ends at 0.0212, less than half of PCA's 0.0511. Is that because the points are free?
#
# There are two rival explanations, and each has a control.
#
# - PCA never looks at our loss. So cast 3,600 shadows from all round, and keep the lowest loss.
# - A shadow's lines are all on the short side. So do that again, with every shadow enlarged by 2%.

# %%
shadows = []  # shadow comes from the drawing cell with the tilt slider
for tilt in range(0, 180, 3):
    for spin in range(0, 180, 3):
        shadows.append(shadow(tilt, spin))

scores = {
    "PCA's shadow": loss(Z_pca, y, pairs),
    "the best of 3,600 shadows": min([loss(Z, y, pairs) for Z in shadows]),
    "the best, once enlarged": min([loss(1.02 * Z, y, pairs) for Z in shadows]),
    "free points, by descent": run.losses[-1],
}

# %% tags=["drawing", "slide"]
# Drawing: the four losses
plt.figure(figsize=(8, 3.1))
bars = plt.barh(list(scores), list(scores.values()), color=["0.6", "0.6", "0.6", blue])
plt.bar_label(bars, fmt="{:.3f}", padding=4)
plt.gca().set(xlabel="loss J", xlim=(0, 0.06), ylim=(3.5, -0.5))
plots.show("The loss falls from PCA to the best shadow, the enlarged shadow and the free points.")

# %% tags=["guard"]
assert np.allclose(run.losses[:9], history[0.5]) and run.converged
assert np.allclose(list(scores.values()), [0.051, 0.032, 0.025, 0.021], atol=0.0005)
assert np.isfinite(objective(np.ones((4, 2)))[1]).all()

# %% [markdown]
# Aiming at the right loss gives more than half of the gain, and enlarging gives most of the rest.
# Free points still win, but only narrowly.

# %% [markdown] tags=["slide"]
# ## Stopping is our choice
#
# As the forces come into balance, the gradient shrinks, and so do the steps. But nothing in the
# update rule ever ends the descent. We decide to stop:
#
# - after a fixed number of steps;
# - when the loss is good enough; or
# - when the points have all but stopped, which is what `descend` waits for.

# %% tags=["drawing", "slide"]
# Drawing: the loss against the step
ax = plots.plot_loss(run)
ax.axhline(scores["PCA's shadow"], color="0.5", linestyle="--", label="PCA's shadow")
after_100 = descend(objective, start, learning_rate=0.5, steps=100).losses[-1]
ax.set_title(f"J is {after_100:.4f} after 100 steps, and {run.losses[-1]:.4f} at the end")
ax.legend()
plots.show("The loss falls steeply, passes below PCA's, and levels off above zero.")

# %% [markdown]
# After 100 steps there is next to nothing left to gain, and yet the loss is not zero. Were we
# unlucky in our start? Try twenty more.
#
# ## Some error must remain


# %%
def settle(y, start):
    """Descend for 300 steps, and centre the map."""
    Z = descend(objective_for(y, pairs), start, learning_rate=0.5, steps=300).position
    return Z - Z.mean(axis=0)


starts = [random_start(SEED + extra) for extra in range(1, 21)]
ends = [loss(settle(y, each), y, pairs) for each in starts]
print(f"20 starts: best {min(ends):.4f}, worst {max(ends):.4f}")

errors = distances(run.position, pairs) - y
for name, error in zip(pair_names, errors, strict=True):
    print(f"{name} {error:+.2f}")

# %% [markdown]
# Some lines are a little long and some a little short: the map shares out the error, as no shadow
# can. The springs are still strained, but their forces cancel.

# %% [markdown] tags=["slide"]
# ### Five distances leave no choice for the sixth
#
# Twenty random starts all end at 0.0212. Why can none reach zero?
#
# Lay the triangle ABC on the page, which can always be done exactly. D must lie on a circle round
# A, to get AD right, and on a circle round B, to get BD right. The circles cross in two places.
#
# **We have no freedom left for CD.**


# %% tags=["drawing", "slide"]
# Drawing: the two places for D
def corner(from_a, from_b):
    """The point above the line AB that is at these distances from A and from B."""
    along = (y[0] ** 2 + from_a**2 - from_b**2) / (2 * y[0])
    return np.array([along, np.sqrt(from_a**2 - along**2)])


a, b, c, d = np.zeros(2), np.array([y[0], 0]), corner(y[1], y[3]), corner(y[2], y[4])
places = {"A": a, "B": b, "C": c, "D?": d, "or D?": d * [1, -1]}
offsets = [(-18, -4), (8, -4), (10, -2), (-8, 12), (14, -4)]
_, ax = plt.subplots(figsize=(8, 5.4))
ax.add_patch(plt.Polygon([a, b, c], facecolor="0.92", edgecolor="black"))
for centre, radius, colour in [(a, y[2], blue), (b, y[4], orange)]:
    ax.add_patch(plt.Circle(centre, radius, fill=False, color=colour, linestyle="--", lw=2))
for (name, place), offset in zip(places.items(), offsets, strict=True):
    ax.plot(*place, "ko")
    ax.annotate(name, place, offset, textcoords="offset points")
for place in (d, d * [1, -1]):
    ax.plot(*np.transpose([c, place]), color=red)
near, far = np.linalg.norm(c - d), np.linalg.norm(c - d * [1, -1])
ax.set(xlim=(-2, 9.5), ylim=(-4.8, 4.9), aspect=1, xlabel="$z_1$", ylabel="$z_2$")
ax.set_title(f"CD can be {near:.1f} or {far:.1f}. Its target is {y[5]:.1f}")
plots.show("Circles round A and B cross at two places. One is too near to C, and one too far.")

# %% [markdown] tags=["slide"]
# ### The least loss depends on the shape
#
# If the third dimension causes the error, four points that were flat to begin with should reach
# zero. We test three shapes:
#
# - **flat**: four points on a sloping plane;
# - **ours**: a thin tetrahedron, a solid with four triangular faces;
# - **regular**: a tetrahedron whose six edges all equal our mean distance, 4.7.

# %%
flat = np.column_stack([X[:, :2], X[:, 0] / 2])  # the height is half the first coordinate
shapes = {"Flat": distances(flat, pairs), "Ours": y, "Regular": np.full(6, 4.7)}  # six times 4.7

best = {}
for name, targets in shapes.items():
    best[name] = settle(targets, start)


# %% tags=["drawing", "slide"]
# Drawing: the best map of each shape
def scored(name, Z, y, extent=(-5, 5, -5, 5)):
    return panel(*figure_of(Z), extent=extent, title=f"{name}: J = {loss(Z, y, pairs):.4f}")


panels = [scored(name, best[name], shapes[name]) for name in shapes]
view_scene(None, *panels, title="The best map of each shape")

# %% tags=["guard"]
assert after_100 < 0.022 and np.allclose(ends, 0.0212, atol=0.00005)
assert errors.min() < 0 < errors.max() and near < y[5] < far and round(y.mean(), 1) == 4.7
assert loss(best["Flat"], shapes["Flat"], pairs) < 1e-9
assert abs(loss(best["Regular"], shapes["Regular"], pairs) - 0.63) < 0.005
sides = np.sort(distances(best["Regular"], pairs))
assert np.allclose(sides / sides[0], [1, 1, 1, 1, 2**0.5, 2**0.5], atol=0.01)

# %% [markdown]
# What became of the regular tetrahedron? Its six equal edges are now a square's four sides and two
# longer diagonals. The map says that some pairs are closer than others, and the data says no such
# thing. **A map can show a pattern that is only the cost of flattening.**
#
# ### Exercise: care more about short lines
#
# An error of 0.2 matters more on a line of 1.7 than on a line of 7.3. This loss measures each
# error as a share of the true distance. Work out its gradient, and write it. Before you run on,
# predict which line will gain, and which will pay.
#
# $$
# J = \frac{1}{m} \sum_{i < j} \left( \frac{\hat y_{ij} - y_{ij}}{y_{ij}} \right)^2
# $$


# %% tags=["exercise"]
def my_weighted_gradient(Z, y, pairs):
    """Return this loss's gradient, shape (n, 2). No y is zero, and no two rows of Z are equal."""
    return ...


check("05-weighted", my_weighted_gradient)  # stuck? hint("05-weighted") or solution("05-weighted")

# %%
weighted_gradient = use("05-weighted")

Z = run.position
for _ in range(300):
    Z = Z - 4.0 * weighted_gradient(Z, y, pairs)  # these slopes are small, so the rate is larger
weighted_errors = distances(Z, pairs) - y

# %% tags=["drawing"]
# Drawing: each line's error under the two losses
order, place = y.argsort(), np.arange(6)
plt.figure(figsize=(8.5, 4))
plt.bar(place - 0.2, abs(errors[order]), 0.4, label="plain loss")
plt.bar(place + 0.2, abs(weighted_errors[order]), 0.4, hatch="//", label="weighted loss")
plt.xticks(place, [f"{pair_names[k]}\n{y[k]:.1f}" for k in order])
plt.gca().set(xlabel="line, and its true length", ylabel="size of the error")
plt.legend(loc="center left", bbox_to_anchor=(1, 0.5))
plots.show("The weighted loss nearly removes the error of the shortest line. The longest pays.")

# %% tags=["guard"]
assert abs(weighted_errors[5]) < abs(errors[5]) / 5 and abs(weighted_errors[0]) > 3 * abs(errors[0])

# %% [markdown]
# The short line CD is now almost right, and the four longest lines pay for it.

# %% [markdown] tags=["slide"]
# ## Moving, turning or mirroring the map changes nothing
#
# Slide the page across the desk, turn it, or look at it in a mirror. The loss stays as it was.
#
# So there are endlessly many best maps, and the start picks one. Two maps with quite different
# coordinates may be the same map.

# %%
quarter_turn = np.array([[0, 1], [-1, 0]])
copies = {
    "Moved": best["Ours"] + [2, 2],
    "Turned": best["Ours"] @ quarter_turn,
    "Mirrored": best["Ours"] * [-1, 1],
}

# %% tags=["drawing", "slide"]
# Drawing: the three copies
panels = [scored(name, copy, y, (-7, 7, -7, 7)) for name, copy in copies.items()]
view_scene(None, *panels, title="Three copies of our best map")

# %% tags=["guard"]
assert np.allclose([loss(copy, y, pairs) for copy in copies.values()], run.losses[-1])

# %% [markdown] tags=["slide"]
# ## Descent can get stuck
#
# A **local minimum** is a place where no small move lowers the loss, although a lower loss
# exists somewhere else. Descent feels only the slope under its feet, so it stops there.
#
# Our tetrahedron showed no such trap. Try the four corners of a **square**. It is flat, so a
# perfect map exists. We descend from twenty random starts, and look at the best and the worst.

# %%
square = distances(np.array([[0.0, 0], [5, 0], [5, 5], [0, 5]]), pairs)
tries = [settle(square, each) for each in starts]
square_ends = np.array([loss(Z, square, pairs) for Z in tries])
lucky, stuck = tries[square_ends.argmin()], tries[square_ends.argmax()]  # lowest and highest loss

# %% tags=["drawing", "slide"]
# Drawing: the best and the worst map of the square
panels = scored("A good start", lucky, square), scored("A local minimum", stuck, square)
title = f"{np.sum(square_ends > 1)} of the {len(starts)} starts get stuck with ABCD twisted"
view_scene(None, *panels, title=title)

# %% [markdown]
# Follow A, B, C, D round each figure. On the right, the path crosses itself. Is that really a
# hollow? Perhaps descent is only slow there, or balanced on a ridge. Then more steps, or a small
# shake, would free it.

# %%
print(f"stuck:             J = {loss(stuck, square, pairs):.4f}")
print(f"300 more steps:    J = {loss(settle(square, stuck), square, pairs):.4f}")

shakes = np.random.default_rng(SEED).normal(0, 0.1, size=(10, 4, 2))  # ten small random moves
shaken = [loss(settle(square, stuck + shake), square, pairs) for shake in shakes]
print(f"best of 10 shakes: J = {min(shaken):.4f}")

# %% tags=["guard"]
assert square_ends.min() < 1e-9 and square_ends.max() > 2 and np.allclose(shaken, square_ends.max())

# %% [markdown]
# It rolls back every time. **The start decides which hollow we reach**, so try several starts, and
# keep the lowest loss.
#
# ### Exercise: diagnose a run
#
# A friend dislikes random numbers, and starts our own four points in a neat row.

# %%
tidy_start = np.array([[0.0, 0], [1, 0], [2, 0], [3, 0]])
tidy = descend(objective, tidy_start, learning_rate=0.5, steps=1000)
print(f"J at the start: {tidy.losses[0]:.2f}. At the end: {tidy.losses[-1]:.2f}.")

# %% tags=["guard"]
assert tidy.losses[-1] > 4 and np.allclose(objective(tidy.position)[1], 0, atol=1e-6)
assert np.isclose(descend(objective, tidy_start, 0.05, 3000).losses[-1], tidy.losses[-1])
for row in range(4):
    nudged = tidy_start.copy()
    nudged[row, 1] = 0.001
    assert descend(objective, nudged, 0.5, 1000).losses[-1] < 0.022

# %% [markdown]
# Why is the loss so far above 0.0212?
#
# - (a) It needs more steps.
# - (b) The learning rate is too large.
# - (c) No spring can move a point off the row.
# - (d) These distances do not fit any better in a plane.

# %% tags=["exercise"]
my_answer = ...  # a letter in quotes, such as "a"

check("05-stuck", my_answer)  # stuck? hint("05-stuck") or solution("05-stuck")

# %% [markdown]
# ### Exercise: read a map
#
# Someone shows you a map that was made with this loss, from data that you have not seen. Which
# remark could tell you something about the data?
#
# - (a) "A is on the left, so its first measurement is small."
# - (b) "C and D are much closer together than A and B."
# - (c) "B is the highest, so it has the most of something."
# - (d) "C is nearest to the origin, so its measurements are near zero."

# %% tags=["exercise"]
my_answer = ...  # a letter in quotes, such as "a"

check("05-reading", my_answer)  # stuck? hint("05-reading") or solution("05-reading")

# %% [markdown] tags=["slide"]
# ## The same springs map 64 dimensions
#
# Take the handwritten digits of lesson 04. Average all the zeros, all the ones, and so on. That
# gives ten pictures of 64 pixels: **ten points in 64 dimensions**, with 45 distances.
#
# The loss and the gradient need no change. We descend from five random starts and from PCA's
# shadow, and keep the lowest loss.

# %%
digits = datasets.digits()
averages = np.array([digits.X[digits.labels == digit].mean(axis=0) for digit in range(10)])
digit_pairs = list(combinations(range(10), 2))
digit_y = distances(averages, digit_pairs)

digit_starts = {"PCA's shadow": PCA(2).fit_transform(averages)}
for extra in range(1, 6):
    digit_starts[f"random start {extra}"] = random_start(SEED + extra, n=10)

# %% tags=["finale"]
runs = []
for name, each in digit_starts.items():
    runs.append(descend(objective_for(digit_y, digit_pairs), each, learning_rate=2.0))
    print(f"{name:<15} J falls from {runs[-1].losses[0]:3.0f} to {runs[-1].losses[-1]:.0f}")

digit_ends = np.array([each.losses[-1] for each in runs])
digit_map = runs[digit_ends.argmin()].position

# %% tags=["drawing", "slide"]
# Drawing: the ten average digits, each at its place on the map
_, ax = plt.subplots(figsize=(6.4, 6))
for k in digit_y.argsort()[:3]:
    ax.plot(*digit_map[list(digit_pairs[k])].T, color=orange, linewidth=4, zorder=0)
for digit, (across, up) in enumerate(digit_map):
    box = (across - 3, across + 3, up - 3, up + 3)
    ax.imshow(averages[digit].reshape(8, 8), cmap="gray_r", extent=box)
    ax.text(across + 3.2, up + 2, digit, weight="bold", size=15)
low, high = digit_map.min(axis=0) - 6, digit_map.max(axis=0) + 6
ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xlabel="$z_1$", ylabel="$z_2$")
ax.set_title("Lines join the three pairs that are closest in 64-D")
plots.show("Ten blurred digits on a map. Lines join 1 to 8, 8 to 9, and 9 to 3.")

# %% tags=["guard"]
assert [digit_pairs[k] for k in digit_y.argsort()[:3]] == [(1, 8), (3, 9), (8, 9)]
assert digit_ends[0] < digit_ends.min() + 0.1 and np.ptp(digit_ends) > 10
assert all(each.converged for each in runs)
assert round(digit_ends.min() ** 0.5) == 8 and round(digit_y.mean()) == 33
assert (distances(digit_map, digit_pairs)[digit_y.argsort()[:3]] < digit_y.mean() * 0.7).all()

# %% [markdown]
# That map is the work of your distances, your loss and your gradient. Digits that look alike, such
# as 3 and 9, have landed side by side.
#
# With ten points the starts end in different hollows, and here none beats the start from PCA's
# shadow. Much error remains, too. The root of $J$ is a typical error: about 8, on distances that
# average 33. Trust the broad layout, and not the details.

# %%
progress()

# %% [markdown] tags=["slide"]
# ## What to remember
#
# - The distance loss compares the map's distances with the true ones. Descent moves the points
#   themselves.
# - Its gradient is a set of springs: too long pulls, too short pushes.
# - Unless the data is flat, some error must remain.
# - A local minimum is error that need not remain. Try several starts.
# - Only distances mean anything. The axes do not.

# %% [markdown]
# Lesson 06 takes the same loss to 150 flowers.
#
# ## Further reading
#
# - Christopher Olah, [Visualizing MNIST: An Exploration of Dimensionality
#   Reduction](https://colah.github.io/posts/2014-10-Visualizing-MNIST/). The same springs, animated
#   on handwritten digits. Its section on Sammon's mapping is a close relative of our exercise on
#   short lines.
