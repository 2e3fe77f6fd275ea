"""Damaged copies of a good text, for the parsers."""

import re

from hypothesis import strategies as st

AWKWARD = [*"\"',;\t|\n\r\0 =-.[]{}#$\u202e\u0663", "", "??", "9" * 5000, "1e9", "nan", "0", "true", "1979-05-27"]


@st.composite
def garbled(draw, text):
    words = re.findall(r"\w+|.", text, re.DOTALL)
    for position in draw(st.lists(st.integers(0, len(words) - 1), min_size=1, max_size=3)):
        words[position] = draw(st.sampled_from(AWKWARD) | st.sampled_from(list(words)))
    return "".join(words)
