"""Why one test window got its class."""

import numpy as np
import pandas as pd
import streamlit as st

from bearing_core.classifiers import AGRA, GRA
from bearing_core.models import RECOMMENDED, Method
from bearing_core.plots.envelope import rhythm_figure
from bearing_core.plots.fingerprint import why_caption, why_figure
from bearing_core.plots.knowledge import grades_figure
from pages.common.pickers import kept
from pages.common.text import as_typed
from pages.views.knowledge_base.drawn import Drawn

EXCERPT = 3


def _pick_query(drawn: Drawn) -> int:
    """A position among the draw's queries. Missed windows come first, since they teach the most."""
    queries, names, experiment = drawn.draw.queries, drawn.names, drawn.lab.experiment
    split, missed = experiment.split, set(drawn.missed.tolist())
    classes = list(dict.fromkeys(names[queries].tolist()))
    left, right = st.columns(2)
    hardest = names[drawn.missed[0]] if missed else classes[0]
    label = left.selectbox("True class", classes, **kept("query-class", classes, hardest))
    windows = sorted(queries[names[queries] == label].tolist(), key=lambda number: number not in missed)

    def title(number: int) -> str:
        seconds = split.starts[number] / experiment.dataset.rate
        where = f"{experiment.sources[split.source_of[number]].name}, at {seconds:.2f} s"
        return where + " (missed)" * (number in missed)

    return int(np.searchsorted(queries, right.selectbox("Test window", windows, format_func=title)))


def _verdict(title: str, named: str, truth: str) -> None:
    st.markdown(f"**{title}** says {as_typed(named)}: " + (":green[right]." if named == truth else ":red[wrong]."))


def _grey_names(drawn: Drawn, count: int) -> list[str]:
    method = Method.of(drawn.lab.settings.features, "gra")
    if method.feature_set.fitted:
        return [f"component {number + 1}" for number in range(count)]
    return drawn.lab.experiment.feature_names(method)


def _closest_of_each_class(grades: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """The position of each class's best reference, best class first."""
    best_first = np.argsort(-grades, kind="stable")
    return best_first[np.sort(np.unique(classes[best_first], return_index=True)[1])]


def why(drawn: Drawn) -> None:
    position = _pick_query(drawn)
    truth, show = drawn.names[drawn.draw.queries[position]], drawn.lab.show
    if not drawn.method.whole:
        _grey(drawn, position, truth)
        return
    model, queries = drawn.opened()
    query = queries[position : position + 1]
    _verdict(drawn.method.title, model.predict(query)[0], truth)
    left, right = st.columns([3, 2])
    with left:
        if drawn.method.name == RECOMMENDED:
            explanation = model.explain(query[0])
            show.chart(why_figure(explanation, show.colours))
            st.caption(why_caption(explanation))
        else:
            show.chart(rhythm_figure(model, query[0], colours=show.colours))
    with right:
        show.chart(grades_figure(model.grades(query)[0], model.classes_.tolist(), show.colours))


def _grey(drawn: Drawn, position: int, truth: str) -> None:
    show, steps = drawn.lab.show, {}
    if drawn.classifier not in ("gra", "agra"):
        st.caption(f"{drawn.method.title} gives no grades to look into, so here are GRA and AGRA on the same window.")
    for column, classifier in zip(st.columns(2), ("gra", "agra"), strict=True):
        model, queries = drawn.by(classifier).opened()
        query = queries[position : position + 1]
        steps[classifier.upper()] = explanation = model.explain(query)
        with column:
            _verdict(f"{classifier.upper()}, with ρ = {explanation.rho:.3f},", model.predict(query)[0], truth)
            show.chart(grades_figure(model.grades(query)[0], model.classes_.tolist(), show.colours))

    closest = _closest_of_each_class(explanation.grades, model.reference_classes_)
    rows = [[model.reference_classes_[at], *explanation.distances[at]] for at in closest]
    rows += [[f"{name} weight", *step.weights] for name, step in steps.items()]
    show.table(
        pd.DataFrame(rows, columns=["Distance to", *_grey_names(drawn, query.shape[1])]),
        digits=3,
        caption="How far the window is from each class's closest shot, feature by feature. GRA weighs the features "
        "alike; AGRA gives more weight to those whose distances differ most between the shots.",
    )


def by_hand(drawn: Drawn) -> None:
    position, show = _pick_query(drawn), drawn.lab.show
    whole, queries = drawn.by("agra").opened()
    explanation = whole.explain(queries[position])
    rows = _closest_of_each_class(explanation.grades, whole.reference_classes_)[:EXCERPT]
    columns = np.sort(np.argsort(-explanation.weights, kind="stable")[:EXCERPT])
    names = np.array(_grey_names(drawn, queries.shape[1]))[columns].tolist()
    classes = whole.reference_classes_[rows].tolist()
    # Rounded first, so that a pocket calculator gets the very same results.
    references, query = whole.references_[np.ix_(rows, columns)].round(3), queries[position, columns].round(3)
    gra, agra = (model.fit(references, classes).explain(query) for model in (GRA(), AGRA()))

    def table(values: np.ndarray, labels: list[str] = classes, **more: np.ndarray) -> None:
        show.table(pd.DataFrame({"": labels, **dict(zip(names, values.T, strict=True)), **more}), digits=3)

    st.markdown(
        "The closest shots of three classes and the three weightiest features, as a knowledge base of their own."
    )
    left, right = st.columns(2)
    with left:
        st.markdown("**1. The features.**")
        table(np.vstack([references, query]), [*classes, "Test window"])
    with right:
        st.markdown(
            f"**2. Their distances Δ** from the window: the least is {gra.smallest:.3f}, the most {gra.largest:.3f}, "
            f"the mean {gra.distances.mean():.4f}."
        )
        table(gra.distances)
    left, right = st.columns(2)
    with left:
        st.markdown(
            f"**3. GRA.** Each Δ becomes (least + ρ·most) / (Δ + ρ·most), with ρ = {gra.rho:g}. "
            "The grade is their mean."
        )
        table(gra.coefficients, Grade=gra.grades)
    with right:
        st.markdown(f"**4. AGRA.** The same with ρ = {agra.rho:.3f}, and the grade is a weighted mean.")
        table(np.vstack([agra.coefficients, agra.weights]), [*classes, "Weight"], Grade=np.append(agra.grades, np.nan))
    with st.expander("Where AGRA's ρ and weights come from"):
        st.markdown("ρ is mean ÷ most, times 1.25 if most is over three times the mean, and times 1.75 otherwise.")
        st.latex(
            r"p_j = \frac{\Delta_j}{\sum_j \Delta_j} \qquad H = 1 + \frac{\sum_j p_j \ln p_j}{\ln M}"
            r" \qquad w = \frac{H}{\sum H}"
        )
        st.markdown("Here j runs down one feature's column of M distances, and the last sum runs over the features.")
