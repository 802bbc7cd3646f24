"""Users' text stays text in every format."""

import re
from unicodedata import normalize

from markupsafe import Markup

# What XML 1.0 forbids, with the other control characters and those that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# An underscore inside a word is never emphasis; ":" and "." are escaped only where they would make a link.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_LIST_MARKER = re.compile(r"^( ?)(\d+(?=[.)] )|(?=[-+=]))")
_FORMULA_STARTS = ("=", "+", "-", "@")
# As mathematics, Greek needs no package and no font of its own. TeX has no command where a Latin letter looks the same.
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau upsilon "
    "phi chi psi omega A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P Sigma T Upsilon Phi X Psi Omega"
)
_GREEK = {
    letter: f"\\{name}" if name[1:] else rf"\mathrm{{{name}}}"
    for letter, name in zip("αβγδεζηθικλμνξοπρςστυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ", _GREEK_NAMES.split(), strict=True)
}
_GREEK |= {
    accented: rf"\{accent}{{{_GREEK[normalize('NFD', accented)[0]]}}}"
    for accent, letters in (("acute", "άέήίόύώΆΈΉΊΌΎΏ"), ("ddot", "ϊϋΪΫΐΰ"))
    for accented in letters
}
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    # After a row's end, a bracket or a star would be read as its option.
    | {"[": "{[}", "]": "{]}", "*": "{*}", "–": "--"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"±": r"$\pm$", "−": "$-$", "†": r"$\dagger$", "∞": r"$\infty$", "≤": r"$\le$", "≥": r"$\ge$"}
    | {"×": r"$\times$", "÷": r"$\div$"}
    | {letter: f"${symbol}$" for letter, symbol in _GREEK.items()}
)


def printable(text: str) -> str:
    """`text` with control characters spelt out, as in `\\x1b`. Tabs and newlines stay."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def markdown_text(text: str) -> str:
    """`text` on one line, such that Markdown shows it as it is, even in a table."""
    return _LIST_MARKER.sub(r"\1\2\\", _MARKDOWN.sub(r"\\\g<0>", _one_line(text)))


def markdown_code(text: str) -> Markup:
    """`text` as a code span. Not for a table, where a "|" would end the cell even inside one."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * (len(fence) > 1)
    return Markup(f"{fence}{padding}{_one_line(text)}{padding}{fence}")


def latex_text(text: str) -> str:
    """`text` on one line, such that LaTeX prints it and runs none of it."""
    return normalize("NFC", _one_line(text)).translate(_LATEX)


def _one_line(text: str) -> str:
    return re.sub(r"\s+", " ", printable(text))


def csv_cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
