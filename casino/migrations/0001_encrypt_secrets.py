import base64
import os

from cryptography.hazmat.primitives.ciphers.aead import AESGCMSIV
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from django.conf import settings
from django.db import migrations


def encrypt_secrets(apps, schema_editor):
    derived = HKDF(SHA256(), length=38, salt=None, info=b"steelwheel encryption").derive(settings.SECRET_KEY.encode())
    label, cipher = b"sw1" + derived[32:], AESGCMSIV(derived[:32])

    def encrypt(data: bytes, purpose: bytes) -> bytes:
        nonce = os.urandom(12)
        return label + nonce + cipher.encrypt(nonce, data, purpose)

    def encrypt_text(text: str, purpose: bytes) -> str:
        return base64.b64encode(encrypt(text.encode(), purpose)).decode()

    tables = apps.get_model("tables", "Table").objects
    for pk in list(tables.values_list("pk", flat=True)):
        row = tables.filter(pk=pk)
        if state := row.values_list("state", flat=True).get():
            row.update(state=encrypt(bytes(state), b"table state"))

    for authenticator in apps.get_model("mfa", "Authenticator").objects.all():
        for member in authenticator.data.keys() & {"secret", "seed"}:
            authenticator.data[member] = encrypt_text(authenticator.data[member], b"two-factor secret")
        authenticator.save(update_fields=["data"])

    webhooks = apps.get_model("webhooks", "Webhook").objects
    for pk, secret in list(webhooks.values_list("pk", "encrypted_secret")):
        webhooks.filter(pk=pk).update(encrypted_secret=encrypt_text(secret, b"webhook secret"))

    apps.get_model("sessions", "Session").objects.all().delete()  # every earlier backup holds their keys


class Migration(migrations.Migration):
    dependencies = [
        ("mfa", "0003_authenticator_type_uniq"),
        ("sessions", "0001_initial"),
        ("tables", "0003_pausing_and_draining"),
        ("webhooks", "0002_encrypted_secret"),
    ]

    operations = [migrations.RunPython(encrypt_secrets)]
