from allauth.account import views as allauth
from allauth.mfa.base import views as mfa
from django.urls import path, re_path

from . import staff_views, views

# Of allauth's pages, only those that need no mail.
urlpatterns = [
    path("setup/", views.SetupView.as_view(), name="setup"),
    path("join/<slug:token>/", views.SignupView.as_view(), name="join"),
    path("accounts/", views.account, name="account"),
    path("accounts/signup/", views.SignupView.as_view(), name="account_signup"),
    path("accounts/login/", views.sign_in, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/password/change/", allauth.password_change, name="account_change_password"),
    re_path(
        r"^accounts/password/reset/(?P<uidb36>[0-9a-z]+)-(?P<key>[-0-9a-z]+)/$",
        allauth.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path("accounts/two-factor/", mfa.index, name="mfa_index"),
    path("accounts/two-factor/code/", mfa.authenticate, name="mfa_authenticate"),
    path("notices/", views.notices, name="notices"),
    path("invitations/", staff_views.invitations, name="invitations"),
    path("invitations/<int:invitation_id>/revoke/", staff_views.revoke_invitation, name="revoke_invitation"),
    path("players/<int:player_id>/reset-link/", staff_views.reset_link, name="reset_link"),
]
