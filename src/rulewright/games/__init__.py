"""The games that ship with Rulewright, found through the `rulewright.games` entry points."""
