from django import forms

from casino.room.forms import SearchForm

from .models import Table


class LobbyFilter(SearchForm):
    game = forms.ChoiceField(choices=Table.Game, required=False)
    free = forms.BooleanField(required=False)
