"""Why a question has no answer."""


class Error(Exception):
    """The base of Zermelo's exceptions. The message names the place and the cause."""


class BadInput(Error, ValueError):
    """A name, move, position, file or option is wrong."""


class TooLarge(Error):
    """The job doesn't fit its memory, its disk or a stated limit."""


class Damaged(Error):
    """A stored network is changed, cut short, unfinished or too new; or a certificate fails."""


class NotStored(Error, LookupError):
    """A stored network doesn't hold the position."""


class Exhausted(Error):
    """A sample ran out of positions."""


class FileError(Error, OSError):
    """Reading or writing failed."""


class ClusterError(Error, ConnectionError):
    """A Dask cluster's scheduler can't be reached."""


class GameError(Error):
    """A game's class broke a rule, as by giving a position no moves and no score."""


for _class in (Error, *Error.__subclasses__()):
    _class.__module__ = "zermelo"
