"""The widgets for the shared settings."""

from functools import partial

import streamlit as st

from bearing_core.data.dataset import Dataset
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.evaluation.disturbances import NOISES
from bearing_core.evaluation.experiment import Experiment
from bearing_core.evaluation.options import MAX_DRAWS, MAX_SEED, MAX_SHOTS, SNR_RANGE, WINDOWS
from bearing_core.evaluation.splits import TESTS, why_unavailable
from bearing_core.models import CLASSIFIERS, FEATURES, METHODS, Method
from pages.common import state
from pages.common.data import offered
from pages.common.glossary import classifier_words, listed
from pages.common.settings import MAX_METHODS, Settings
from pages.common.state import bound

# Finest near 1, where a few per cent already cost some methods much of their accuracy.
_PER_CENTS = (1, 10, 25, 33, *range(50, 80, 5), *range(80, 130), *range(130, 201, 10), 300, 400, 1000, 10_000)
GAINS = tuple(per_cent / 100 for per_cent in _PER_CENTS)
DRAWS = (10, 30, 100, MAX_DRAWS)


def dataset_controls(settings: Settings) -> None:
    titles = {settings.dataset: "Recordings that are not here"} | offered()
    st.selectbox(
        "Data set",
        [*offered(), *{settings.dataset} - offered().keys()],
        format_func=titles.__getitem__,
        **bound("dataset", apply=lambda name: state.adopt(state.current().with_dataset(name))),
    )
    row = BUILTIN.get(settings.dataset)
    if row and row.as_published:
        return
    with st.expander("Classes and windows" if row else "Windows"):
        if row:
            chosen = row.classes if settings.classes is None else settings.classes
            shown = [name for name in chosen if name in row.all_classes]
            st.multiselect("Classes", row.all_classes, **bound("classes", shown))
            for name, label, choices, spell in (
                ("load", "Load", row.loads, lambda load: f"{load:g} {row.load_unit}"),
                ("speed", "Speed", row.speeds, "{:,.0f} rpm".format),
                ("sensor", "Sensor", tuple(row.sensors), lambda code: row.sensors[code].title.capitalize()),
            ):
                if choices:
                    value = getattr(settings, name) if getattr(settings, name) in choices else choices[0]
                    st.selectbox(label, sorted(choices), format_func=spell, **bound(name, value))
        window = settings.window or (row.window if row else 0)
        st.selectbox(
            "Window length",
            sorted({*WINDOWS, window} | (set() if row else {0})),
            format_func=lambda samples: f"{samples:,} samples" if samples else "As first chosen",
            **bound("window", window, apply=lambda samples: state.change(window=samples or None)),
        )


def features_control() -> None:
    st.selectbox(
        "Features",
        FEATURES,
        format_func=lambda name: FEATURES[name].title,
        help="The numbers measured on each window. The recommended method brings its own.",
        **bound("features"),
    )


def _classifier_title(name: str) -> str:
    return CLASSIFIERS[name].title


def classifiers_control(settings: Settings) -> None:
    st.multiselect(
        "Classifiers",
        CLASSIFIERS,
        help=listed(classifier_words()),
        format_func=_classifier_title,
        **bound("classifiers", list(settings.classifiers)),
    )


def methods_control(settings: Settings) -> None:
    st.multiselect(
        "Methods",
        METHODS,
        format_func=lambda name: METHODS[name].title,
        max_selections=MAX_METHODS,
        help=f"Features + classifier. Loudness alone is always shown.\n{listed(classifier_words())}",
        **bound("methods", list(settings.methods)),
    )


def classifier_control(experiment: Experiment, *, whole: bool = True) -> str:
    """One of the classifiers that can run here. Without `whole`, only those that take any features."""
    settings = state.current()
    methods = [Method.of(settings.features, name) for name in CLASSIFIERS]
    choices = [each.classifier.name for each in methods if (whole or not each.whole) and not experiment.why_not(each)]
    shown = settings.classifier if settings.classifier in choices else Settings.classifier
    return st.selectbox(
        "Classifier",
        choices,
        format_func=_classifier_title,
        width=190,
        help=listed(classifier_words()),
        **bound("classifier", shown),
    )


