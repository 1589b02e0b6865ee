"""The words that the pages use, explained once."""

from bearing_core.models import CLASSIFIERS

WORDS = {
    "Recording": "a few seconds of vibration from a sensor on a running machine",
    "Window": "a short stretch cut from a recording; each is classified by itself",
    "Class": "a state of the bearing. *Inner 7 mil* is a pit in the inner race, 7 thousandths of an inch wide",
    "Race": "one of the two rings that the balls roll between; the inner race turns with the shaft",
    "Shot": "one labelled window of a class, for a method to learn from",
    "Knowledge base": "all the shots together",
    "Draw": "one random choice of the shots",
    "Features": "the numbers measured on a window, which are all that a classifier gets",
    "Grade": "how well a window matches a class, from 0 to 1",
    "Spectrum": "how much of the vibration lies at each frequency",
    "Envelope": "the outline of a signal's peaks. Its spectrum shows how many impacts there are per second",
    "Harmonic": "a whole multiple of a frequency. Impacts at 100 Hz also give peaks at 200 and 300 Hz",
    "dB": "the decibel, a logarithmic unit. Each 10 dB more is ten times the power",
    "The papers": "two studies from 2016, rerun on the Papers page. The first one's method is *Box + AGRA*",
}


def classifier_words() -> dict[str, str]:
    return {row.title: row.about or "added by a plug-in" for row in CLASSIFIERS.values()}


def listed(words: dict[str, str]) -> str:
    return "\n".join(f"- **{word}**: {meaning}." for word, meaning in words.items())
