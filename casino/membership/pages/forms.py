from collections.abc import Container
from typing import Any, Self

from allauth.account import forms as allauth
from allauth.mfa.base import forms as mfa
from allauth.mfa.totp import forms as totp
from allauth.mfa.webauthn import forms as webauthn
from django import forms
from django.core.exceptions import ValidationError

from casino.core.db.frozen.fields_v1 import time_zones
from casino.core.http.edit_forms import EditForm
from casino.core.http.forms import LocaleField

AS_TYPED = {"autocapitalize": "none", "autocorrect": "off", "spellcheck": "false"}
HELP = {
    "username": "The name on your seat, in up to 16 characters.",
    "password1": "At least 10 characters, and not a common one.",
}


class StyledForm(forms.Form):
    """Words allauth's fields like the room's own."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.label = str(field.label).capitalize()
            field.widget.attrs.pop("placeholder", None)
            field.help_text = HELP.get(name, field.help_text)
            if name in ("login", "username"):
                field.widget.attrs |= AS_TYPED
            if field.widget.attrs.get("autocomplete") == "one-time-code":
                field.widget.attrs["inputmode"] = "numeric"


class LoginForm(StyledForm, allauth.LoginForm):  # type: ignore[misc]
    pass


class SignupForm(StyledForm, allauth.SignupForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].widget.attrs |= AS_TYPED
        self.fields["password1"].can_be_shown = True  # type: ignore[attr-defined]  # since it is typed only once


class ReauthenticateForm(StyledForm, allauth.ReauthenticateForm):  # type: ignore[misc]
    pass


class CodeForm(StyledForm, mfa.AuthenticateForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["code"].widget.attrs["autofocus"] = True


class ActivateForm(StyledForm, totp.ActivateTOTPForm):  # type: ignore[misc]
    pass


class PasskeyForm(forms.Form):
    """allauth words a refused passkey as a wrong code."""

    def add_error(self, field: str | None, error: Any) -> None:
        if getattr(error, "code", None) != "too_many_login_attempts":
            error = ValidationError("That passkey was not accepted, or this page was out of date. Try again.")
        super().add_error(field, error)


class UsePasskeyForm(PasskeyForm, webauthn.AuthenticateWebAuthnForm):  # type: ignore[misc]
    pass


class AddPasskeyForm(PasskeyForm, webauthn.AddWebAuthnForm):  # type: ignore[misc]
    name = forms.CharField(required=False, max_length=40)


class DetailsForm(EditForm, forms.Form):
    name = forms.CharField(label="Full name", required=False, max_length=100)
    email = forms.EmailField(label="Email address", required=False, max_length=254)

    def only(self, names: Container[str]) -> Self:
        self.fields = {name: field for name, field in self.fields.items() if name in names}
        return self


class OwnDetailsForm(DetailsForm):
    time_zone = forms.ChoiceField(required=False, choices=lambda: [("", "Ask my browser"), *time_zones().items()])
    locale = LocaleField(blank="Ask my browser", help_text="How dates, times and amounts are written for you.")


class ApplicationForm(SignupForm):
    """Staff need to know whom they are approving."""

    name = forms.CharField(label="Full name", max_length=100, help_text="Only the staff see this.")
    field_order = ["name", "username", "password1"]


class ChangePasswordForm(StyledForm, allauth.ChangePasswordForm):  # type: ignore[misc]
    pass


class ResetPasswordForm(StyledForm, allauth.ResetPasswordKeyForm):  # type: ignore[misc]
    pass
