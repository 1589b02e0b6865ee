"""What the names of columns, variables and header fields mean."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from bearing_core.data.units import known_unit

_TIME_WORDS = "time|timestamp|datetime|clock|elapsed|epoch|zeit|temps|tiempo|tempo|tijd|czas|время|时间|時間"
_SPEED_WORDS = "rpm|speed|drehzahl|转速"

# These match a name's `key`.
TIME_NAME = re.compile(rf"(elapsed|relative|rel|abs|unix)?({_TIME_WORDS})(in)?|xvalue")
TIME_HINT = re.compile(rf"{_TIME_WORDS}|^t[s\d]?$|^xvalue$")
INDEX_NAME = re.compile(r"(sample|row)?(index|idx|counter|id|no|nr|number)|row|unnamed0|序号")
CLOCK_NAME = re.compile(r"date|year|month|day|hours?|minutes?|tach|tacho|tachometer|keyphasor")
STEP_NAME = re.compile(r"dt|δt|deltat|timestep|(sample|sampling|horizontal|time|t)(interval|period|increment)")
AXIS_STEP_NAME = re.compile(r"x?(increment|incr|inc)|interval|xdelta|deltax")  # of time only if it is short
SPEED_NAME = re.compile(rf"(shaft|motor|rotor|rotation|rotational|rotating|running)?({_SPEED_WORDS})(rpm)?")
SPEED_HINT = re.compile(_SPEED_WORDS)
RATE_NAME = re.compile(
    r"(acc|accel|accelerometer|actual|adc|daq|nominal|output|sensor|vibration)?"
    r"(fs|sr|srate|fsamp|fsample|ratehz|samp(le|ling)?(rate|freq|frequency)|abtast(rate|frequenz)|采样率|采样频率"
    r"|odr|(data|scan|acquisition|logging|log)rate|samplespersecond|sps)"
)
FREQUENCY_NAME = re.compile(
    r"(fft)?(f|freq|frequency|frequencies|frequenz|fréquence|frecuencia|频率|orders?|cpm)(bins?)?"
)
SPECTRUM_HINT = re.compile(r"amp|mag|psd|fft|spec|power|phase|db|real|imag|level|幅")
SIGNAL_HINT = re.compile(r"acc|vib|signal|amplitude")
UNNAMED = re.compile(r"(column|row) \d+$")


class Fact(NamedTuple):
    """A single named value, such as a MATLAB scalar or a line above a table."""

    name: str
    value: Any  # a number or a text
    unit: str | None = None


@lru_cache(1024)
def split_unit(label: str) -> tuple[str, str | None]:
    """'Time (ms)', 'acc [g]', 'acc_mg' or 'a in m/s^2' as a name and a unit. A label may be a unit alone."""
    label = label.strip()
    if len(label) > 200:
        return label, None
    if (bracketed := re.fullmatch(r"(.*?)\s*[(\[（]([^()\[\]]+)[)\]）]", label)) and known_unit(bracketed[2]):
        return bracketed[1], known_unit(bracketed[2])
    # Without brackets, a lone capital or an 'm' is more often a sensor's letter than a unit.
    for separator in re.finditer(r"^|\.(?=gs$)|\s+in\s+|\s*[_/,]\s*|\s+", label):
        tail = label[separator.end() :]
        if (len(tail) > 1 or tail in ("g", "s")) and tail.lower() not in ("min", "count") and known_unit(tail):
            return label[: separator.start()] if separator[0].strip(".") else label, known_unit(tail)
    return label, None


@lru_cache(1024)
def key(label: str) -> str:
    """A label's own name, without its unit, struct path, case and punctuation."""
    name = split_unit(label)[0].rstrip(".").rpartition(".")[2]
    return re.sub(r"[\W_]", "", name.casefold())


def names_a_setting(label: str) -> bool:
    """Whether a label names the sampling rate, its step or the shaft speed."""
    return any(name.fullmatch(key(label)) for name in (RATE_NAME, STEP_NAME, AXIS_STEP_NAME, SPEED_NAME))


def names_a_count(label: str) -> bool:
    """Whether a label names what rises from row to row."""
    return bool(TIME_HINT.search(key(label)) or INDEX_NAME.fullmatch(key(label)) or key(label) in ("count", "sample"))
