from django.urls import include, path

urlpatterns = [
    path("", include("casino.notifications.chat_apps.urls")),
    path("", include("casino.notifications.push.urls")),
    path("", include("casino.membership.urls")),
    path("", include("casino.invitations.urls")),
    path("", include("casino.cashier.urls")),
    path("", include("casino.backoffice.configuration.urls")),
    path("", include("casino.backoffice.backups.urls")),
    path("", include("casino.backoffice.players.urls")),
    path("", include("casino.backoffice.search.urls")),
    path("", include("casino.backoffice.staff_log.urls")),
    path("", include("casino.accounting.urls")),
    path("", include("casino.backoffice.floor.urls")),
    path("", include("casino.backoffice.overview.urls")),
    path("", include("casino.accounting.api.urls")),
    path("", include("casino.accounting.webhooks.urls")),
    path("", include("casino.lobby.urls")),
    path("", include("tables.attendance.urls")),
    path("", include("tables.waitlist.urls")),
    path("", include("tables.schedule.urls")),
    path("", include("tables.seasons.urls")),
    path("", include("tables.guest_lists.urls")),
    path("", include("tables.tournaments.urls")),
    path("", include("gameplay.table_page.urls")),
    path("", include("gameplay.practice.urls")),
]
handler500 = "casino.core.http.refusals.server_error"
