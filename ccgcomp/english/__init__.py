"""What the code knows of English: its closed classes, its inflection and its numbers.

A module takes words in lower case, and says what class they are in or what they stand for. No
other package lists function words, or tests for one by its spelling.

>>> from ccgcomp.english import prepositions, pronouns
>>> pronouns.PERSONAL["themselves"], prepositions.SENSES["prior to"]
('they', 'before')
"""
