"""Training the built-in supertagger."""
