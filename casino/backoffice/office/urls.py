from django.urls import path

from . import admin, player_views, views

urlpatterns = [
    path("settings/", views.room_settings, name="room_settings"),
    path("staff/", views.staff, name="staff"),
    path("log/", views.log, name="log"),
    path("players/", player_views.players, name="players"),
    path("players/<int:player_id>/", player_views.player, name="player"),
    path("players/<int:player_id>/do/<slug:action>/", player_views.act, name="player_action"),
    path("admin/", admin.site.urls),
]
