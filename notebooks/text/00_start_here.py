# %% [markdown] tags=["slide"]
# # 00. Start here
#
# **How do you draw data that has 64 dimensions, on a page that has two?**
#
# In about fifteen minutes you will see where the course is going, try its controls, and check that
# everything is installed. You need some Python and school algebra, and nothing more.

# %% [markdown] tags=["notebook-only"]
# This page is a **notebook**: a column of **cells**, some of text and some of code. Click a cell
# and press **Shift+Enter** to run it and move to the next. Start with the set-up cell at the very
# top, and go in order, because each cell uses what the earlier ones made. If things get muddled,
# choose *Restart Kernel and Run All Cells* in the Kernel menu (in Colab, look in the Runtime menu).
#
# Some cells are folded down to one line. They only draw. Run them like the rest; you need not read
# them, though a click opens one.

# %% [markdown]
# ## A picture is a list of numbers
#
# Here are ten handwritten digits, out of 1,797.

# %%
import matplotlib.pyplot as plt
import numpy as np

from course_utils import check, datasets, explore, hint, plots, progress, solution, use  # noqa: F401

digits = datasets.digits()

# %% tags=["drawing", "slide"]
# Drawing: ten digits
plots.plot_images(digits.images[:10], titles=digits.labels[:10])
plots.show("Ten small, blocky pictures of the handwritten digits 0 to 9.")

# %% tags=["guard"]
assert digits.images.shape == (1797, 8, 8) and digits.images.max() == 16

# %% [markdown] tags=["slide"]
# Each picture is 8 by 8 pixels, and each pixel is a number from 0 (white) to 16 (black). To a
# computer, the 64 numbers are all there is. Each is one **dimension** of the data.

# %% [markdown]
# Drag the **slider** to see other pictures as numbers.


# %% tags=["drawing", "slide"]
# Drawing: one digit as 64 numbers
def show_digit(picture=0):
    image = digits.images[picture]
    plt.figure(figsize=(4, 4))
    plt.imshow(image, cmap="gray_r", vmin=0, vmax=16)
    for (row, column), value in np.ndenumerate(image):
        colour = "white" if value > 8 else "black"
        plt.text(column, row, int(value), color=colour, ha="center", va="center")
    plt.axis("off")
    plots.show("One digit as an 8 by 8 grid of numbers, from 0 for white to 16 for black.")


explore(show_digit, picture=(0, 29))

# %% [markdown] tags=["slide"]
# ## The course in one picture
#
# Two numbers place a point on a page. A digit has 64, so we must get **down to two**, and keep
# similar digits close together.
#
# 1. Scatter the digits on the page at random.
# 2. Score how wrong that is, with one number: the **loss**.
# 3. Move every point a little, so that the loss falls. Repeat.

# %% [markdown] tags=["slide"]
# Those three steps are **gradient descent**. Here it runs a method called t-SNE, which you will
# write yourself in lesson 07.
#
# Each point is one picture. The method sees only the pixels: we add the colours afterwards.

# %% [markdown]
# The first run may take several seconds.

# %% tags=["slide"]
from course_utils import TSNE, view_map

run = TSNE(init="random", random_state=0).fit(digits.X).run_
view_map(run, digits.labels, X=digits.X, images=digits.images, title="1,797 digits sort themselves")

# %% [markdown] tags=["slide"]
# A picture that plays is a **view**. In a notebook, click it so that it gets your keys.
#
# | To | Do this |
# |---|---|
# | Play or pause | Space |
# | Step back or forward | Left and right arrows |
# | Go to the start or end | Home, End |
# | Zoom, or reset the zoom | + and −, or 0 |
# | See a picture, and the ten most like it | Hover over its point |
# | Select points | Shift-drag round them |
# | Give the keys back | Escape |

# %% [markdown]
# Play it from the start, and watch the digits sort themselves. Then hover over a point that landed
# among the wrong colour. Would you have misread it too? To go on, click the next cell: inside a
# view, Shift+Enter runs the view's own cell again.

