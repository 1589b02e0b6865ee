"""The words that the pages use, explained once."""

from bearing_core.models import CLASSIFIERS

WORDS = {
    "Recording": "a few seconds of vibration from a sensor on a running machine",
    "Window": "a short stretch cut from a recording; each is classified by itself",
    "Class": "a state of the bearing. *Inner 7 mil* is a pit in the inner race, 7 thousandths of an inch wide",
    "Shot": "one labelled window of a class, for a method to learn from",
    "Knowledge base": "all the shots together",
    "Draw": "one random choice of the shots",
    "Features": "the numbers measured on a window, which are all that a classifier gets",
    "Grade": "how well a window matches a class, from 0 to 1",
    "The papers": "two studies from 2016, rerun on the Papers page. The first one's method is *Box + AGRA*",
}


def classifier_words() -> dict[str, str]:
    return {row.title: row.about or "added by a plug-in" for row in CLASSIFIERS.values()}


def listed(words: dict[str, str]) -> str:
    return "\n".join(f"- **{word}**: {meaning}." for word, meaning in words.items())
