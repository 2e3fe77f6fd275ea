from django.urls import path

from . import views

urlpatterns = [
    path("practice/<slug:game>/", views.start, name="start_practice"),
    path("rules/<slug:game>/", views.rules, name="rules"),
    path("tables/<int:table_id>/rules/", views.table_rules, name="table_rules"),
]
