from django.urls import URLPattern, URLResolver, include, path

from .pages import entrant_views, staff_views, views

one = [
    path("", views.lobby, name="tournament"),
    path("clock/", views.clock, name="tournament_clock"),
    path("standing/", entrant_views.participation, name="tournament_participation"),
    path("controls/", staff_views.controls, name="tournament_controls"),
    path("clock/<slug:action>/", staff_views.share_clock, name="share_clock"),
    path("nudge/", staff_views.nudge, name="nudge_tournament"),
    path("answer/<slug:action>/", entrant_views.answer, name="answer_tournament"),
    path("<slug:action>/", entrant_views.act, name="tournament_action"),
]
every: list[URLPattern | URLResolver] = [
    path("", views.tournaments, name="tournaments"),
    path("results/", views.tournaments, {"over": True}, name="tournament_results"),
    path("leaderboard/", views.leaderboard, name="leaderboard"),
    path("estimate/", staff_views.estimate, name="tournament_estimate"),
    path("structures/", staff_views.structures, name="structures"),
    path("structures/new/", staff_views.structure, name="new_structure"),
    path("structures/<int:structure_id>/", staff_views.structure, name="edit_structure"),
    path("structures/<int:structure_id>/copy/", staff_views.structure, {"copy": True}, name="copy_structure"),
    path("<int:tournament_id>/", include(one)),
]
urlpatterns = [
    path("tournaments/", include(every)),
    path("clock/<slug:clock_token>/", views.shared_clock, name="shared_clock"),
]
