"""Help inside an editor: highlighting and the language server."""
