"""The .ccg language: from a model file to typed terms. Nothing here needs torch."""
