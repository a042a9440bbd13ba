"""The built-in bots. They read a table only through `imagining`."""
