"""What raters are asked and how it is analysed, beyond one vote on one clip.

Comparison trials (`design`, `kinds`, `ranking`), generated sounds (`anchors`, `headphones`,
`volume`), adaptive stopping (`stopping`) and questionnaires. What the site calls while a rater
waits (`design`, `kinds`, `stopping`, `questionnaire`, `background`) does not import pandas.
"""
