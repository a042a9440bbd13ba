"""A tree to checked rules: files merged, names resolved, types inferred."""
