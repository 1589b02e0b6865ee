"""Users' text on a page. Labels, captions and messages are Markdown, so names must be escaped before they get there."""

import re

WORD_JOINER = "\u2060"


def as_typed(text: object) -> str:
    """Markdown that shows `text` unchanged."""
    # Links, emoji codes and arrows are looked for after escapes are undone, so an invisible joiner breaks them up.
    broken = re.sub(r"(?i)(:(?=\S)|@|www(?=\.)|[<>-](?=[-=>]))", rf"\1{WORD_JOINER}", " ".join(str(text).split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", broken)
