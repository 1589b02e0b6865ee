"""The one error that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message names the cause in plain words, so a page or a command shows it as it is."""
