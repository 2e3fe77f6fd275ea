from django.urls import path

from casino.lobby import account_views

from . import admin, player_views, views

urlpatterns = [
    path("settings/", views.room_settings, name="room_settings"),
    path("staff/", views.staff, name="staff"),
    path("log/", views.log, name="log"),
    path("players/", player_views.players, name="players"),
    path("players/<int:player_id>/", player_views.player, name="player"),
    path("players/<int:player_id>/do/<slug:action>/", player_views.act, name="player_action"),
    path("accounts/limits/", account_views.limits, name="limits"),
    path("accounts/limits/away/", account_views.step_away, name="step_away"),
    path("accounts/close/", account_views.close_account, name="close_account"),
    path("admin/", admin.site.urls),
]
