"""What the library's errors become. It raises them itself."""


class Error(Exception):
    """`item` counts from 0, or is None if the whole call is at fault; `cause` leaves it out."""

    __module__ = "pqaccel"
    item: int | None = None
    cause = ""


class InputError(Error, ValueError):
    """Bad usage or input."""

    __module__ = "pqaccel"


class DecryptionFailure(Error, ValueError):  # noqa: N818
    """A wrong key, or an encrypted file that was cut or changed."""

    __module__ = "pqaccel"


class DeviceError(Error, RuntimeError):
    """A device failure, or a result that differs from the model."""

    __module__ = "pqaccel"
