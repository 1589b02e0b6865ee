"""Grey relation on an excerpt of the knowledge base that is small enough for a pocket calculator."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from bearing_core.arrays import Floats, Ints
from bearing_core.classifiers import AGRA, GRA
from bearing_core.wording import counted
from pages.common.pickers import shown_features
from pages.common.text import as_typed
from pages.views.knowledge_base.drawn import Drawn
from pages.views.knowledge_base.why import closest_of_each_class, pick_query, weightiest

EXCERPT = 3


def by_hand(drawn: Drawn) -> None:
    gra_drawn, agra_drawn = drawn.by("gra"), drawn.by("agra")
    if shown_features(drawn.lab, agra_drawn.method) is None:
        return
    position, show = pick_query(drawn), drawn.lab.show
    whole, queries = agra_drawn.opened()
    explanation, truth = whole.explain(queries[position]), drawn.names[drawn.draw.queries[position]]
    closest = closest_of_each_class(explanation.grades, whole.reference_classes_)
    winners = [each.predicted[position] for each in (drawn, gra_drawn, agra_drawn)]
    rows = _excerpt(closest, np.isin(whole.reference_classes_[closest], [truth, *winners]))
    columns, names = weightiest(agra_drawn, explanation.weights, EXCERPT)
    classes = whole.reference_classes_[rows].tolist()
    # Rounded first, so that a pocket calculator gets the very same results.
    references, query = whole.references_[np.ix_(rows, columns)].round(3), queries[position, columns].round(3)
    gra, agra = (model.fit(references, classes).explain(query) for model in (GRA(), AGRA()))

    def table(values: np.ndarray, labels: list[str] = classes, **more: np.ndarray) -> None:
        show.table(pd.DataFrame({"": labels, **dict(zip(names, values.T, strict=True)), **more}), digits=3)

    kept = "the winner and the true class" if truth in classes else "the winner (the true class has no shot)"
    st.markdown(
        f"This excerpt is small enough for a calculator: {counted(len(columns), 'feature')} and the closest shots of "
        f"{len(classes)} classes, among them {kept}."
    )
    left, right = st.columns(2)
    with left:
        st.markdown("**1. The features** that AGRA weighs most.")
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
        _set_against_whole(gra_drawn, position, classes[gra.grades.argmax()], rows, len(columns))
    with right:
        st.markdown(f"**4. AGRA.** The same formula is used with ρ = {agra.rho:.3f}, and the grade is a weighted mean.")
        table(np.vstack([agra.coefficients, agra.weights]), [*classes, "Weight"], Grade=np.append(agra.grades, np.nan))
        _set_against_whole(agra_drawn, position, classes[agra.grades.argmax()], rows, len(columns))
    if drawn.classifier not in ("gra", "agra"):
        st.markdown(
            f"“Why this class?” shows {as_typed(drawn.method.title)}, which is another method: "
            f"it names {as_typed(winners[0])}."
        )
    st.markdown(
        "**Where AGRA's ρ and weights come from.** ρ is mean ÷ most, times 1.25 if most is over three times the mean, "
        "and times 1.75 otherwise."
    )
    st.latex(
        r"p_j = \frac{\Delta_j}{\sum_j \Delta_j} \qquad H = 1 + \frac{\sum_j p_j \ln p_j}{\ln M}"
        r" \qquad w = \frac{H}{\sum H}"
    )
    st.markdown(
        "Here j runs down one feature's column of M distances, and the last sum runs over the features. "
        "Where a distance is zero, 0·ln 0 is 0. A column of zeros has H = 0, and if every H is 0 the weights are equal."
    )


def _excerpt(closest: Ints, needed: np.ndarray) -> Ints:
    """Of the classes' closest shots, best first: those that are needed, and the best others to fill the excerpt."""
    return closest[needed | (np.cumsum(~needed) <= EXCERPT - needed.sum())]


def _set_against_whole(drawn: Drawn, position: int, named: str, rows: Ints, columns: int) -> None:
    winner = drawn.predicted[position]
    if named == winner:
        st.markdown(f"The excerpt names **{as_typed(named)}**, as the whole knowledge base does.")
        return
    whole, queries = drawn.opened()
    if _named_from(whole, rows, queries[position]) != winner:
        cause = "The shots that are left out change the least and most distance, and with them every grade."
    elif columns < queries.shape[1]:
        cause = f"The features that are left out decide: with all {queries.shape[1]}, these same shots agree with it."
    else:
        cause = "The two are so close that rounding to three decimals decides."
    st.info(f"The excerpt names **{as_typed(named)}**, but the whole knowledge base **{as_typed(winner)}**. {cause}")


def _named_from(whole: Any, rows: Ints, query: Floats) -> str:
    """With a few of the shots, but all their features unrounded."""
    return type(whole)().fit(whole.references_[rows], whole.reference_classes_[rows]).predict(query[np.newaxis])[0]
