"""What the names of uploaded files say. Once shown, it stays as it is however many more files come."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from bearing_core.data.user.classes import Proposal, propose_classes
from bearing_core.data.user.pattern import details_by_pattern
from bearing_core.data.user.table import Details
from bearing_core.errors import InputError


@dataclass
class Naming:
    proposal: Proposal = field(default_factory=lambda: Proposal({}))
    settled: dict[str, str] = field(default_factory=dict)  # proposed classes that no later file may change
    pattern: str = ""
    patterned: dict[str, Details] = field(default_factory=dict)
    slip: str | None = None  # what is wrong with the pattern
    names: Sequence[str] = ()

    @property
    def pattern_gives_classes(self) -> bool:
        return any(details.label for details in self.patterned.values())

    @property
    def in_doubt(self) -> list[str]:
        """The files whose names have more than one reading."""
        doubtful = self.proposal.doubtful and not self.pattern_gives_classes
        return [name for name in self.names if doubtful and name not in self.settled]

    def class_of(self, name: str) -> str | None:
        if self.pattern_gives_classes and name in self.proposal.classes:
            return self.patterned.get(name, Details("")).label
        return self.settled.get(name, self.proposal.classes.get(name))

    def accept(self) -> None:
        self.settled = self.proposal.classes | self.settled

    def update(self, names: Sequence[str], pattern: str, corrected: Collection[str]) -> None:
        """`corrected` are the classes that the visitor has given, which are recognised in the names of later files."""
        if (names, pattern) == (self.names, self.pattern):
            return
        if names != self.names:
            self.settled = {name: self.settled[name] for name in names if name in self.settled}
            self.proposal = propose_classes(names, sorted({*self.settled.values(), *corrected}))
            # A lone class was told apart from nothing, so its name may still improve.
            if not self.proposal.doubtful and len(set(self.proposal.classes.values())) > 1:
                self.accept()
        earlier = {name: self.patterned[name] for name in names if name in self.patterned and pattern == self.pattern}
        self.names, self.pattern, self.patterned, self.slip = names, pattern, earlier, None
        try:
            if pattern:
                self.patterned = details_by_pattern(pattern, [name for name in names if name not in earlier]) | earlier
        except InputError as error:
            self.slip = None if earlier else str(error)
