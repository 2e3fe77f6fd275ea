from django.urls import path

from . import views

urlpatterns = [
    path("waitlist/<int:table_id>/leave/", views.leave, name="leave_waitlist"),
]
