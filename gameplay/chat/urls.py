from django.urls import path

from . import views

urlpatterns = [path("announcements/", views.announcements, name="announcements")]
