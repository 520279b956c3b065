"""Recipes that rebuild each shipped or reported artefact."""
