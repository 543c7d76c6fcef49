"""A student's own spreadsheet, as numbers to map (lesson 11, and docs/your-data.md).

Start at `reading`, which holds read_table and puts the rest together:

    request, messages   its arguments, and its errors
    sources, sheets     a path, an upload or a workbook, as bytes of text
    delimited, bulk     that text cut into rows, and parsed by pandas
    cells, marks        what a cell spells, and which mark starts decimals
    header, totals      the rows that are not data
    body, columns       the columns under the header
    roles, features     which of them are measurements, and their numbers
    table, saving       the result, and writing its map to files

`upload` and `workspace` keep hold of the student's file in a notebook.
"""

from course_utils.tables.reading import read_table
from course_utils.tables.table import Table

__all__ = ["Table", "read_table"]
