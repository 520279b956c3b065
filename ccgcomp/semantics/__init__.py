"""From a derivation to an operation graph, and from the graph to vectors."""
