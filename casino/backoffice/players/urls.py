from django.urls import path

from casino.room.page_urls import PLAYER_PAGE

from . import staff_views, views

urlpatterns = [
    path("staff/", staff_views.staff, name="staff"),
    path("players/", views.players, name="players"),
    path(PLAYER_PAGE, views.player, name="player"),
    path("players/<int:player_id>/results/", views.results, name="player_results"),
    path("players/<int:player_id>/statement/", views.statement, name="player_statement"),
    path("players/<int:player_id>/do/<slug:action>/", views.act, name="player_action"),
]
