"""Records the players that were imported before ImportedPlayer, and whose accounts are still open."""

import hmac
import re
import secrets
import unicodedata

from django.db import migrations


def record_those_imported(apps, editor):
    players, imported = apps.get_model("players", "Player").objects, apps.get_model("cashier", "ImportedPlayer")
    openings = apps.get_model("ledger", "Line").objects.filter(entry__kind="opening", amount__gt=0)
    ids = set(openings.values_list("account__player", flat=True))
    for each in apps.get_model("cashier", "Import").objects.all():  # and those without chips, who joined right after it
        ids.update(players.filter(date_joined__gte=each.at).order_by("pk").values_list("pk", flat=True)[: each.players])
    if not ids:
        return
    keys = apps.get_model("players", "HashKey").objects
    key = keys.get_or_create(pk=1, defaults={"key": secrets.token_hex(32)})[0].key

    def hashed(text: str) -> str:
        return hmac.digest(key.encode(), text.encode(), "sha256").hex()[:32]

    rows = (
        imported(
            player_id=pk,
            username=hashed(f"username:{username.upper()}"),
            person=hashed(f"person:{plain_email(email)} {plain_name(name)}") if email else "",
        )
        for pk, username, email, name in players.exclude(status="closed").values_list("pk", "username", "email", "name")
        if pk in ids
    )
    imported.objects.bulk_create(rows, batch_size=1000)


def plain_email(email: str) -> str:
    mailbox, at, domain = email.strip().casefold().partition("@")
    mailbox = mailbox.partition("+")[0]
    if domain in ("gmail.com", "googlemail.com"):
        mailbox, domain = mailbox.replace(".", ""), "gmail.com"
    return mailbox + at + domain


def plain_name(name: str) -> str:
    letters = re.sub(r"[\u0300-\u036f'\u2019]", "", unicodedata.normalize("NFKD", name).casefold())
    return " ".join(sorted(re.findall(r"[^\s.,-]+", letters)))


class Migration(migrations.Migration):
    dependencies = [("cashier", "0005_imported_players"), ("players", "0007_excluded_details")]

    operations = [migrations.RunPython(record_those_imported, migrations.RunPython.noop)]
