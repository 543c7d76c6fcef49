# %% [markdown] tags=["slide"]
# # 00a. A NumPy primer
#
# **How do you work on thousands of numbers at once?**
#
# This lesson is optional. In about 45 minutes you will learn the array arithmetic that the later
# lessons take for granted. Each exercise takes one line. At the end, your lines read handwriting.

# %%
import matplotlib.pyplot as plt
import numpy as np

from course_utils import check, datasets, hint, plots, progress, solution, use  # noqa: F401

# %% [markdown]
# ## Can you skip it?
#
# Answer these three without running the code. If all three are right first time, go on to lesson
# 01. If they mean nothing to you yet, leave them, and come back to them at the end.
#
# **1.** `A` is `np.array([[1, 2, 3], [4, 5, 6]])`. What is `A[:, 1]`?
#
# (a) `[4, 5, 6]`  (b) `[2, 5]`  (c) `[1, 4]`

# %% tags=["exercise"]
my_answer = ...  # a letter in quotes, such as "a"

check("00a-test-slice", my_answer)

# %% [markdown]
# **2.** `B` has shape `(5, 3)`. What is the shape of `B.sum(axis=1, keepdims=True)`?
#
# (a) `(1, 3)`  (b) `(5,)`  (c) `(5, 1)`

# %% tags=["exercise"]
my_answer = ...

check("00a-test-axis", my_answer)

# %% [markdown]
# **3.** `x` holds four numbers. What is `x[:, None] - x`?
#
# (a) A table of 4 by 4 numbers  (b) Four zeros  (c) An error

# %% tags=["exercise"]
my_answer = ...

check("00a-test-broadcast", my_answer)


# %% tags=["drawing"]
# Drawing: a function that draws arrays as boxes
def draw(alt, *parts):
    """Draw signs and arrays in a row. An array is (title, values, which boxes to colour)."""
    ax = plt.figure().add_axes((0, 0, 1, 1))
    left, tallest = 0.3, 1
    for part in parts:
        if isinstance(part, str):
            ax.text(left + 0.3, 0, part, ha="center", va="center", fontsize=22)
            left += 1.1
            continue
        title, values, coloured = part
        values = np.atleast_2d(values)
        rows, columns = values.shape
        width = max(columns, 0.2 * len(title))
        first = left + (width - columns) / 2
        for (row, place), value in np.ndenumerate(values):
            corner = first + place, rows / 2 - row - 1
            fill = "#ffd27f" if np.broadcast_to(coloured, values.shape)[row, place] else "white"
            ax.add_patch(plt.Rectangle(corner, 1, 1, facecolor=fill, edgecolor="0.3"))
            size = 11 if values.dtype == bool else 15
            ax.text(corner[0] + 0.5, corner[1] + 0.5, value, ha="center", va="center", size=size)
        ax.text(left + width / 2, rows / 2 + 0.2, title, ha="center", family="monospace", size=12)
        left, tallest = left + width + 0.5, max(tallest, rows)
    ax.set(xlim=(0, left), ylim=(-tallest / 2 - 0.2, tallest / 2 + 0.8))
    ax.set_axis_off()
    plt.gcf().set_layout_engine("none")
    plt.gcf().set_size_inches(0.58 * left, 0.58 * (tallest + 1))
    plots.show(alt)


# %% [markdown] tags=["slide"]
# ## Arithmetic acts on every entry
#
# An **array** is a list of numbers that you can do sums with. `np.array` makes one from a list.
# Between two arrays, `+`, `-`, `*` and `/` work entry by entry. A single number acts on them all.
#
# A power is written with two stars: $a^2$ is `a ** 2`. In Python, `^` means something else.

# %%
a = np.array([1, 2, 3])
b = np.array([10, 20, 30])

print(a + b)
print(a**2)
print(np.sqrt(a**2))  # NumPy's functions also act on every entry
print([1, 2, 3] * 2)  # a plain list does not multiply: it repeats

# %% tags=["drawing", "slide"]
# Drawing: entry by entry
middle = [False, True, False]
parts = ("a", a, middle), "+", ("b", b, middle), "=", ("a + b", a + b, middle)
draw("Two arrays of three numbers are added box by box: 2 and 20 make 22.", *parts)

# %% [markdown]
# ### Exercise: squared gaps


# %% tags=["exercise"]
def my_squared_gaps(a, b):
    """Return an array: for each of the n entries, the square of a minus b."""
    return ...


