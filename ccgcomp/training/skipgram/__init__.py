"""Multilinear skipgram: a word's tensor, applied to some of its arguments, predicts a context."""
