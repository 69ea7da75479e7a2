"""Expected failures. Each message names the cause and the remedy, and is shown as it is."""


class BarlangError(Exception):
    """Something could not be done. A command exits with status 1."""

    exit_status = 1


class BadInput(BarlangError):
    """A file, a setting or an argument is wrong, and nothing was changed. Exit status 2."""

    exit_status = 2
