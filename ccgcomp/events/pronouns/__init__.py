"""Pronouns: the mentions of a text, which of them agree, and a ranker that chooses among them."""
