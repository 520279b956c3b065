"""Meanings that no model affects: the evaluator of terms, the default scheme, and relations."""
