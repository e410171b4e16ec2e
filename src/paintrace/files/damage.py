"""What goes wrong when an .npz that a user names is damaged."""

import lzma
import zlib
from tokenize import TokenError
from zipfile import BadZipFile

from msgspec import DecodeError

NPZ_FAULTS = (
    *(BadZipFile, EOFError, zlib.error, lzma.LZMAError),
    RuntimeError,  # a member seems to be encrypted, or packed in an unknown way
    *(TokenError, SyntaxError, ValueError),  # NumPy parses each array's header as Python
    *(KeyError, IndexError, DecodeError),  # our own header or an array is absent or of another kind
)
