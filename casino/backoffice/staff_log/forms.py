from django import forms

from casino.core.http.forms import SearchForm


class LogFilter(SearchForm):
    player = forms.IntegerField(required=False, min_value=1, max_value=10**15, widget=forms.HiddenInput)
    since = forms.DateField(required=False, input_formats=["%Y-%m-%d"], widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(required=False, input_formats=["%Y-%m-%d"], widget=forms.DateInput({"type": "date"}))
