"""Users' text for a LaTeX document that loads no package. It compiles, and it runs nothing."""

import re
import unicodedata

from latex2mathml.converter import convert

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_OTHER_COMMANDS = (
    "varepsilon vartheta varphi varrho rm it bf cal mathrm mathit mathbf mathcal mathsf mathtt "
    "textrm log ln exp sin cos tan max min sum sqrt frac hat bar tilde dot ddot vec overline "
    "widetilde widehat odot oplus star ast prime ell hbar infty partial nabla times cdot pm mp "
    "circ perp parallel bullet langle rangle left right to rightarrow sim approx le ge leq geq "
    "dagger quad"
)
_COMMANDS = {*_GREEK.split(), *_OTHER_COMMANDS.split(), *",;! {}|_%"}
_OF_PACKAGES = re.compile(r"\\(?:text|operatorname)(?![A-Za-z])")
_COMMAND = re.compile(r"\\([A-Za-z]+|.?)")
_ESCAPES = {
    **{letter: "\\" + letter for letter in "#$%&_{}"},
    **{letter: f"${letter}$" for letter in "<>|"},
    **{"\\": r"$\backslash$", "^": r"\^{}", "~": r"$\sim$", '"': "''", "−": "$-$"},
    **{"°": r"$^\circ$", "☉": r"$_\odot$", "⊙": r"$_\odot$", "×": r"$\times$", "±": r"$\pm$"},
    **{"·": r"$\cdot$", "–": "--", "…": r"\dots{}"},
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u030a\u030c\u0327", "`'^~=.\"rvc", strict=True)
)


def escaped(text: str) -> str:
    return "".join(map(_character, text))


def label(text: str) -> str | None:
    """Of text with LaTeX between dollar signs; None if that might not compile."""
    parts = _OF_PACKAGES.sub(r"\\mathrm", text).split("$")
    if len(parts) % 2 == 0:
        return escaped(text)
    if not all(map(_is_plain_mathematics, parts[1::2])):
        return None
    return "".join(f"${part}$" if odd % 2 else escaped(part) for odd, part in enumerate(parts))


def _is_plain_mathematics(formula: str) -> bool:
    bare = _COMMAND.sub("x", formula)
    depths = [bare.count("{", 0, end) - bare.count("}", 0, end) for end in range(len(bare) + 1)]
    if not (formula.isascii() and formula.isprintable()) or re.search(r"[%#&]|[\^_]{2}", bare):
        return False
    if min(depths) < 0 or depths[-1] or not _COMMANDS.issuperset(_COMMAND.findall(formula)):
        return False
    try:
        convert(formula)
    except Exception:  # The library's errors, such as for a double subscript, share no base class.
        return False
    return True


def _character(letter: str) -> str:
    if letter in _ESCAPES:
        return _ESCAPES[letter]
    if letter.isascii():
        return letter if letter.isprintable() else " "
    plain, form = unicodedata.normalize("NFKD", letter), unicodedata.decomposition(letter)
    if form.startswith(("<super>", "<sub>")):
        script = "super" if form.startswith("<super>") else "sub"
        return rf"\text{script}script{{{escaped(plain)}}}"
    if plain[0].isascii() and plain[0].isalpha() and plain[1:] in _ACCENTS:
        return rf"\{_ACCENTS[plain[1:]]}{{{plain[0]}}}"
    if plain != letter:
        return escaped(plain)
    *kind, name = unicodedata.name(letter, "?").replace("LAMDA", "LAMBDA").split()
    name = name.title() if "CAPITAL" in kind else name.lower()
    if "GREEK" in kind and name in _GREEK.split():
        return f"$\\{name}$"
    return f"[U+{ord(letter):04X}]"
