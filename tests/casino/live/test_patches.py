from hypothesis import given
from hypothesis import strategies as st

from casino.live import patches
from tests.support.page_client import patched

LINES = st.lists(st.sampled_from(["<li>", "</li>", "a", "b", "c", ""]), max_size=20)


@given(LINES, LINES)
def test_a_patch_turns_the_old_lines_into_the_new(old, new):
    assert patched(old, patches.between(old, new)) == new


def test_a_small_change_makes_a_small_patch():
    old = [f"<p>{number}</p>" for number in range(500)]
    assert patches.between(old, [*old[:7], "<p>new</p>", *old[8:]]) == [[0, 7], "<p>new</p>", [8, 500]]


def test_typed_text_keeps_its_spacing():
    assert patches.lines_of("<div>\n  <pre>a &gt;\n   b</pre>\n</div>") == [
        "<div>",
        "<pre>a &gt;\n   b</pre>",
        "</div>",
    ]
