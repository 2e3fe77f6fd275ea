from django.urls import path

from casino.room.page_urls import INVITATIONS_PAGE

from . import staff_views, views

urlpatterns = [
    path("join/<slug:token>/", views.JoinView.as_view(), name="join"),
    path(INVITATIONS_PAGE, staff_views.invitations, name="invitations"),
    path("invitations/approve/", staff_views.approve, name="approve_players"),
    path("invitations/<int:invitation_id>/", staff_views.invitation, name="invitation"),
    path("invitations/<int:invitation_id>/revoke/", staff_views.revoke, name="revoke_invitation"),
]
