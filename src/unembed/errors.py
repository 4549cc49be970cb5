"""The one exception that Unembed raises for bad input."""


class UnembedError(ValueError):
    """A problem that the caller can fix. Its message is one line that names the cause and the remedy."""
