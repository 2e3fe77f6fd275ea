from django.urls import include, path

from casino.room.manifest import manifest

urlpatterns = [
    path("manifest.webmanifest", manifest, name="manifest"),
    path("", include("casino.players.urls")),
    path("", include("casino.cashier.urls")),
    path("", include("casino.office.urls")),
    path("", include("casino.accounting.urls")),
    path("", include("casino.floor.urls")),
    path("", include("casino.accounting.api.urls")),
    path("", include("casino.accounting.webhooks.urls")),
    path("", include("tables.urls")),
    path("", include("tables.waitlist.urls")),
    path("", include("tables.schedule.urls")),
    path("", include("tables.tournaments.urls")),
    path("", include("gameplay.urls")),
    path("", include("gameplay.chat.urls")),
    path("", include("gameplay.practice.urls")),
]
