"""Expected failures. Each message names the cause and the next step."""


class WorkbenchError(Exception):
    exit_code = 3


class Refused(WorkbenchError):
    """A step's precondition does not hold."""

    exit_code = 1


class BadInput(WorkbenchError):
    """A file or an argument cannot be used."""

    exit_code = 2


class Incomplete(WorkbenchError):
    """The step could not finish, so it proves nothing either way."""

    exit_code = 3
