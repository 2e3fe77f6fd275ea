from django.urls import include, path

from . import views

urlpatterns = [
    path("tables/<int:table_id>/", views.table, name="table"),
    path("", include("gameplay.history.urls")),
]
