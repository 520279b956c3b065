"""The Lark grammars and the shipped composition models."""
