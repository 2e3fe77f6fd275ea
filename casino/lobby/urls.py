from django.urls import path

from . import account_views, views

urlpatterns = [
    path("", views.lobby, name="lobby"),
    path("accounts/limits/", account_views.limits, name="limits"),
    path("accounts/limits/away/", account_views.step_away, name="step_away"),
    path("accounts/close/", account_views.close_account, name="close_account"),
]
