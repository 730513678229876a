"""Everything quoth raises on purpose. A message says what failed and what to do next."""

import contextlib
from collections.abc import Iterator


class QuothError(Exception):
    """The root of the tree."""


class ConfigError(QuothError):
    """A wrong call or setting: nothing was started."""


class NotFound(ConfigError):
    """There is no such run, upload or file."""


class NotRunning(ConfigError):
    """The run that a message was meant for has ended."""


class StillRunning(ConfigError):
    """Another process is executing the run."""


class NotAllowed(ConfigError):
    """A caller named something that the server's operator has not allowed."""


class Overloaded(QuothError):
    """A server has as much waiting as it accepts."""


class Unreadable(QuothError):
    """A page or file gave no usable text. The message is the reason that its gap shows."""


class Gone(Unreadable):
    """A page or file that no longer exists, as against one that cannot be reached just now."""


class NeedsBrowser(Unreadable):
    """A page that shows its text only once its scripts have run."""


class SearchError(QuothError):
    """A search back end failed, which is not the same as finding nothing."""


class ToolError(QuothError):
    """A tool call could not be carried out. The message goes back to the model."""


class StorageError(QuothError):
    """The journal or an index could not be opened or written."""


class DatabaseDown(StorageError):
    """The database server does not answer just now."""


class RunLost(StorageError):
    """Another process has taken the run over, so this one may write no more of it."""


class ModelError(QuothError):
    """The model gave no usable reply."""


class ContextFull(ModelError):
    """The prompt is longer than the model's context."""


class NoToolCalling(ModelError):
    """The model or its server cannot call tools, and has to state its actions in text."""


class UnusableReply(ModelError):
    """The model answered, but not in the form that was asked for."""


class ModelDown(ModelError):
    """The provider is out of reach, or its quota is spent. Another model may take over."""


class BudgetSpent(ModelError):
    """A call was not made, or was cut off, because of the limit that the message names."""

    def __init__(self, limit: str, *, by_size: bool = False) -> None:
        super().__init__(limit)
        self.by_size = by_size
        """Whether a shorter prompt might still be afforded."""


class ProfileChanged(Exception):
    """The model in use can do more or less than the run's agents were set up for, so they have to be set up again."""


@contextlib.contextmanager
def missing_extra(extra: str, feature: str) -> Iterator[None]:
    """Around the import of a library that is optional."""
    try:
        yield
    except ImportError as error:
        advice = f'In quoth\'s folder, run: pip install ".[{extra}]"'
        raise ConfigError(f"{feature} needs a package that is not installed ({error.name}). {advice}") from None


def reason_for(error: BaseException) -> str:
    return str(error) if isinstance(error, QuothError) else f"A bug in quoth: {error!r}"
