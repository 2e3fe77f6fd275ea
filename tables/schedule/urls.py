from django.urls import path

from .models import Series
from .pages import staff_views, views

urlpatterns = [
    path("schedule/", views.schedule, name="schedule"),
    path("schedule/<int:game_id>/", views.game, name="game"),
    path("schedule/<int:game_id>/answer/<slug:action>/", views.answer, name="answer_game"),
    path("schedule/<int:game_id>/nudge/", staff_views.nudge, name="nudge_game"),
    path("calendar/games/<int:game_id>.ics", views.game_calendar, name="game_calendar"),
    path("calendar/tournaments/<int:tournament_id>.ics", views.tournament_calendar, name="tournament_calendar"),
    path("calendar/<slug:feed_key>.ics", views.feed, name="calendar_feed"),
    path("planner/", staff_views.planner, name="planner"),
    path("planner/cash/", staff_views.publish, {"kind": Series.Kind.CASH}, name="publish_cash"),
    path("planner/tournament/", staff_views.publish, {"kind": Series.Kind.TOURNAMENT}, name="publish_tournament"),
    path("planner/<int:series_id>/", staff_views.series_page, name="series"),
    path("planner/<int:series_id>/edit/", staff_views.edit, name="edit_series"),
    path("planner/<int:series_id>/end/", staff_views.end, name="end_series"),
    path("planner/dates/<int:game_id>/move/", staff_views.move, name="move_game"),
    path("planner/dates/<int:game_id>/skip/", staff_views.skip, name="skip_game"),
    path("planner/dates/<int:game_id>/restore/", staff_views.restore, name="restore_game"),
    path("tournaments/new/", staff_views.new_tournament, name="new_tournament"),
    path("tournaments/<int:tournament_id>/edit/", staff_views.edit_tournament, name="edit_tournament"),
    path("tournaments/structures/<int:structure_id>/delete/", staff_views.delete_structure, name="delete_structure"),
]
