"""Users' tables of texts with scores or labels, as people, spreadsheets and R save them.

`rows` splits a file into cells, `layout` finds its separator and its header, `columns` says which
column holds what, and `numbers` reads a column of scores. `texts` reads the tables that need not
have any score.
"""
