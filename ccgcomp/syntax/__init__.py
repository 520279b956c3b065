"""Categories, combinators and derivations. Nothing here needs torch."""
