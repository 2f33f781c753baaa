"""The dice language: notation, rolling and exact odds."""
