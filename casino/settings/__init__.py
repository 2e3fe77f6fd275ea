"""What is the same in every room. `deployment` holds what the environment decides."""

from pathlib import Path

from .address import *  # noqa: F403
from .api import *  # noqa: F403
from .backups import *  # noqa: F403
from .celery import *  # noqa: F403
from .deployment import *  # noqa: F403
from .mail import *  # noqa: F403

BASE_DIR = Path(__file__).resolve().parents[2]

DEBUG = False
ROOT_URLCONF = "casino.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False
DATA_UPLOAD_MAX_MEMORY_SIZE = 256 * 1024  # files aside. Decoding a form can take 80 times its size.

INSTALLED_APPS = [
    "casino",
    "casino.core",
    "casino.clock",
    "casino.room",
    "casino.players",
    "casino.auditlog",
    "casino.notifications",
    "casino.notifications.chat_apps",
    "casino.notifications.push",
    "casino.membership",
    "casino.ledger",
    "casino.cashier",
    "casino.cashier.batches",
    "casino.cashier.chip_requests",
    "casino.cashier.settling",
    "casino.accounting",
    "casino.accounting.rollup",
    "casino.accounting.api",
    "casino.accounting.webhooks",
    "casino.backoffice.floor",
    "casino.backoffice.navigation",
    "casino.backoffice.overview",
    "casino.lobby",
    "casino.invitations",
    "casino.offboarding",
    "casino.ops",
    "casino.ops.audit",
    "casino.ops.auto_backup",
    "casino.ops.demo",
    "tables",
    "tables.attendance",
    "tables.tournaments",
    "tables.waitlist",
    "tables.schedule",
    "tables.seasons",
    "gameplay",
    "gameplay.runtime",
    "gameplay.chat",
    "gameplay.practice",
    "gameplay.table_page",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_htmx",
    "drf_spectacular_sidecar",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "casino.ops.health.probes",
    "casino.core.http.api_problems.middleware",
    "casino.core.http.server.proxy.presume_https",
    "django.middleware.security.SecurityMiddleware",
    "casino.core.http.server.middleware.ContentSecurityPolicyMiddleware",
    "casino.core.http.server.middleware.NeverCacheMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "casino.membership.sign_in.csrf.RenewTokenMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "casino.players.access.LoginRequiredMiddleware",
    "casino.lobby.private_games.PrivateGamesMiddleware",
    "casino.players.middleware.visits",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "casino.core.http.server.middleware.PlainTextMiddleware",
    "casino.core.http.refusals.NotAllowedMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "casino.room.context.room",
                "casino.players.context.capabilities",
                "casino.live.news.context",
                "casino.backoffice.floor.clock_jump.context",
            ],
            "builtins": ["casino.core.templatetags.formats", "casino.core.templatetags.reuse"],
            "libraries": {"static": "casino.core.templatetags.reuse"},
        },
    }
]
FORM_RENDERER = "casino.core.http.widgets.Renderer"
SILENCED_SYSTEM_CHECKS = [
    "templates.W003",  # the library called "static" is meant to replace Django's
    "security.W005",  # HSTS for subdomains, and preloading, would bind sites that are not the room's
    "security.W021",
]

STATIC_URL = "static/"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "casino.core.http.server.static_files.VersionedStorage"},
}

AUTH_USER_MODEL = "players.Player"
AUTHENTICATION_BACKENDS = ["casino.membership.sign_in.backend.Backend"]
SESSION_ENGINE = "casino.players.session_store"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "lobby"
LOGOUT_REDIRECT_URL = "account_login"
PASSWORD_HASHERS = [
    "casino.membership.sign_in.hashers.Argon2Hasher",
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",  # as 0.1.0 stored them, until each player's next sign-in
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]

ACCOUNT_ADAPTER = "casino.membership.sign_in.allauth_adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "login": "casino.membership.pages.forms.LoginForm",
    "signup": "casino.membership.pages.forms.SignupForm",
    "change_password": "casino.membership.pages.forms.ChangePasswordForm",
    "reauthenticate": "casino.membership.pages.forms.ReauthenticateForm",
    "reset_password_from_key": "casino.membership.pages.forms.ResetPasswordForm",
}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]
ACCOUNT_USERNAME_VALIDATORS = "casino.players.models.USERNAME_VALIDATORS"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "casino.membership.signed_links.ResetTokens"
# "ip" is the address that the server reports: allauth believes no forwarding header. A club's Wi-Fi is one
# address, so those limits are wide, and the limit on each username ("key") does the guarding.
# allauth counts an attempt as failed while it is being checked, which `asgi` allows to only a few at a time.
ACCOUNT_RATE_LIMITS = {
    "login": "1200/m/ip",
    "login_failed": "60/m/ip,150/5m/ip,10/5m/key",
    "signup": "300/m/ip",
    "reset_password_from_key": "600/m/ip",
}
ACCOUNT_REAUTHENTICATION_METHODS = ["password"]
MFA_ADAPTER = "casino.membership.sign_in.two_factor.Adapter"
MFA_FORMS = {
    "authenticate": "casino.membership.pages.forms.CodeForm",
    "activate_totp": "casino.membership.pages.forms.ActivateForm",
    "authenticate_webauthn": "casino.membership.pages.forms.UsePasskeyForm",
    "add_webauthn": "casino.membership.pages.forms.AddPasskeyForm",
}
MFA_SUPPORTED_TYPES = ["webauthn", "totp", "recovery_codes"]
MFA_ALLOW_UNVERIFIED_EMAIL = True  # nobody signs in or resets a password by their address
MFA_RECOVERY_CODES_SHOW_ONCE = True
MFA_TOTP_TOLERANCE = 1  # a code is still good for half a minute after it changes

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "connect-src": ["'self'"],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"redacting": {"()": "casino.core.console.log_format.RedactingFormatter"}},
    "handlers": {"console": {"class": "casino.core.console.log_repeats.CountingHandler", "formatter": "redacting"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}},
}
