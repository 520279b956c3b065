"""The shipped English lexicon and supertagger."""
