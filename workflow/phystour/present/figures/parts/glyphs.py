"""Letters that matplotlib's own font lacks, such as Chinese ones. They would all be one box."""

from functools import cache

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.text import Text

_OWN_FONT = "DejaVu Sans"
# Those seen so far. Without any, no figure need be searched for them, which takes time.
_foreign_letters: set[str] = set()


def spelled(text: str) -> str:
    """A letter that no installed font has becomes its code point, so that names still differ."""
    if text.isascii():
        return text
    _foreign_letters.update(filter(is_foreign, text))
    return "".join(one if _font_with(one) else f"[{ord(one):X}]" for one in text)


def is_foreign(letter: str) -> bool:
    return _font_with(letter) not in (_OWN_FONT, None)


def choose_fonts(*artists: Artist) -> bool:
    """Returns whether any text needs another font."""
    is_needed = False
    for text in (text for one in artists if _foreign_letters for text in one.findobj(Text)):
        if foreign := "".join(sorted(set(filter(is_foreign, text.get_text())))):
            fonts = [font for one in (foreign, *foreign) if (font := _font_with(one))]
            # Beside mathematics, matplotlib tries only the first font.
            first = fonts[:1] * text.get_text().replace(r"\$", "").count("$")
            text.set_fontfamily([*dict.fromkeys([*first, _OWN_FONT, *fonts])])
            is_needed = True
    return is_needed


@cache
def _font_with(letters: str) -> str | None:
    if letters.isascii():
        return _OWN_FONT
    # Matplotlib's other fonts are for mathematics, and its last resort draws the boxes.
    plain = [
        one
        for one in font_manager.fontManager.ttflist
        if one.style == "normal" and one.weight in (400, "normal") and "Last Resort" not in one.name
    ]
    plain.sort(key=lambda one: (one.name != _OWN_FONT, "Sans" not in one.name, one.name))
    for entry in plain:
        try:
            font = font_manager.get_font(entry.fname)
        except (OSError, RuntimeError):  # It has been removed, or holds only bitmaps.
            continue
        if all(font.get_char_index(ord(letter)) for letter in letters):
            return entry.name
    return None
