"""What is worked out from compositions: the nearest lines, and why two texts are alike."""