def test_controls(settings: Settings, dataset: Dataset) -> None:
    unavailable = {name for name in TESTS if why_unavailable(dataset, name)}
    st.selectbox(
        "Test",
        TESTS,
        format_func=lambda name: TESTS[name].title + (" (unavailable)" if name in unavailable else ""),
        **bound("test"),
    )
    st.caption(TESTS[settings.test].about)
    with st.expander("Noise and gain"):
        st.segmented_control(
            "Added noise",
            ["none", *NOISES],
            format_func=str.capitalize,
            required=True,
            **bound(
                "noise",
                settings.noise or "none",
                apply=lambda noise: state.change(noise=noise if noise in NOISES else None),
            ),
        )
        st.slider(
            "Signal-to-noise ratio",
            *SNR_RANGE,
            format="%d dB",
            disabled=not settings.noise,
            help="At 0 dB (decibels) the noise is as strong as the signal. At −10 dB it has ten times the power.",
            **bound("snr"),
        )
        _gain_controls(*settings.gain)
        st.toggle(
            "Disturb the shots too",
            **bound(
                "disturb",
                settings.disturb == "both",
                apply=lambda both: state.change(disturb="both" if both else "queries"),
            ),
        )


def _gain_controls(low: float, high: float) -> None:
    """One gain has a slider of its own: a range whose two ends coincide can be dragged one way only."""
    slider = partial(st.select_slider, "Sensor gain", sorted({*GAINS, low, high}), format_func="× {:g}".format)
    if low == high:
        slider(
            help="The signal is multiplied by this, as by a more or less sensitive sensor.",
            **bound("gain", low, apply=lambda gain: state.change(gain=(gain, gain))),
        )
    else:
        slider(
            value=(low, high),
            help="Each window gets a gain from this range.",
            **bound("gains", (low, high), apply=lambda ends: state.change(gain=ends)),
        )
    st.toggle(
        "Another gain for each window",
        **bound("varying", low != high, apply=lambda on: state.change(gain=(0.5, 2.0) if on else Settings.gain)),
    )


def ways_control(experiment: Experiment) -> int | None:
    """How many classes each draw takes, or None for all."""
    count, ways = len(experiment.split.classes), state.current().ways
    chosen = st.selectbox(
        "Classes per draw (ways)",
        range(count, 1, -1),
        format_func=lambda ways: f"All {count}" if ways == count else f"{ways}, taken at random",
        help="In an N-way episode, each draw takes N of the classes at random, and tests only those.",
        **bound(
            "ways", min(ways or count, count), apply=lambda ways: state.change(ways=ways if ways < count else None)
        ),
    )
    return chosen if chosen < count else None


def draw_controls(settings: Settings) -> None:
    with st.expander("Draws and seed"):
        st.select_slider(
            "Draws",
            sorted({*DRAWS, settings.draws}),
            help="How many knowledge bases are drawn at random and averaged.",
            **bound("draws"),
        )
        st.number_input("Seed", 0, MAX_SEED, help="The same seed gives everyone the same draws.", **bound("seed"))


def fold_control(experiment: Experiment) -> int:
    """Which of the test's knowledge bases, counted from 0."""
    folds = experiment.split.folds
    if len(folds) == 1:
        return 0
    number = st.selectbox(
        "Knowledge base",
        range(1, len(folds) + 1),
        format_func=lambda number: folds[number - 1].name,
        width=190,
        help="This test makes several knowledge bases in turn.",
        **bound("fold", min(state.current().fold, len(folds))),
    )
    return number - 1


def most_shots(experiment: Experiment) -> int:
    return min(MAX_SHOTS, experiment.split.max_shots)


def shots_slider(experiment: Experiment) -> int:
    most = most_shots(experiment)
    if most == 1:
        st.caption("One shot per class: the shortest class has no windows to spare for more.")
        return 1
    return st.slider(
        "Shots per class",
        1,
        most,
        help="A shot is one labelled window that a method may learn from."
        + (f" The shortest class allows {most}." if most < MAX_SHOTS else ""),
        **bound("shots", min(state.current().shots, most)),
    )


def redraw_button() -> None:
    st.button(
        "Redraw",
        icon=":material/casino:",
        help="Draw other windows as the shots.",
        on_click=lambda: state.change(draw=state.current().draw % MAX_SEED + 1),
    )
