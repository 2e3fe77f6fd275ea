from django.urls import path

from . import views

urlpatterns = [
    path("settings/group-chats/", views.group_chats, name="group_chats"),
    path("settings/group-chats/<int:chat_id>/", views.group_chat, name="group_chat"),
    path("settings/group-chats/<int:chat_id>/test/", views.send_test, name="group_chat_test"),
    path("settings/group-chats/<int:chat_id>/remove/", views.remove, name="remove_group_chat"),
]
