"""The lexicon: tables of tensors by lemma, in memory and on disk."""
