"""Write the marks, each student's feedback, and the class's commonest mistakes."""

import csv
import re
from collections import Counter
from html import escape
from pathlib import Path

from course_utils.exercises.judging import WRONG, outcome
from course_utils.tables.saving import inert
from marking.verdicts import Marked

MISTAKES_SHOWN = 3  # for each exercise
PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
body {{ font: 17px/1.5 system-ui, sans-serif; max-width: 46em; margin: 2em auto; padding: 0 1em; }}
pre {{ white-space: pre-wrap; overflow-wrap: anywhere; padding: 0.7em; background: #f3f3f3; }}
blockquote {{ white-space: pre-wrap; margin: 0; padding-left: 1em; border-left: 3px solid #bbb; }}
</style>
<h1>{title}</h1>
{body}
</html>
"""


def write_reports(everyone: list[Marked], folder: Path, seed: int) -> None:
    write_marks(everyone, folder / "marks.csv")
    (folder / "feedback").mkdir()
    for number, marked in enumerate(everyone, start=1):
        # The number is the row of marks.csv. It also parts students who share a name.
        name = re.sub(r"\W+", "_", marked.submission.student)[:50]
        page = folder / "feedback" / f"{number + 1:03}_{name}.html"
        write_page(page, f"Feedback for {marked.submission.student}", feedback(marked))
    write_page(folder / "class.html", "The class's commonest mistakes", summary(everyone, seed))


def write_marks(everyone: list[Marked], file: Path) -> None:
    """1 or 0 for each exercise. A file that could not be marked gets blanks, and not zeros."""
    by_assignment = sorted(everyone, key=lambda marked: list(marked.verdicts))
    names = list(dict.fromkeys(name for marked in by_assignment for name in marked.verdicts))
    # The mark at the start of the file tells Excel that it is UTF-8.
    with file.open("w", encoding="utf-8-sig", errors="replace", newline="") as stream:
        writer = csv.DictWriter(stream, ["file", "student", "right", "out_of", *names])
        writer.writeheader()
        for marked in everyone:
            row: dict = {"file": inert(marked.submission.file)}
            row["student"] = inert(marked.submission.student)
            if marked.verdicts:
                row |= {"right": marked.right, "out_of": len(marked.verdicts)}
            row |= {name: int(outcome(said) == "right") for name, said in marked.verdicts.items()}
            writer.writerow(row)


def feedback(marked: Marked) -> list[str]:
    submission = marked.submission
    if submission.assignment is None:
        return [tag("p", f"{submission.file} was not marked. {submission.trouble}")]
    total = f"{marked.right} of {len(marked.verdicts)} right"
    parts = [tag("p", f"{submission.assignment.name}, from {submission.file}: {total}.")]
    for kind in ("right", "untried"):
        if names := [name for name, said in marked.verdicts.items() if outcome(said) == kind]:
            parts.append(tag("p", f"{kind.capitalize()}: {', '.join(names)}"))
    for name, said in marked.verdicts.items():
        if outcome(said) == "wrong":
            parts += [tag("h2", name), tag("pre", said.removeprefix(WRONG).strip())]
    if marked.written:
        parts.append(tag("h2", "Written answers"))
    for heading, text in marked.written:
        parts += [tag("h3", heading), tag("blockquote", text)]
    return parts


def summary(everyone: list[Marked], seed: int) -> list[str]:
    """The exercises, hardest first, each with what most often went wrong."""
    verdicts: dict[str, list[str]] = {}
    for marked in everyone:
        for name, said in marked.verdicts.items():
            verdicts.setdefault(name, []).append(said)
    counts = {name: Counter(map(outcome, said)) for name, said in verdicts.items()}
    parts = []
    for name in sorted(verdicts, key=lambda name: counts[name]["right"] / len(verdicts[name])):
        tally = ", ".join(f"{counts[name][kind]} {kind}" for kind in ("right", "wrong", "untried"))
        parts.append(tag("h2", f"{name}: {tally}"))
        wrong = [said for said in verdicts[name] if outcome(said) == "wrong"]
        # A verdict's first line names the mistake. The rest is about one student's numbers.
        mistakes = Counter(said.removeprefix(WRONG).strip().partition("\n")[0] for said in wrong)
        parts += [tag("p", f"{n} × {what}") for what, n in mistakes.most_common(MISTAKES_SHOWN)]
    if unmarked := [marked.submission for marked in everyone if not marked.verdicts]:
        parts.append(tag("h2", "Not marked"))
        parts += [tag("p", f"{submission.file}: {submission.trouble}") for submission in unmarked]
    return [*parts, tag("p", f"To mark again on the same inputs, add --seed {seed}.")]


def tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def write_page(file: Path, title: str, parts: list[str]) -> None:
    file.write_text(PAGE.format(title=escape(title), body="\n".join(parts)), "utf-8", "replace")
