from django.urls import path

from . import views

urlpatterns = [
    path("floor/", views.floor, name="floor"),
    path("floor/tables/new/", views.table_settings, name="open_table"),
    path("floor/tables/<int:table_id>/", views.table_settings, name="edit_table"),
    path("floor/tables/<int:table_id>/<slug:action>/", views.table_action, name="table_action"),
]
