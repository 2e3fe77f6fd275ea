"""The buttons of a page that post something, and what a browser would send for each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from django.urls import ResolverMatch, resolve

CSRF = "csrfmiddlewaretoken"


@dataclass
class Button:
    page: str
    address: str
    inputs: dict[str, list[str]]
    choice: str = ""  # the value of a button that is named "action"
    fields: dict[str, list[str]] = field(default_factory=dict)  # the inputs that show, as the page opened

    @property
    def route(self) -> ResolverMatch:
        return resolve(urlsplit(self.address).path)

    @property
    def name(self) -> str:
        """Its route, and its action if it has one: "table_action pause"."""
        return f"{self.route.view_name} {self.route.kwargs.get('action', self.choice)}".strip()

    @property
    def subject(self) -> object:
        """What it acts on. Buttons with one subject can outdate each other's pages."""
        ids = sorted((name, value) for name, value in self.route.kwargs.items() if name.endswith("_id"))
        return tuple(ids) or self.page


@dataclass
class Form:
    attributes: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, list[str]] = field(default_factory=dict)
    hidden: set[str] = field(default_factory=set)


class Page(HTMLParser):
    def __init__(self, address: str, html: str) -> None:
        super().__init__()
        self.address = address
        self.forms: dict[object, Form] = {None: Form()}
        self.pressable: list[tuple[object, dict[str, str]]] = []
        self.inside: object = None
        self.options: list[str] = []
        self.text: list[str] | None = None
        self.token: dict[str, list[str]] = {}  # the page's script adds it to a form that was pushed without one
        self.feed(html)

    def buttons(self) -> Iterator[Button]:
        for owner, button in self.pressable:
            form = self.forms[owner]
            assert form.attributes or "form" not in button, f"{self.address} has a button for no form: {button}"
            if order := button.get("data-order"):  # the floor's, which its dialog sends
                token = next(each.inputs[CSRF] for each in self.forms.values() if CSRF in each.inputs)
                yield Button(
                    self.address, order, {CSRF: token, "subject": [button.get("data-subject", "")], "why": [""]}
                )
            elif button.get("type", "submit") == "submit" and _posts(form, button):
                address = urljoin(self.address, button.get("formaction") or form.attributes.get("action", ""))
                own = {button["name"]: [button.get("value", "")]} if "name" in button else {}
                inputs = self.token | form.inputs | own
                fields = {name: values for name, values in form.inputs.items() if name not in form.hidden}
                yield Button(self.address, address, inputs, inputs.get("action", [""])[0], fields)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        if "data-csrf" in attributes:
            self.token = {CSRF: [attributes["data-csrf"]]}
        if tag == "form":
            self.inside = attributes.get("id", len(self.forms))
            self.forms.setdefault(self.inside, Form()).attributes = attributes
        owner, name, kind = attributes.get("form", self.inside), attributes.get("name", ""), attributes.get("type")
        inputs = self.forms.setdefault(owner, Form()).inputs
        if kind == "hidden":
            self.forms[owner].hidden.add(name)
        if "disabled" in attributes:
            self.options = []
        elif tag == "button" or (tag == "input" and kind == "submit"):
            self.pressable.append((owner, attributes))
        elif tag == "select":
            self.options = inputs[name] = []
        elif tag == "option" and ("selected" in attributes or not self.options):
            self.options[:] = [attributes.get("value", "")]
        elif tag == "textarea":
            self.text = inputs[name] = [""]
        elif tag == "input" and name and kind in ("checkbox", "radio"):
            inputs.setdefault(name, []).extend([attributes.get("value", "on")] * ("checked" in attributes))
        elif tag == "input" and name:
            inputs.setdefault(name, []).append(attributes.get("value", ""))

    def handle_data(self, data: str) -> None:
        if self.text:
            self.text[0] += data.removeprefix("\n")

    def handle_endtag(self, tag: str) -> None:
        self.text = None
        if tag == "form":
            self.inside = None


def _posts(form: Form, button: dict[str, str]) -> bool:
    is_the_floors_dialog = "subject" in form.inputs
    method = button.get("formmethod", form.attributes.get("method", ""))
    return method.lower() == "post" and not is_the_floors_dialog
