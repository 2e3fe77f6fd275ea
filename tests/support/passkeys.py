"""A device with one passkey, which answers the options on a page as a browser would."""

import json
import re
from hashlib import sha256

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from django.test import Client
from fido2.cose import ES256
from fido2.utils import websafe_decode, websafe_encode
from fido2.webauthn import AttestationObject, AttestedCredentialData, AuthenticatorData, CollectedClientData

from tests.support.factories import PASSWORD

Flag = AuthenticatorData.FLAG
ADD, SECOND_STEP = "/accounts/passkeys/add/", "/accounts/two-factor/code/"


class Device:
    """The same number gives the same key, in any process."""

    def __init__(self, number=1, origin="http://localhost"):
        self.key, self.id, self.origin = ec.derive_private_key(number, ec.SECP256R1()), bytes([number] * 16), origin

    def make(self, options):
        public = AttestedCredentialData.create(bytes(16), self.id, ES256.from_cryptography_key(self.key.public_key()))
        data = AuthenticatorData.create(sha256(b"localhost").digest(), Flag.UP | Flag.UV | Flag.AT, 0, public)
        attestation = AttestationObject.create("none", data, {})
        return self._answer(clientDataJSON=self._client_data("webauthn.create", options), attestationObject=attestation)

    def use(self, options):
        data = AuthenticatorData.create(sha256(b"localhost").digest(), Flag.UP | Flag.UV, 0)
        client_data = self._client_data("webauthn.get", options)
        signature = self.key.sign(data + client_data.hash, ec.ECDSA(hashes.SHA256()))
        return self._answer(clientDataJSON=client_data, authenticatorData=data, signature=signature)

    def _client_data(self, kind, options):
        return CollectedClientData.create(kind, websafe_decode(options["publicKey"]["challenge"]), self.origin)

    def _answer(self, **parts):
        name, response = websafe_encode(self.id), {name: websafe_encode(part) for name, part in parts.items()}
        return {"credential": json.dumps({"id": name, "rawId": name, "type": "public-key", "response": response})}


def options(page):
    return json.loads(re.search('id="passkey-options"[^>]*>(.+?)</script>', page.text)[1])


def sign_in(username, device=None):
    client = Client(headers={"host": "localhost", "user-agent": "Mozilla/5.0 (iPhone; like Mac OS X)"})
    page = client.post("/accounts/login/", {"login": username, "password": PASSWORD}, follow=True)
    if device:
        client.post(SECOND_STEP, device.use(options(page)))
    return client


def add(client, device):
    client.post("/accounts/confirm/", {"password": PASSWORD})
    return client.post(ADD, device.make(options(client.get(ADD))), follow=True)
