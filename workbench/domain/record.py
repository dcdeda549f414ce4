"""The base of every value that is stored."""

from msgspec import Struct


class Record(Struct, omit_defaults=True):
    """Its field names are part of the stored format, and a new field needs a default."""
