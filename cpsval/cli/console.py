"""Output that survives any console, such as Windows' cp1252, which has no α and no ≤."""

import codecs
import io
import sys
import unicodedata

_SPELT = {"≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "−": "-", "–": "-", "±": "+/-", "×": "x", "∞": "inf", "→": "->"}


def spell_out_what_the_console_lacks() -> None:
    codecs.register_error("cpsval", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="cpsval")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_in_ascii, error.object[error.start : error.end])), error.end


def _in_ascii(character: str) -> str:
    name = unicodedata.name(character, "")
    if name.startswith("GREEK") and " LETTER " in name:
        return name.partition(" LETTER ")[2].split()[0].lower()
    plain = "".join(_SPELT.get(part, part) for part in unicodedata.normalize("NFKD", character))
    return plain.encode("ascii", "ignore").decode() or character.encode("ascii", "backslashreplace").decode()
