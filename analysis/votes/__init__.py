"""From votes to findings: consensus, agreement, contingency tables and raters.

`reading.read_votes` gives the long table, `selection.select_votes` turns one question of it into
`table.Votes`, and every statistic takes those.
"""
