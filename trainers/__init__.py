"""Recipes that rebuild each shipped or reported file, and the code that only they need.

It installs as `ccgcomp_data.trainers`. Each method here takes a recipe's settings and a `Job`, and
writes files of `lexicon/`. The library reaches it only through `ccgcomp.training.recipes.METHODS`.
"""
