"""A student's own spreadsheet, as numbers to map (lesson 11, and docs/your-data.md).

sources, sheets   a path, an upload or a workbook, as bytes of text
delimited         that text, cut into rows; pandas parses the bulk
cells, layout     what a cell spells; which rows are the header and the totals
body, columns     the columns under the header
features          which of them are measurements
reading           read_table, which puts these together
table, saving     the result, and writing its map to files
    upload, workspace the student's file in a notebook, and all that is made from it
"""

from course_utils.tables.reading import read_table
from course_utils.tables.table import Table

__all__ = ["Table", "read_table"]
