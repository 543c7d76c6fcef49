"""Mark a class's notebooks: uv run tools/mark.py SUBMISSIONS OUT

SUBMISSIONS is a folder or a zip. OUT gets marks.csv, a page of feedback for each student, and
class.html, with the commonest mistakes. Students' code runs in a sandbox, which needs Linux.
"""

import argparse
import secrets
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from editions.output import staged
from marking.reports import write_reports
from marking.sandbox import Guest, Sandbox
from marking.submissions import read_submissions
from marking.verdicts import mark_all


def mark_folder(
    place: Path, out: Path, seed: int | None = None, sandbox_type: type[Sandbox] = Sandbox
) -> None:
    if out.resolve().is_relative_to(place.resolve()):
        raise FileExistsError(f"{out} is among the submissions. Name a folder outside them.")
    submissions = read_submissions(place)
    seed = secrets.randbelow(10**9) if seed is None else seed
    with TemporaryDirectory() as scratch:
        sandbox = sandbox_type(Path(scratch), private=[place, out])
        with closing(Guest(sandbox)) as guest:
            guest.define([])  # if no sandbox can start, say so before anything is written
        with staged(out) as folder:
            write_reports(mark_all(submissions, sandbox, seed), folder, seed)
    unmarked = [submission for submission in submissions if submission.trouble]
    for submission in unmarked:
        print(f"Not marked: {submission.file!r}. {submission.trouble}")
    print(f"{len(submissions) - len(unmarked)} of {len(submissions)} files marked, in {out}")


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("submissions", metavar="SUBMISSIONS", nargs="?", type=Path)
    parser.add_argument("out", metavar="OUT", nargs="?", type=Path)
    parser.add_argument("--seed", type=int, help="of the inputs; by default a new one each time")
    parser.add_argument(
        "--notebook", metavar="FILE", type=Path, help="only write a notebook that marks in Colab"
    )
    arguments = parser.parse_args(argv)
    if bool(arguments.notebook) == bool(arguments.out) or (arguments.seed or 0) < 0:
        parser.error("give SUBMISSIONS and OUT, or else --notebook. A seed is 0 or more")
    try:
        if arguments.notebook:
            from marking.on_colab import write_notebook  # it needs the project, which Colab lacks

            with TemporaryDirectory() as scratch:
                write_notebook(arguments.notebook, Path(scratch))
            print(f"Open {arguments.notebook} in Colab. It holds every solution.")
        else:
            mark_folder(arguments.submissions, arguments.out, arguments.seed)
    except OSError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
