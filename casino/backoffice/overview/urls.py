from django.urls import path

from . import views

urlpatterns = [
    path("overview/", views.overview, name="overview"),
    path("overview/players/", views.player_list, name="overview_players"),
    path("overview/games/", views.game_list, name="overview_games"),
    path("overview/summary/", views.weekly_summary, name="weekly_summary"),
]
