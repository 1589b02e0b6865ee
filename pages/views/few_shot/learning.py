"""The tabs of the Few-shot page."""

import numpy as np
import pandas as pd
import streamlit as st

from bearing_core.evaluation.feature_space import principal_components, regions
from bearing_core.evaluation.overview import overview
from bearing_core.evaluation.scores import Comparison
from bearing_core.evaluation.zero_shots import zero_shots
from bearing_core.models import LOUDNESS, METHODS, Method
from bearing_core.plots.features import regions_figure
from bearing_core.plots.scores import curves_figure, luck_figure, method_colours, percent_grid
from bearing_core.wording import counted
from pages.common import controls
from pages.common.frame import Lab
from pages.common.pickers import kept, runnable, shown_features
from pages.common.takeaway import take_away
from pages.common.text import as_typed
from pages.common.work import fill_in, fill_in_one

CURVE_SHOTS = (1, 2, 5, 10)  # a curve is nearly straight between these, and nearly level after them
CHARTED_SHOTS = (1, 2, 3, 4, 5, 7, 10, 15)


def _methods(lab: Lab) -> list[Method]:
    return runnable(lab, list(dict.fromkeys([*(METHODS[name] for name in lab.settings.methods), LOUDNESS])))


def _all_shots(lab: Lab) -> range:
    return range(1, controls.most_shots(lab.experiment) + 1)


def curves(lab: Lab) -> None:
    methods, every = _methods(lab), _all_shots(lab)
    in_full = st.toggle(
        f"Every number of shots up to {every[-1]}, which takes longer", **kept("every-shot", (False, True), False)
    )
    shots = list(every) if in_full else sorted({min(count, every[-1]) for count in CURVE_SHOTS})
    lab.show.note(methods, shots)
    with st.spinner("Reading the envelopes"):
        zero = zero_shots(lab.experiment)

    def show(so_far: Comparison) -> None:
        lab.show.chart(curves_figure(so_far, shots[-1], zero_shots=zero.accuracy if zero else None))

    st.markdown("Each line is a method's mean accuracy as it gets more shots, and its band holds nine draws in ten.")
    chart = st.container()
    st.caption(
        "All methods get the same draws, and each further shot is added to them. "
        "The accuracy axis has a square-root scale, which spreads out the values near 100 %."
    )
    if zero:
        st.caption(
            "The star uses no examples, but whole recordings with their speed and bearing: "
            f"{zero.right} named rightly, {zero.wrong} wrongly, and no answer for {zero.silent}."
        )
    with chart:
        whole = fill_in_one(lab.experiment, methods, shots, lab.settings.draws, show)
    take_away(lab, whole, "learning-curves")


def luck(lab: Lab) -> None:
    method = Method.of(lab.settings.features, controls.classifier_control(lab.experiment))
    lab.show.note([method], [1])

    def show(so_far: Comparison) -> None:
        accuracies = so_far.accuracies(method, 1)
        st.markdown(
            f"With one shot per class, {as_typed(method.title)} scores anywhere from "
            f"**{accuracies.min():.1f}** to "
            f"**{accuracies.max():.1f} %** over {counted(len(accuracies), 'draw')}, which differ only in their shots."
        )
        lab.show.chart(luck_figure(accuracies, method_colours([method])[method]))

    whole = fill_in_one(lab.experiment, [method], [1], lab.settings.draws, show)
    if not whole:
        return
    accuracies = whole.accuracies(method, 1)
    with st.container(horizontal=True):
        for kind, number in (("worst", int(accuracies.argmin())), ("best", int(accuracies.argmax()))):
            st.page_link(
                "pages/knowledge-base.py",
                label=f"Open the {kind} knowledge base (draw {number + 1}, {accuracies[number]:.1f} %)",
                icon=":material/arrow_forward:",
                query_params=lab.settings.with_changes(
                    shots=1, draw=number + 1, classifier=method.classifier.name
                ).address(),
            )
    take_away(lab, whole, "luck")


