"""From settings to a data set."""

import os
from dataclasses import replace
from pathlib import Path

import streamlit as st

from bearing_core.data.dataset import Dataset
from bearing_core.data.loading import FOLDER_VARIABLE, PATTERN_VARIABLE, default_dataset_name, load_dataset
from bearing_core.data.public.builtin import load_builtin
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.errors import InputError
from pages.common.settings import FOLDER, OWN, Settings
from pages.uploads.visitor import this_visitor


def offered() -> dict[str, str]:
    """The data sets that this visitor can choose, with their titles."""
    titles = {name: row.title for name, row in BUILTIN.items()}
    if os.environ.get(FOLDER_VARIABLE):
        titles[FOLDER] = "This server's recordings"
    if this_visitor().has_classes:
        titles[OWN] = "Your recordings"
    return titles


def first_choice() -> str:
    return FOLDER if FOLDER in offered() else default_dataset_name()


@st.cache_resource(show_spinner="Reading the recordings", max_entries=1)
def _hosted(folder: str) -> Dataset:
    # Visitors see the folder's name, and not where it lies on the server.
    return replace(load_dataset(Path(folder), pattern=os.environ.get(PATTERN_VARIABLE) or None), name=Path(folder).name)


def dataset_for(settings: Settings) -> Dataset:
    return dataset_or_baseline(settings).comparable()


def dataset_or_baseline(settings: Settings) -> Dataset:
    """It may hold healthy recordings alone."""
    if settings.dataset not in offered():
        raise InputError(
            "This link is to recordings that are not here. Uploads can be seen only in the browser that made them, "
            "and are kept for a limited time."
        )
    if settings.dataset not in BUILTIN:
        own = (settings.dataset == OWN and this_visitor().dataset) or _hosted(os.environ[FOLDER_VARIABLE])
        return (
            replace(own, window=settings.window, options={**own.options, "window": settings.window})
            if settings.window
            else own
        )
    return load_builtin(
        settings.dataset,
        classes=settings.classes,
        load=settings.load,
        speed=settings.speed,
        sensor=settings.sensor,
        window=settings.window,
    )