check("00a-square", my_squared_gaps)  # stuck? hint("00a-square") or solution("00a-square")

# %%
squared_gaps = use("00a-square")

guesses, truth = np.array([3.0, 5, 10]), np.array([4.0, 5, 7])
print(squared_gaps(guesses, truth))

# %% [markdown] tags=["slide"]
# ## A shape says how the numbers are laid out
#
# An array can be a table, or a stack of tables. Each direction is an **axis**, and the **shape**
# gives the size along each. A table's shape is `(rows, columns)`. A plain run of six numbers has
# one axis, and the shape `(6,)`.
#
# `reshape` lays the same numbers out anew. Write `-1` for one size, and NumPy works it out.

# %%
six = np.arange(6)  # 0, 1, 2, 3, 4, 5
print(six.shape, six.reshape(2, 3).shape, six.reshape(3, -1).shape)

print(np.zeros((2, 3)))  # zeros, in a given shape
print(np.linspace(0, 1, 5))  # five evenly spaced numbers from 0 to 1
print(np.column_stack([a, b]))  # arrays side by side, as the columns of a table

# %% tags=["drawing", "slide"]
# Drawing: one array in three shapes
wide, tall = six.reshape(2, 3), six.reshape(3, 2)
parts = ("shape (6,)", six, six < 3), "→", ("shape (2, 3)", wide, wide < 3), "→"
draw("The numbers 0 to 5 fill each new shape row by row.", *parts, ("shape (3, 2)", tall, tall < 3))

# %% [markdown]
# ### Exercise: one row for each picture
#
# `len` of an array is the size of its first axis: here, the number of pictures.


# %% tags=["exercise"]
def my_as_rows(images):
    """Return shape (n, height * width), for n pictures of shape (n, height, width)."""
    return ...


check("00a-shape", my_as_rows)  # stuck? hint("00a-shape") or solution("00a-shape")

# %%
as_rows = use("00a-shape")

digits = datasets.digits()
X = as_rows(digits.images)
print(digits.images.shape, "became", X.shape)

# %% [markdown] tags=["slide"]
# ## A slice picks rows and columns
#
# Square brackets take one choice for each axis: `[rows, columns]`. Counting starts at 0, and `-1`
# is the last.
#
# A **slice** such as `1:3` runs from 1 up to 3, and leaves 3 out. `:2` runs from the start, `2:`
# runs to the end, and a colon alone takes everything.

# %%
T = np.arange(12).reshape(3, 4)

print(T[1, 2])  # row 1, column 2
print(T[1])  # all of row 1
print(T[:2, 1:3])  # the first two rows, and columns 1 and 2
print(T[[2, 0]])  # a list picks those rows, in that order

# %% tags=["drawing", "slide"]
# Drawing: four ways to pick from a table
picks = {"T[1, 2]": T[1, 2], "T[1]": T[1], "T[:2, 1:3]": T[:2, 1:3], "T[:, 2:]": T[:, 2:]}
parts = [(code, T, np.isin(T, picked)) for code, picked in picks.items()]
draw("A table four times, with one entry, one row, a block and two columns coloured.", *parts)

# %% [markdown] tags=["slide"]
# Move the two ends of a slice. How many columns does `start:stop` take? When does it take none?

# %% tags=["drawing", "slide"]
# Drawing: a slice to move by hand
from course_utils import explore


def show_slice(start=1, stop=3):
    picked = T[:, start:stop]
    title = f"T[:, {start}:{stop}] has shape {picked.shape}"
    draw("A table, with the columns of the chosen slice coloured.", (title, T, np.isin(T, picked)))


explore(show_slice, start=(0, 4), stop=(0, 4))

# %% [markdown]
# ### Exercise: one column


# %% tags=["exercise"]
def my_column(table, k):
    """Return column number k of a table, as an array of shape (rows,)."""
    return ...


check("00a-slice", my_column)  # stuck? hint("00a-slice") or solution("00a-slice")

# %%
column = use("00a-slice")

print("the top left pixel is at most", column(X, 0).max())
print("a pixel in the middle is at most", column(X, 36).max())

# %% [markdown] tags=["slide"]
# ## A mask picks by a test
#
# A comparison also acts on every entry. It gives an array of `True` and `False`, called a **Boolean
# mask**. In square brackets, a mask keeps the entries, or the rows, where it is `True`.
#
# `True` counts as 1. So a mask's sum is a count, and its mean is a share.

