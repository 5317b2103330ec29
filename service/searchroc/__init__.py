"""Tells a library how well its search works, whether a change made it better, and when it breaks."""

from typing import TYPE_CHECKING

__version__ = "0.3.0"
__all__ = ["Client", "ClientError", "NoAnswer", "ServiceError"]

if TYPE_CHECKING:
    from searchroc.client import Client, ClientError, NoAnswer, ServiceError
else:

    def __getattr__(name: str) -> object:
        """The client loads on first use, so that the command line starts at once."""
        if name not in __all__:
            raise AttributeError(f"module 'searchroc' has no attribute {name!r}")
        from searchroc import client

        return getattr(client, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
