import django_stubs_ext
from django.apps import AppConfig

django_stubs_ext.monkeypatch()  # lets annotations such as ModelForm[Table] run


class CasinoConfig(AppConfig):
    name = "casino"

    def ready(self) -> None:
        from . import celery  # noqa: F401  # so that any process's tasks go to the room's own broker