def regions_map(lab: Lab) -> None:
    experiment, split = lab.experiment, lab.experiment.split
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        shots = controls.shots_slider(experiment)
        controls.redraw_button()
        method = Method.of(lab.settings.features, controls.classifier_control(experiment, whole=False))
    if shown_features(lab, method) is None:
        return
    lab.show.note([method], [shots])
    draw = split.draw(shots, seed=experiment.seed, number=lab.settings.draw - 1)[0]
    # Both sides are flattened together, so that the map holds still while the shots change.
    everything = principal_components(
        np.vstack([experiment.features(method), experiment.features(method, as_query=True)])
    )[0]
    points = everything[np.concatenate([draw.references, draw.queries + len(split.labels)])]
    labels, drawn = split.labels[np.concatenate([draw.references, draw.queries])], np.arange(len(draw.references))
    shading = regions(points[drawn], labels[drawn], method.classifier.name, over=everything)
    st.markdown("Diamonds are shots, dots are test windows, and each shade is where the classifier names one class.")
    lab.show.chart(regions_figure(shading, points, labels, drawn, split.classes, lab.show.colours))
    st.caption(
        "A dot on another class's shade is missed. For this picture the classifier sees only the two directions in "
        "which the features vary most. Every score elsewhere uses all the features."
    )


def class_needs(lab: Lab) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        target = st.slider("Accuracy to reach", 50, 100, format="%d %%", **kept("target", range(50, 101), 95))
        method = Method.of(lab.settings.features, controls.classifier_control(lab.experiment))
    shots, classes = _all_shots(lab), lab.experiment.split.classes
    lab.show.note([method], shots)

    def show(so_far: Comparison) -> None:
        done = [count for _, count in so_far.outcomes]
        by_class = np.column_stack([so_far.class_accuracy(method, count) for count in done])
        needed = so_far.shots_needed(method, target)
        reach = f"reaches {target} % with **{counted(needed, 'shot')}**" if needed else f"does **not** reach {target} %"
        short = np.sum(by_class[:, 0] < target)
        st.markdown(
            f"On average over the classes, {as_typed(method.title)} "
            f"{reach}{'' if needed else f' within {done[-1]} shots'}; "
            f"one shot is enough for {len(classes) - short} of the {len(classes)} classes."
        )
        shown = [count for count in done if count in (*CHARTED_SHOTS, done[-1])]
        lab.show.chart(
            percent_grid(
                by_class[:, [done.index(count) for count in shown]], shown, classes, x="Shots per class (accuracy in %)"
            )
        )

    whole = fill_in_one(lab.experiment, [method], shots, lab.settings.draws, show)
    if whole:
        accuracies = {f"{count} shots": whole.class_accuracy(method, count) for _, count in whole.outcomes}
        lab.show.csv(
            pd.DataFrame({"class": classes, **accuracies}), "classes-by-shots", "Download every number of shots"
        )
    take_away(lab, whole, "shots-needed")


def grid(lab: Lab) -> None:
    methods = _methods(lab)
    shots = controls.shots_slider(lab.experiment)
    lab.show.note(methods, [shots], test="every test")
    with st.spinner("Reading the other recordings"):
        experiments, unavailable = overview(lab.dataset, shots=shots, seed=lab.settings.seed)
    jobs = [
        (each, [(method, shots) for method in methods if not each.why_not(method)]) for each in experiments.values()
    ]

    def show(*so_far: Comparison) -> None:
        cells = [[each.accuracy(m, shots) if m in each.methods else np.nan for each in so_far] for m in methods]
        cells.append([each.experiment.chance for each in so_far])
        rows = [*(method.title for method in methods), "Chance"]
        lab.show.chart(percent_grid(np.array(cells), list(experiments), rows, x="Test (accuracy in %)"))

    st.markdown("Each cell is a method's mean accuracy on one test, and red shows where it fails.")
    chart = st.container()
    st.caption(
        "Noise and gain are added to the same-recording test, and reach the test windows alone. At 0 dB (decibels) "
        "the noise is as strong as the signal. "
        + " ".join(f"**{title}** is unavailable. {as_typed(reason)}" for title, reason in unavailable.items())
    )
    with chart:
        whole = fill_in(jobs, lab.settings.draws, show)
    take_away(lab, whole, "methods-by-test")
