from typing import Any

from django import forms

from casino.core.http.edit_forms import EditForm
from casino.core.http.forms import SearchForm, WholeNumberField
from casino.ledger.services import MAX_AMOUNT
from casino.membership.self_limits import BREAKS, EXCLUSIONS
from casino.players.models import Limit
from tables.models import GAME_NAMES


class LobbyFilter(SearchForm):
    game = forms.ChoiceField(choices=GAME_NAMES, required=False)
    free = forms.BooleanField(required=False)


class LimitsForm(EditForm, forms.Form):
    def __init__(self, data: Any, limits: list[Limit]) -> None:
        super().__init__(data)
        for limit in limits:
            self.fields[limit.get_days_display().lower()] = WholeNumberField(
                required=False,
                max_value=MAX_AMOUNT,
                initial=limit.looser_chips if limit.is_loosening else limit.in_force(),
            )


class BreakForm(forms.Form):
    days = forms.TypedChoiceField(coerce=int, choices=BREAKS | EXCLUSIONS)
