"""Reading lesson files, as docs/teaching.md describes them. Nothing in one is run, and a mistake names its line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import chain, count
from pathlib import Path
from typing import Any

import webencodings

from bearing_core.data.public.rigs import BUILTIN
from bearing_core.errors import InputError
from bearing_core.evaluation.disturbances import Disturbance
from bearing_core.evaluation.lessons.lesson import ACCURACY, BRACES, KINDS, Bar, Lesson, name_of
from bearing_core.evaluation.options import OPTIONS, Parser, one_of, rig_options
from bearing_core.models import Method

LESSONS_VARIABLE = "BEARING_LAB_LESSONS"
MAX_BYTES, MAX_BARS = 100_000, 100
TEXTS = ("title", "setting", "question", "explanation")
DATA_KEYS = ("dataset", "classes", "load", "speed", "sensor", "window", "draws", "seed")
BAR_KEYS = ("method", "shots", "test", "noise", "snr", "gain", "disturb", "ways")
HEAD_KEYS = (*TEXTS, "answer", "kind", *DATA_KEYS, *BAR_KEYS)


class _Mistake(Exception):
    def __init__(self, line: int, message: str) -> None:
        self.line, self.message = line, message


@dataclass
class _Value:
    line: int
    text: str


@dataclass
class _Section:
    line: int
    entries: dict[str, _Value] = field(default_factory=dict)


def lesson_files(folder: Path) -> dict[str, Path]:
    """By the name that each has in an address: its file's name, less a leading number that only sets the order."""
    numbered = []
    for path in folder.iterdir():
        if path.suffix.lower() == ".txt" and not path.name.startswith(".") and path.is_file():
            number, name = re.findall(r"(?s)^(?:(\d+)[-_. ]+(?=.))?(.+)", path.stem)[0]
            numbered.append((int(number) if number else float("inf"), name_of(name).replace(" ", "-"), path))
    files: dict[str, Path] = {}
    for _, name, path in sorted(numbered):
        names = chain([name], (f"{name}-{repeat}" for repeat in count(2)))
        files[next(each for each in names if each not in files)] = path
    return files


def check_folder(folder: Path) -> None:
    """Names the first mistake of every file in it."""
    if not folder.is_dir() or not (files := lesson_files(folder)):
        raise InputError(f"There are no lessons in {str(folder)!r}: it must be a folder of files that end in .txt.")
    mistakes = []
    for path in files.values():
        try:
            read_lesson(path)
        except InputError as error:
            mistakes.append(str(error))
    if mistakes:
        raise InputError("\n".join(mistakes))


