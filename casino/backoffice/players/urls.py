from django.urls import path

from . import staff_views, views

urlpatterns = [
    path("staff/", staff_views.staff, name="staff"),
    path("players/", views.players, name="players"),
    path("players/<int:player_id>/", views.player, name="player"),
    path("players/<int:player_id>/do/<slug:action>/", views.act, name="player_action"),
]
