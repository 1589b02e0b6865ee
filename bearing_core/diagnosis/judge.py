"""A knowledge base made ready for questions at one sampling rate."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.classifiers.fingerprint.classifier import Explanation, Fingerprint
from bearing_core.data.bearings import FaultOrders
from bearing_core.data.public.catalogue import HEALTHY
from bearing_core.data.recording import Recording
from bearing_core.data.user.names import part_named
from bearing_core.diagnosis.answers import Answer, class_priors, from_probabilities, naming, undecided
from bearing_core.diagnosis.locate import estimate_speed
from bearing_core.diagnosis.shots import Shot, by_recording
from bearing_core.diagnosis.votes import Votes, cast_votes
from bearing_core.errors import InputError
from bearing_core.features.signature import ASSUMED_RPM, SEGMENT_TURNS, recording_signature, signature_rows
from bearing_core.features.spectrum import USUAL_BANDS, band_count
from bearing_core.models import Method


class Judge:
    """The method votes window by window. Beside it, the signatures of the shots' recordings judge a whole recording."""

    def __init__(self, method: Method, shots: Sequence[Shot], rate: float) -> None:
        self.rate, self.window = rate, len(shots[0].samples)
        self.classes = tuple(dict.fromkeys(shot.label for shot in shots))
        features = [
            method.measure(np.array([shot.samples for shot in run]), rate=rate, rpm=rpm, orders=orders)
            for (rpm, orders), run in groupby(shots, key=lambda shot: (shot.rpm, shot.orders))
        ]
        codes = np.array([self.classes.index(shot.label) for shot in shots])
        self._model = method.fit(np.concatenate(features), codes, rate=rate)

        self._bands = min(band_count(self.window), USUAL_BANDS)  # finer ones would show every line that a load moves
        origins = by_recording(shots)
        rows, turns = zip(*map(self._signature, origins), strict=True)
        taught = [self.classes.index(own[0].label) for own in origins]
        self._signatures = Fingerprint(priors=class_priors(self.classes)).fit(rows, taught)
        self._turns = min(max(turns), SEGMENT_TURNS)  # a finer pattern than any stored one would match none of them

    def _signature(self, shots: list[Shot]) -> tuple[Floats, float]:
        """Of one recording, from its stored stretch or else from its windows; and how many turns that resolves."""
        rpm, stretch, bands = shots[0].rpm, shots[0].stretch, self._bands
        if stretch is None:
            windows = np.array([shot.samples for shot in shots])
            row = signature_rows(windows, rate=self.rate, rpm=rpm, bands=bands, pooled=True)[0]
        else:
            with suppress(InputError):
                rpm = rpm or estimate_speed(stretch, rate=self.rate, orders=shots[0].orders)
            row = recording_signature(stretch, rate=self.rate, rpm=rpm, bands=bands)
        return row, (self.window if stretch is None else len(stretch)) / self.rate * (rpm or ASSUMED_RPM) / 60

    def votes(self, recording: Recording, orders: FaultOrders | None) -> Votes:
        return cast_votes(self._model, self.classes, recording, self.window, orders)

    def compare(self, samples: Floats, rpm: float | None) -> Explanation:
        """A stretch at this judge's rate against every class."""
        row = recording_signature(samples, rate=self.rate, rpm=rpm, bands=self._bands, turns=self._turns)
        return replace(self._signatures.explain(row), classes=np.array(self.classes))

    def grades(self, why: Explanation, votes: Votes) -> dict[str, float]:
        """Per class, closest first."""
        grades = why.grades if self._model.method.judges_recordings or not len(votes.starts) else votes.grades.mean(0)
        return {self.classes[code]: float(grades[code]) for code in np.lexsort((why.loss, -grades))}

    def answer(self, why: Explanation, votes: Votes) -> Answer:
        by_signatures = from_probabilities(self.classes, why.grades, why.same_bearing, has_speed=why.has_speed)
        return by_signatures if self._model.method.judges_recordings else self._by_votes(why, votes, by_signatures)

    def _by_votes(self, why: Explanation, votes: Votes, by_signatures: Answer) -> Answer:
        """The majority's class if the recording is like the shots, or else a part on which the signatures agree."""
        label = votes.majority
        if not label:
            split = ", ".join(f"{count:,} for {name or 'none'}" for name, count in list(votes.tally.items())[:3])
            remark = self._model.remark(None) if next(iter(votes.tally), "") is None else None
            found = " ".join(filter(None, [f"No class has most of the windows' votes: {split or 'none'}.", remark]))
            return undecided(found, has_speed=why.has_speed)
        part, found = part_named(label), f"{votes.tally[label]:,} of {len(votes.ballots):,} windows vote for {label}"
        # A method that knows health only by the lack of something would give it to a stopped machine.
        if why.grades.sum() < 0.5 or (part == HEALTHY and by_signatures.part != HEALTHY):
            return undecided(f"{found}, but as a whole it is not like those shots.", has_speed=why.has_speed)
        reason = f"{found}."
        if remark := self._model.remark(self.classes.index(label)):
            reason += f" {remark.replace('{}', label)}"
        if why.label != label:
            reason += f" The recommended method finds {why.label} closer."
        if self._model.can_decline or why.grades @ why.same_bearing >= 0.5:
            return naming(self.classes, label, part, reason, None)
        reason += " Its spectrum may be that of another bearing or of other conditions."
        if part and part == by_signatures.part:
            return naming(self.classes, None, part, reason, by_signatures.probability)
        return undecided(reason, has_speed=why.has_speed)
