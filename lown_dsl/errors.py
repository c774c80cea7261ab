"""Errors whose message is written for the user: what failed, why, and what to try."""


class LownError(Exception):
    """Something the user can put right."""


class InputError(LownError):
    """One file or page cannot be used. The others can."""


class SetupError(LownError):
    """A program, model or database is missing or unusable, so no page could succeed."""


class UsageError(LownError):
    """An argument or setting makes no sense."""


def first_line(error: BaseException) -> str:
    """The gist of a library's error, short enough to quote in one of ours."""
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