# %% [markdown] tags=["notebook-only"]
# **If a view stays blank**, run `%env DOWN_TO_TWO_VIEWS=pictures` in a new cell, and then run the
# lesson's cells again. Every view becomes a plain picture with a slider for the step. The setting
# lasts until you restart the notebook. (On GitHub you always see a still picture.)

# %% [markdown] tags=["slide"]
# ## Exercises check themselves
#
# An exercise is a function with `...` where your answer goes.
#
# - `check` tells you whether it is right, and names the mistake if it knows it.
# - `hint` gives a nudge. Ask again with a 2 for a bigger one: `hint("00-ink", 2)`.
# - `solution` shows the answer and explains it.
#
# Once your answer passes, the lesson runs on it. Skip one, and it runs on ours.

# %% [markdown] tags=["slide"]
# ### Arrays hold the numbers
#
# The course keeps its numbers in **arrays**, from the library NumPy, which we call `np`. Arithmetic
# on an array acts on every entry at once, and NumPy's functions take whole arrays.

# %% tags=["slide-code"]
pixels = np.array([0, 4, 16])
print(pixels / 16)  # each pixel, as a share of black
print(np.max(pixels))  # the darkest
print(np.sum(pixels))  # the total

# %% [markdown]
# ### Exercise: how much ink?
#
# Replace the `...` with the total of all the pixels in a picture, and run the cell. Try a wrong
# answer first, such as `np.max(image)`, to see what `check` says.


# %% tags=["exercise"]
def my_ink(image):
    """Return one number: the total of the pixels in a picture of any height and width."""
    return ...


check("00-ink", my_ink)  # stuck? hint("00-ink") or solution("00-ink")

# %% [markdown]
# `use` hands your function to the lesson, and says whose it is. Here it weighs the ten pictures.

# %% tags=["finale"]
ink = use("00-ink")

for picture in range(10):
    print(f"the {digits.labels[picture]} has {ink(digits.images[picture]):.0f} units of ink")

# %% [markdown]
# ## Is the install sound?
#
# Later lessons lean on three more libraries. This cell gives each a small job and tests the result.
# You need not read it. TensorFlow takes several seconds to start.

# %%
from sklearn.manifold import trustworthiness

from course_utils import MDS, load_tensorflow

assert trustworthiness(digits.X, run.position) > 0.8, "The picture of the digits came out wrong."
print("scikit-learn works: it confirms that neighbours in the picture are alike.")

assert MDS().fit(datasets.iris().X).relative_stress_ < 0.04, "Numba's code gave a wrong result."
print("Numba works: it compiled the code that moves the points.")

tf = load_tensorflow()
w = tf.Variable(3.0)
with tf.GradientTape() as tape:
    square = tf.keras.layers.ReLU()(w * w)
assert tape.gradient(square, w) == 6, "TensorFlow found the wrong slope."
print("TensorFlow and Keras work: they ran a piece of a network, and found its slope.")
print("You are ready.")

# %% tags=["guard"]
assert trustworthiness(digits.X, run.position, n_neighbors=10) > 0.98

# %% [markdown]
# If you get an error instead, its last line usually names the library at fault. The set-up page,
# `docs/setup.md`, says what TensorFlow needs on each kind of computer.

# %% [markdown] tags=["slide"]
# ## Where the course goes
#
# | Lessons | You will |
# |---|---|
# | 00a | Learn NumPy's arrays, if they are new to you |
# | 01 to 03 | Fit a line by gradient descent, and grow it into a neural network |
# | 04 to 06 | Flatten data, keeping its spread or its distances |
# | 07 and 08 | Build t-SNE, and learn when its pictures mislead |
# | 09 and 10 | Let a network draw the picture, and compare the methods |
# | 11 | Do it all on your own spreadsheet |
# | 12 | Unroll data that lies on a curved surface |

# %% [markdown] tags=["notebook-only"]
# Each lesson ends with a count of your exercises. Save the notebook with Ctrl+S (Cmd+S on a Mac),
# and your answers will be here when you come back. Run the cells again then: until you do, the
# notebook has forgotten your functions, and each view is a still picture.

# %%
progress()