def read_lesson(path: Path) -> Lesson:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is too large for a lesson, which has at most {MAX_BYTES // 1000} kB.")
    return parse_lesson(webencodings.decode(path.read_bytes(), "utf-8")[0], path.name)


def parse_lesson(source: str, file_name: str) -> Lesson:
    try:
        return _lesson(source)
    except _Mistake as mistake:
        raise InputError(f"{file_name}, line {mistake.line}: {mistake.message}") from None


def _sections(source: str) -> tuple[_Section, dict[str, _Section]]:
    """The lines above the first bar, and those of each bar."""
    head = section = _Section(1)
    bars: dict[str, _Section] = {}
    running: _Value | None = None  # a text that indented lines add to
    for number, line in enumerate(re.split(r"\r\n?|\n", source), 1):
        words = line.strip()
        if "\ufffd" in line or "\0" in line:
            raise _Mistake(number, "This is not UTF-8. Save the file as plain text in UTF-8.")
        if running and words and line[0].isspace():
            # The line breaks are kept, so that a place in the text still tells its line.
            running.text += "\n" * (number - running.line - running.text.count("\n")) + words
        elif words.startswith("["):
            section, running = _new_bar(words, number, bars), None
        elif words and not words.startswith("#"):
            key, entry = _entry(words, number, section, is_head=section is head)
            section.entries[key], running = entry, entry if key in TEXTS else None
    return head, bars


def _new_bar(words: str, number: int, bars: dict[str, _Section]) -> _Section:
    found = re.fullmatch(r"\[\s*([\w.-]+)\s*\]", words)
    if not found or (name := name_of(found[1])) == "draws":
        raise _Mistake(number, "A bar begins with one word in square brackets, such as [noisy], but not [draws].")
    if name in bars:
        raise _Mistake(number, f"There is a bar [{name}] already, in line {bars[name].line}.")
    if len(bars) == MAX_BARS:
        raise _Mistake(number, f"A lesson has at most {MAX_BARS} bars.")
    return bars.setdefault(name, _Section(number))


def _entry(words: str, number: int, section: _Section, *, is_head: bool) -> tuple[str, _Value]:
    key, colon, text = words.partition(":")
    key, allowed = name_of(key), HEAD_KEYS if is_head else ("label", *BAR_KEYS)
    if key in section.entries:
        raise _Mistake(number, f"“{key}” was given already, in line {section.entries[key].line}.")
    if colon and key in allowed:
        return key, _Value(number, text.strip())
    if colon and key in (*HEAD_KEYS, "label"):
        raise _Mistake(number, f"“{key}” belongs {'below a' if is_head else 'above the first'} bar's [name].")
    if colon and (close := get_close_matches(key, allowed, 1)):
        raise _Mistake(number, f"There is no “{key}”. Did you mean “{close[0]}”?")
    raise _Mistake(
        number, f"A line is “name: value”, with one of {', '.join(allowed)}. To continue a text, indent the line."
    )


def _values(section: _Section, parsers: Mapping[str, Parser]) -> dict[str, Any]:
    values = {}
    for key, entry in section.entries.items():
        if key in parsers:
            try:
                values[key] = parsers[key](entry.text)
            except InputError as error:
                raise _Mistake(entry.line, str(error)) from None
            except ValueError as wanted:
                raise _Mistake(entry.line, f"“{key}” must be {wanted}; it is “{entry.text}”.") from None
    return values


def _gain(text: str) -> tuple[float, float]:
    if "," in text:  # it could be a decimal comma, or stand between two factors
        raise ValueError("written with a decimal point, as 1.5 or as 0.5 to 2")
    return OPTIONS["gain"](text.lower().replace("to", ","))


BAR_PARSERS: dict[str, Parser] = {
    **{key: OPTIONS[key] for key in BAR_KEYS if key in OPTIONS},
    "method": Method.parse,
    "gain": _gain,
}


def _bar(name: str, own: _Section, head: _Section) -> Bar:
    """What the lines above the first bar say holds for every bar, unless it says otherwise."""
    section = _Section(own.line, head.entries | own.entries)
    values = _values(section, BAR_PARSERS)
    if "method" not in values:
        raise _Mistake(own.line, f"The bar [{name}] needs a method, such as “method: box:agra”.")
    if "snr" in own.entries and "noise" not in values:
        raise _Mistake(own.entries["snr"].line, "“snr” needs a kind of noise too, such as “noise: white”.")
    noise = values.pop("noise", None)
    snr, gain, side = values.pop("snr", 0), values.pop("gain", (1.0, 1.0)), values.pop("disturb", "queries")
    label = own.entries["label"].text if "label" in own.entries else ""
    return Bar(label or name, disturbance=Disturbance(noise, snr if noise else 0, gain, side), **values)


def _bars(head: _Section, sections: Mapping[str, _Section]) -> dict[str, Bar]:
    bars: dict[str, Bar] = {}
    for name, section in sections.items():
        bar = _bar(name, section, head)
        if bar.label in {other.label for other in bars.values()}:
            raise _Mistake(section.entries.get("label", section).line, f"Another bar is labelled “{bar.label}” too.")
        bars[name] = bar
    return bars


def _options(head: _Section) -> dict[str, Any]:
    options = _values(head, {"dataset": one_of(BUILTIN), **{key: OPTIONS[key] for key in ("window", "draws", "seed")}})
    rig = BUILTIN.get(options.get("dataset", ""))
    of_rig = rig_options([rig] if rig else [])
    for key, entry in head.entries.items():
        if key in of_rig and not rig:
            raise _Mistake(entry.line, f"“{key}” needs a data set too, such as “dataset: cwru”.")
        if key in (*of_rig, "window") and rig and rig.as_published:
            raise _Mistake(entry.line, f"The data set {rig.name} is fixed by its paper, so it takes no “{key}”.")
    options |= _values(head, of_rig)
    if "classes" in options and len(options["classes"]) < 2:
        raise _Mistake(head.entries["classes"].line, "Name at least two classes, with commas between them.")
    return options


def _lesson(source: str) -> Lesson:
    head, sections = _sections(source)
    entries = head.entries
    for key in ("title", "question", "answer", "explanation"):
        if key not in entries or not entries[key].text.strip():
            raise _Mistake(entries.get(key, head).line, f"The lesson needs its “{key}: …”, above the first bar.")
    kind_name = _values(head, {"kind": one_of(KINDS)}).get("kind", ACCURACY)
    kind, answer = KINDS[kind_name], name_of(entries["answer"].text.strip("{}")).removesuffix(" mean")
    if sections and not kind.has_bars:
        raise _Mistake(next(iter(sections.values())).line, f"A lesson of the kind “{kind_name}” has no bars.")
    options, bars = _options(head), _bars(head, sections)
    named = f" The bars are {', '.join(bars)}." if bars else " There is no bar." if kind.has_bars else ""
    if not kind.can_ask(answer, bars):
        raise _Mistake(entries["answer"].line, f"The answer must be {kind.answers}.{named}")

    texts = dict.fromkeys(TEXTS, "")
    for key in texts.keys() & entries.keys():
        texts[key] = entries[key].text.strip()
    for key, entry in entries.items():
        for found in BRACES.finditer(entry.text) if key in TEXTS[1:] else ():
            line, name = entry.line + entry.text.count("\n", 0, found.start()), name_of(found[1] or "")
            if len(found[0]) == 1:
                raise _Mistake(line, "A brace has no partner. For a plain brace, write it twice.")
            if found[1] is not None and not kind.has_number(name, bars):
                raise _Mistake(line, f"There is no number {{{name}}}. In braces, write {kind.numbers}.{named}")
            if key != "explanation" and name.removesuffix(" mean") == answer:
                raise _Mistake(line, f"{{{name}}} would show the answer before the prediction.")
    texts["title"] = " ".join(texts["title"].split())
    return Lesson(**texts, answer=answer, kind=kind_name, bars=bars, options=options, source=source)
