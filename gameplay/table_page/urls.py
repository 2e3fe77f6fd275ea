from django.urls import include, path

from casino.room.page_urls import TABLE_PAGE

from . import views

urlpatterns = [
    path(TABLE_PAGE, views.table, name="table"),
    path("tables/mine/", views.own_play, name="own_play"),
    path("", include("gameplay.history.urls")),
]
