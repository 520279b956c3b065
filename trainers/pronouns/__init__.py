"""The `pronouns` method: what kind of thing each noun is, and the weights that rank antecedents."""
