"""Rulewright: tabletop role-playing games, played by the book with the odds in view."""
