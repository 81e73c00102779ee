"""The manual's Python examples run, and print what they claim to."""

import doctest
import re
from pathlib import Path

import pytest

import bot
import engine

ROOT = Path(__file__).parents[1]
PAGES = {
    str(page.relative_to(ROOT)): page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
EXAMPLES = {
    name: blocks
    for name, page in PAGES.items()
    if (blocks := re.findall(r"^```py\w*\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_on_a_page(name):
    assert all(block.startswith(">>> ") for block in EXAMPLES[name])
    session = doctest.DocTestParser().get_doctest("\n".join(EXAMPLES[name]), {}, name, name, 0)
    assert doctest.DocTestRunner().run(session).failed == 0


def test_the_reference_covers_the_public_api():
    assert "docs/python.md" in EXAMPLES
    assert all(f"`{name}" in PAGES["docs/python.md"] for name in [*engine.__all__, *bot.__all__])


@pytest.mark.parametrize("name", PAGES)
def test_links_between_pages_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[name]):
        path = (ROOT / name).parent / target if target else ROOT / name
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
