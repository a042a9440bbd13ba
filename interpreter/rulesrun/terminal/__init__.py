"""Play and reports at a terminal."""
