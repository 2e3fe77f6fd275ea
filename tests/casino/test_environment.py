"""What the libraries make of the settings that come from the environment."""

import importlib
import os
import ssl
import sys

import pytest
from celery import Celery
from django.core.cache.backends.locmem import LocMemCache
from django.core.exceptions import ImproperlyConfigured

FULL = {"DATABASE_URL": "postgresql://db.invalid/room", "REDIS_URL": "redis://redis.invalid", "SECRET_KEY": "k" * 50}
MAIL = {"EMAIL_FROM": "room@example.org", "STEELWHEEL_URL": "https://cards.example.org"}


@pytest.fixture
def settings_from(monkeypatch, tmp_path):
    def load(**variables):
        with monkeypatch.context() as patch:
            for name in {*FULL, *MAIL, "EMAIL_URL"} & set(os.environ):
                patch.delenv(name)
            for name, value in ({"STEELWHEEL_DATA_DIR": str(tmp_path)} | variables).items():
                patch.setenv(name, value)
            patch.delattr("casino.settings")
            for name in [name for name in sys.modules if name.startswith("casino.settings")]:
                patch.delitem(sys.modules, name)
            return vars(importlib.import_module("casino.settings"))

    return load


def test_a_dollar_sign_is_part_of_a_setting(settings_from, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    as_typed = {
        "SECRET_KEY": "$" + "k" * 50,
        "STEELWHEEL_METRICS_TOKEN": "$HOME" * 5,
        "STEELWHEEL_DATA_DIR": "$room",
        "DATABASE_URL": "postgresql://ann:$HOME$@db.invalid/$room",
        "REDIS_URL": "redis://:$HOME@redis.invalid",
        "EMAIL_URL": "smtps://ann:$HOME@mail.invalid",
        "EMAIL_FROM": "$room@example.org",
    }
    found = settings_from(**MAIL | as_typed)
    assert (found["SECRET_KEY"], found["METRICS_TOKEN"]) == (as_typed["SECRET_KEY"], "$HOME" * 5)
    assert found["DATA_DIR"] == tmp_path.resolve() / "$room"
    assert found["DATABASES"]["default"].items() >= {"PASSWORD": "$HOME$", "NAME": "$room"}.items()
    assert found["CELERY_BROKER_URL"] == as_typed["REDIS_URL"]
    assert (found["EMAIL_HOST_PASSWORD"], found["DEFAULT_FROM_EMAIL"]) == ("$HOME", "$room@example.org")


@pytest.mark.parametrize(
    "name",
    ["DATABASE_URL", "REDIS_URL", "EMAIL_URL", "STEELWHEEL_URL", "STEELWHEEL_PROXIES", "STEELWHEEL_WEBHOOK_NETWORKS"],
)
def test_a_variable_that_the_shell_did_not_expand_is_refused(settings_from, name):
    with pytest.raises(ImproperlyConfigured, match=f"{name} must"):
        settings_from(**FULL | {name: "$UNSET"})


def test_a_room_is_named_without_its_password(settings_from):
    found = settings_from(**FULL | {"DATABASE_URL": "postgresql://ann:hush@db.invalid:5433/room"})
    assert found["WHICH_ROOM"] == "the PostgreSQL database room on db.invalid:5433"


def test_celery_checks_the_certificate_of_a_redis_over_tls(settings_from):
    app = Celery(set_as_current=False, fixups=[])
    app.config_from_object(settings_from(**FULL | {"REDIS_URL": "rediss://redis.invalid"}), namespace="CELERY")
    assert app.connection_for_write().ssl == {"ssl_cert_reqs": ssl.CERT_REQUIRED}


def test_options_in_the_database_address_keep_the_guard_against_stalls(settings_from):
    address = f"{FULL['DATABASE_URL']}?options=-c%20search_path%3Droom"
    options = settings_from(**FULL | {"DATABASE_URL": address})["DATABASES"]["default"]["OPTIONS"]["options"]
    assert "-c idle_in_transaction_session_timeout=5s" in options and options.endswith(" -c search_path=room")


def test_an_embedded_room_remembers_a_lockout_through_a_flood_of_other_names(settings_from):
    cache = LocMemCache("flooded", settings_from()["CACHES"]["default"])
    cache.set("lockout", True)
    cache.set_many(dict.fromkeys(map(str, range(5000))))
    assert cache.get("lockout")


def test_a_secret_key_saved_by_an_editor_is_the_same_key(settings_from, tmp_path):
    (tmp_path / "secret-key").write_text("the key\n")
    assert settings_from()["SECRET_KEY"] == "the key"


@pytest.mark.parametrize(
    ("address", "port", "starttls", "tls"),
    [
        ("smtp+tls://ann:pw@mail.invalid", 587, True, False),
        ("smtps://ann:pw@mail.invalid", 465, False, True),
        ("smtp+ssl://ann:pw@mail.invalid:2465", 2465, False, True),
        ("smtp://ann:pw@localhost", 25, False, False),
    ],
)
def test_each_kind_of_mail_server(settings_from, address, port, starttls, tls):
    found = settings_from(**MAIL, EMAIL_URL=address)
    assert (found["EMAIL_PORT"], found["EMAIL_USE_TLS"], found["EMAIL_USE_SSL"]) == (port, starttls, tls)


@pytest.mark.parametrize(
    ("variables", "complaint"),
    [
        ({"EMAIL_URL": "smtp://ann:hush@mail.invalid"}, "unencrypted"),
        ({"EMAIL_URL": "smtp+tls://ann:hush/hush@mail.invalid"}, "Percent-encode"),
        ({"EMAIL_URL": "consolemail://"}, "must look like smtp"),
        ({"EMAIL_URL": "smtp://localhost", "STEELWHEEL_URL": ""}, "STEELWHEEL_URL"),
    ],
)
def test_mail_that_would_leak_or_not_work_is_refused(settings_from, variables, complaint):
    with pytest.raises(ImproperlyConfigured, match=complaint) as refusal:
        settings_from(**MAIL | variables)
    assert "hush" not in str(refusal.value)