# %%
ages = np.array([31, 8, 45, 12])
adult = ages >= 18  # == tests for "equal", and != for "not equal"

print(ages[adult], adult.sum(), adult.mean())
print(ages[~adult])  # ~ is "not", & is "and", and | is "or"
print(np.where(adult, 10, 5))  # 10 where the mask is True, and 5 elsewhere

# %% tags=["drawing", "slide"]
# Drawing: a mask at work
parts = ("ages", ages, adult), "→", ("adult = ages >= 18", adult, adult), "→"
draw("The mask is True at 31 and 45, and keeps them.", *parts, ("ages[adult]", ages[adult], True))

# %% [markdown]
# ### Exercise: the rows of one kind
#
# A **label** says what kind of thing a row is. For a picture, it is the digit that was written.


# %% tags=["exercise"]
def my_rows_labelled(table, labels, wanted):
    """Return the rows whose label is wanted. There is one label a row, and at least one match."""
    return ...


check("00a-mask", my_rows_labelled)  # stuck? hint("00a-mask") or solution("00a-mask")

# %%
rows_labelled = use("00a-mask")

threes = rows_labelled(X, digits.labels, 3)
print(len(threes), "of the pictures are threes")

# %% [markdown] tags=["slide"]
# ## An axis says which way to add up
#
# `T.sum()` adds up everything. With `axis=0` it runs down the rows, and leaves one total for each
# column. With `axis=1` it runs across the columns, and leaves one for each row.
#
# The axis that you name is the one that disappears. `mean`, `min` and `max` work likewise.

# %% tags=["drawing", "slide"]
# Drawing: totals down and across
down, across = np.arange(4) == 0, np.arange(3) == 0
parts = ("T", T, down), "→", ("T.sum(axis=0)", T.sum(axis=0), down), " "
parts += ("T", T, across[:, None]), "→", ("T.sum(axis=1)", T.sum(axis=1), across)
draw("With axis 0, the column 0, 4, 8 makes 12. With axis 1, the row 0, 1, 2, 3 makes 6.", *parts)

# %% [markdown]
# ### Exercise: the average row


# %% tags=["exercise"]
def my_average_row(table):
    """Return shape (columns,): the mean of each column of a table."""
    return ...


check("00a-axis", my_average_row)  # stuck? hint("00a-axis") or solution("00a-axis")

# %%
average_row = use("00a-axis")

averages = np.zeros((10, 64))
for digit in range(10):
    averages[digit] = average_row(rows_labelled(X, digits.labels, digit))

# %% [markdown] tags=["slide"]
# Keep the pictures of one digit, and take the mean of each pixel. That gives one average picture.

# %% tags=["drawing", "slide"]
# Drawing: the average of each digit
plots.plot_images(averages, titles=[f"mean {digit}" for digit in range(10)])
plots.show("The average picture of each digit is a smooth, readable version of it.")

# %% [markdown] tags=["slide"]
# ## Broadcasting stretches an array to fit
#
# What if two shapes differ? NumPy lines them up **from the right**. Where one has size 1, or no
# axis at all, it is repeated to match the other. Any other mismatch is an error. This is
# **broadcasting**.
#
# `a[:, None]` adds an axis of size 1. It turns shape `(3,)` into a column, of shape `(3, 1)`.
# In the picture, the white boxes are NumPy's repeats.

# %% tags=["drawing", "slide"]
# Drawing: a column times a row
tens = np.array([10, 20, 30, 40])
product = a[:, None] * tens
parts = ("a[:, None]: (3, 1)", a[:, None].repeat(4, axis=1), down), "*"
parts += ("tens: (4,)", np.tile(tens, (3, 1)), across[:, None]), "=", ("(3, 4)", product, True)
draw(
    "A coloured column is repeated across, a coloured row down, and the tables multiplied.", *parts
)

# %% [markdown]
# ### Exercise: every pair


# %% tags=["exercise"]
def my_differences(a, b):
    """Return shape (n, m), with a[i] - b[j] in row i and column j. a has n entries, b has m."""
    return ...


check("00a-broadcast", my_differences)
# stuck? hint("00a-broadcast") or solution("00a-broadcast")

# %%
differences = use("00a-broadcast")

print(differences(ages, ages))  # how much older is each person than each other?

# %% [markdown] tags=["slide"]
# ## keepdims leaves the totals beside their rows
#
# `T` has shape `(3, 4)`, and its row totals have shape `(3,)`. From the right, 4 meets 3: they do
# not fit.
#
# `keepdims=True` keeps the used-up axis, with size 1. The totals then stand as a column, of shape
# `(3, 1)`, and each one spreads along its own row.

