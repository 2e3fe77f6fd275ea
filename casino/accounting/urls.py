from django.urls import path

from .views import exports, month_end, reports

urlpatterns = [
    path("accounting/", reports.books, name="books"),
    path("accounting/reports/<slug:report>/", reports.report, name="report"),
    path("accounting/entries/", reports.journal, name="entries"),
    path("accounting/entries/<int:entry_number>/", reports.entry, name="entry"),
    path("accounting/exports/", exports.exports, name="exports"),
    path("accounting/exports/<slug:export>/", exports.export, name="export"),
    path("accounting/month-end/", month_end.month_end, name="month_end"),
    path("accounting/month-end/pack/", month_end.download_pack, name="month_end_pack"),
    path("accounting/chart/", exports.export_accounts, name="export_accounts"),
]
