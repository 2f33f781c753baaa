"""One campaign in play: seats, commands, open actions, undo, views and the SQLite store."""
