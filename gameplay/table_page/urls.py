from django.urls import include, path

from . import views

urlpatterns = [
    path("tables/<int:table_id>/", views.table, name="table"),
    path("tables/mine/", views.own_play, name="own_play"),
    path("", include("gameplay.history.urls")),
]
