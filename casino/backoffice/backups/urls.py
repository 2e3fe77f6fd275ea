from django.urls import path

from casino.room.page_urls import BACKUPS_PAGE

from . import views

urlpatterns = [
    path(BACKUPS_PAGE, views.backups, name="backups"),
    path(f"{BACKUPS_PAGE}now/", views.back_up_now, name="back_up_now"),
    path(f"{BACKUPS_PAGE}files/<str:backup_name>/", views.download_backup, name="download_backup"),
]
