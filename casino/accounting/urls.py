from django.urls import path

from . import export_views, views

urlpatterns = [
    path("accounting/", views.books, name="books"),
    path("accounting/reports/<slug:report>/", views.report, name="report"),
    path("accounting/entries/", views.journal, name="entries"),
    path("accounting/entries/<int:folio>/", views.entry, name="entry"),
    path("accounting/exports/", export_views.exports, name="exports"),
    path("accounting/exports/<slug:export>/", export_views.export, name="export"),
    path("accounting/chart/", export_views.export_accounts, name="export_accounts"),
]
