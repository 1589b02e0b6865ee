import re
import shlex

import pytest

from bearing_core import cli
from tests.support.pages import ROOT

DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("name", ["README.md", "docs/reference.md", "docs/own-methods.md"])
def test_the_python_examples_run(no_recordings, capsys, name):
    exec("\n".join(blocks(name, "python")), {})
    assert "accuracy" in capsys.readouterr().out


def test_the_compare_examples_run(no_recordings):
    lines = "".join(blocks("docs/reference.md", "sh")).splitlines()
    assert lines and [cli.main(shlex.split(line)[1:]) for line in lines] == [0] * len(lines)


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_every_link_inside_the_manual_leads_somewhere(doc):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", doc.read_text("utf-8")):
        path = doc.parent / (target or doc.name)
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
