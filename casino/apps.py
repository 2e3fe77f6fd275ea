import django_stubs_ext
from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.utils.module_loading import autodiscover_modules

from casino.core.db.postgresql.timestamps import read_timestamps_quickly
from casino.core.db.sqlite.file_modes import keep_private

django_stubs_ext.monkeypatch()  # lets annotations such as ModelForm[Table] run


class CasinoConfig(AppConfig):
    name = "casino"

    def ready(self) -> None:
        from . import celery  # noqa: F401  # so that any process's tasks go to the room's own broker

        connection_created.connect(keep_private)
        connection_created.connect(read_timestamps_quickly)
        autodiscover_modules("news")
