"""Everything that makes a lexicon: `recipes` names the methods, and `loop` runs them."""
