"""The HTTP API and the pages: thin layers that parse, call the table, and render."""
