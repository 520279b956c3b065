"""Corpora and users' tables: reading them, caching their trees, and counting what is in them."""
