"""What can go wrong, by situation. Each message is one line: the cause, then the remedy."""

from viewpoints_loaders.errors import MissingExtraError, UnreadableInputError, ViewpointsError

__all__ = [
    "ArchiveError",
    "IncompleteTopicError",
    "InvalidOptionError",
    "MissingExtraError",
    "NotEnoughDataError",
    "NotFoundError",
    "QueryError",
    "ServerError",
    "UnreadableInputError",
    "ViewpointsError",
]


class InvalidOptionError(ViewpointsError, ValueError):
    """An argument outside its range."""


class NotFoundError(ViewpointsError, LookupError):
    """A topic, discovery, viewpoint, term or user that does not exist."""


class NotEnoughDataError(ViewpointsError):
    """A question that the topic's data cannot answer, such as terms without text."""


class IncompleteTopicError(ViewpointsError):
    """A topic whose load or deletion has not finished."""


class ArchiveError(ViewpointsError):
    """A database, folder or backup that cannot serve as an archive."""


class ServerError(ViewpointsError):
    """Neo4j could not be fetched, started or reached, or the work does not fit in its memory."""


class QueryError(ViewpointsError):
    """A user's own Cypher that is wrong, refused or over its limits."""
