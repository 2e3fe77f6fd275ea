import django_stubs_ext
from django.apps import AppConfig

django_stubs_ext.monkeypatch()  # lets annotations such as ModelForm[Table] run


class CasinoConfig(AppConfig):
    name = "casino"