# %% tags=["drawing", "slide"]
# Drawing: totals with and without keepdims
totals = T.sum(axis=1, keepdims=True)
parts = ("T: (3, 4)", T, across[:, None]), " ", ("with: (3, 1)", totals, across[:, None]), " "
parts += (("without: (3,)", T.sum(axis=1), across),)
draw("With keepdims, each row's total stands level with it. Without, the totals lie flat.", *parts)

# %% [markdown]
# ### Exercise: shares of a row


# %% tags=["exercise"]
def my_shares(table):
    """Return the table with each row divided by its own total, which is above zero."""
    return ...


check("00a-keepdims", my_shares)  # stuck? hint("00a-keepdims") or solution("00a-keepdims")

# %%
shares = use("00a-keepdims")

print(shares(np.array([[1.0, 1, 2], [30, 10, 10]])))

# %% [markdown]
# ## Six habits of Python that the lessons use
#
# Guess what each line prints, and then run the cell.

# %%
low, high = [3, 7]  # unpacking: a name for each entry
print(f"{low} / {high} is {low / high:.2f}")  # an f-string; .2f asks for two decimals

for name, age in zip(["Ada", "Ben"], [31, 8], strict=True):  # zip: two lists in step
    print(name, age)  # with strict=True, lists of unequal length are an error
for place, name in enumerate(["Ada", "Ben"]):  # enumerate: each entry with its place
    print(place, name)

print([n**2 for n in range(4)])  # a comprehension: a loop that makes a list
print(max([-5, 2], key=lambda n: n**2))  # lambda makes a small function, to hand to another

# %% [markdown]
# ## Read an error from the bottom
#
# The **last line** says what went wrong. The last arrow that points into your own code says where.
# The arrows above it show how Python got there.
#
# When shapes are the trouble, print the `.shape` of everything on that line.

# %% [markdown]
# ### Exercise: find the fault
#
# A friend wants to subtract each column's mean from a table, and gets this.
#
# ```text
# ----> 5 centred = centre(table)
#
#       1 def centre(table):
# ----> 2     return table - table.mean(axis=1)
#
# ValueError: operands could not be broadcast together with shapes (5,3) (5,)
# ```
#
# (a) The name `table` is misspelt.
#
# (b) Line 2 takes the mean along the wrong axis.
#
# (c) Line 5 calls the function wrongly.

# %% tags=["exercise"]
my_answer = ...

check("00a-error", my_answer)  # stuck? hint("00a-error") or solution("00a-error")

# %% [markdown]
# ## Your lines read handwriting
#
# To read a new picture, find the average digit that is most like it. "Most like" will mean the
# smallest total of squared gaps. `np.argmin` gives the place of an array's smallest entry.
#
# ### Exercise: the nearest row
#
# This one joins several ideas. Work out the shape after each step before you write it.


# %% tags=["exercise"]
def my_nearest(row, table):
    """Return the number of the table's row whose squared gaps from row have the smallest total.

    row has shape (columns,), and table has shape (rows, columns).
    """
    return ...


check("00a-nearest", my_nearest)  # stuck? hint("00a-nearest") or solution("00a-nearest")

# %% [markdown]
# For a fair test, we make the averages from the first 1,000 pictures, and read the other 797.

# %% tags=["finale"]
nearest = use("00a-nearest")

known, known_labels = X[:1000], digits.labels[:1000]
averages = np.array([average_row(rows_labelled(known, known_labels, d)) for d in range(10)])
readings = np.array([nearest(row, averages) for row in X[1000:]])

right = readings == digits.labels[1000:]
print(f"{right.sum()} of {len(right)} read correctly: {right.mean():.0%}. Guessing gets 10%.")

# %% tags=["guard"]
assert len(right) == 797 and right.mean() > 0.85

# %% [markdown] tags=["slide"]
# ## What to remember
#
# - Arithmetic and comparisons act on every entry. A power is `**`.
# - A table's **shape** is `(rows, columns)`. When in doubt, print it.
# - **Slices** pick by place, and **masks** pick by a test.
# - The **axis** that you name disappears, unless you ask for `keepdims`.
# - **Broadcasting** lines shapes up from the right, and repeats a size of 1.

# %% [markdown]
# If you left the three questions at the top, try them now. Then go on to lesson 01.

# %%
progress()
