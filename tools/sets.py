"""Write the problem sets and the final project: uv run tools/sets.py OUT

OUT/students gets notebooks to hand out, each self-contained for Colab. OUT/instructor gets the
solutions and mark schemes.
"""

import argparse
from pathlib import Path

import nbformat
from editions.output import staged
from problem_sets.copies import executed, handout, self_contained, solutions
from problem_sets.sources import SETS, TEXT, student_cells


def write_sets(folder: Path) -> None:
    def write(notebook: nbformat.NotebookNode, name: str) -> None:
        (folder / name).parent.mkdir(exist_ok=True)
        nbformat.write(notebook, folder / name)
        print(name)

    for source in SETS:
        solved = executed(solutions(source))
        write(handout(source, solved), f"students/{source.stem}.ipynb")
        write(solved, f"instructor/{source.stem}_solutions.ipynb")
    write(self_contained(student_cells(TEXT / "project.md"), {}), "students/project.ipynb")
    example = self_contained(student_cells(TEXT / "project_example.md"), {})
    write(executed(example), "students/project_example.ipynb")


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", metavar="OUT", type=Path)
    out = parser.parse_args(argv).out
    try:
        with staged(out) as folder:
            write_sets(folder)
    except OSError as error:
        parser.exit(1, f"{error}\n")
    print(f"Hand out {out / 'students'}. Keep {out / 'instructor'} to yourself.")


if __name__ == "__main__":
    main()
