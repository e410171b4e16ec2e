"""The registry of formats. A source has the first one that matches it."""

from paintrace.readers.formats import aam, openface

FORMATS = (
    aam.FORMAT,
    openface.FORMAT,
)
