import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from casino.core.http.forms import PercentageField, WholeNumberField


@given(st.integers(0, 10**12), st.sampled_from(["", ",", " ", "\N{NO-BREAK SPACE}", "\N{NARROW NO-BREAK SPACE}"]))
def test_a_number_reads_the_same_however_it_is_grouped(number, separator):
    assert WholeNumberField().clean(f" {number:,} ".replace(",", separator)) == number


@pytest.mark.parametrize(
    "text", ["1.000", "1,00", "1,0000", "0,500", "1.5", "1k", "-5", "1e3", "1_000", "$5", "9" * 5000]
)
def test_an_unclear_number_is_refused(text):
    with pytest.raises(ValidationError, match="whole number"):
        WholeNumberField().clean(text)


@given(st.integers(0, 9999))
def test_a_percentage_survives_being_shown_and_typed(basis_points):
    field = PercentageField()
    assert field.clean(field.prepare_value(basis_points)) == basis_points


@pytest.mark.parametrize(("text", "basis_points"), [("2.5%", 250), ("2,5", 250), (".29", 29), ("5 %", 500), ("", 0)])
def test_percentages_as_typed(text, basis_points):
    assert PercentageField().clean(text) == basis_points


@pytest.mark.parametrize("text", ["2.555", "1,000", "-1", "NaN", "%"])
def test_an_unclear_percentage_is_refused(text):
    with pytest.raises(ValidationError, match="percentage"):
        PercentageField().clean(text)
