"""Derivations drawn as text, SVG and LaTeX."""
