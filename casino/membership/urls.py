from allauth.account import views as allauth
from allauth.mfa.base import views as mfa
from allauth.mfa.recovery_codes import views as recovery
from django.urls import path, re_path

from . import email_confirmation
from .pages import staff_views, views
from .sign_in import two_factor

# Of allauth's pages, only those that need no mail.
urlpatterns = [
    path("accounts/", views.account, name="account"),
    path("accounts/signup/", views.SignupView.as_view(), name="account_signup"),
    path("accounts/login/", views.sign_in, name="account_login"),
    path("accounts/logout/", views.sign_out, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/password/change/", allauth.password_change, name="account_change_password"),
    re_path(
        r"^accounts/password/reset/(?P<uidb36>[0-9a-z]+)-(?P<key>[-0-9A-Za-z_.]+)/$",
        allauth.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path("accounts/two-factor/", mfa.index, name="mfa_index"),
    path("accounts/two-factor/code/", views.enter_code, name="mfa_authenticate"),
    path("accounts/two-factor/on/", two_factor.ActivateView.as_view(), name="mfa_activate_totp"),
    path("accounts/two-factor/off/", two_factor.DeactivateView.as_view(), name="mfa_deactivate_totp"),
    path("accounts/passkeys/add/", two_factor.AddPasskeyView.as_view(), name="mfa_add_webauthn"),
    path("accounts/passkeys/<int:passkey_id>/", two_factor.RemovePasskeyView.as_view(), name="remove_passkey"),
    path("accounts/two-factor/recovery/", recovery.view_recovery_codes, name="mfa_view_recovery_codes"),
    path("accounts/two-factor/recovery/new/", two_factor.NewCodesView.as_view(), name="mfa_generate_recovery_codes"),
    path("accounts/confirm/", allauth.reauthenticate, name="account_reauthenticate"),
    path("accounts/waiting/", views.awaiting_approval, name="awaiting_approval"),
    path("accounts/details/", views.details, name="own_details"),
    path("accounts/email/<str:token>/", email_confirmation.confirm, name="confirm_email"),
    path("players/<int:player_id>/reset-link/", staff_views.reset_link, name="reset_link"),
]
