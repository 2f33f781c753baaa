"""The root of every error that is the user's to mend."""


class RulewrightError(Exception):
    """Bad input. The message names the cause and the cure, and is shown as it stands."""
