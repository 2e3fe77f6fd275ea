from django import forms

from casino.core.http.forms import DayField, SearchForm


class LogFilter(SearchForm):
    player = forms.IntegerField(required=False, min_value=1, max_value=10**15, widget=forms.HiddenInput)
    since = DayField(required=False)
    until = DayField(required=False)
