from django.urls import path

from . import account_views, first_steps, manifest, notice_views, views
from .results import views as results

urlpatterns = [
    path("", views.lobby, name="lobby"),
    path("notices/", notice_views.notices, name="notices"),
    path("hands/results/", results.results, name="results"),
    path("wallet/statement/", results.own_statement, name="own_statement"),
    path("first-steps/hide/", first_steps.hide, name="hide_first_steps"),
    path("manifest.webmanifest", manifest.manifest, name="manifest"),
    path("accounts/limits/", account_views.limits, name="limits"),
    path("accounts/limits/away/", account_views.start_break, name="start_break"),
    path("accounts/close/", account_views.close_account, name="close_account"),
]
