from django.urls import path

from . import staff_views, views

urlpatterns = [
    path("tournaments/all-time/", views.all_time, name="all_time"),
    path("tournaments/seasons/", views.seasons, name="seasons"),
    path("tournaments/seasons/new/", staff_views.settings, name="new_season"),
    path("tournaments/seasons/example/", staff_views.example, name="season_example"),
    path("tournaments/seasons/<int:season_id>/", views.season, name="season"),
    path("tournaments/seasons/<int:season_id>/standings.csv", views.download, name="download_season"),
    path("tournaments/seasons/<int:season_id>/edit/", staff_views.settings, name="edit_season"),
    path("tournaments/seasons/<int:season_id>/final/", staff_views.final, name="season_final"),
    path("tournaments/seasons/<int:season_id>/<slug:action>/", staff_views.act, name="season_action"),
    path("standings/<slug:share_token>/", views.shared, name="shared_season"),
]
