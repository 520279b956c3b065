"""Users' tables of texts with scores or labels, as people, spreadsheets and R save them.

`layout` finds a file's header and rows, `columns` says which column holds what, and `numbers`
reads a column of scores.
"""
