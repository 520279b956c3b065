"""The recipe that builds what events know of English words."""
