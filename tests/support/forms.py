"""A page's form, held as a browser's tab holds it."""

from html.parser import HTMLParser


class Tab(HTMLParser):
    """Opens `url`, and holds the inputs of its form that has a field named `field`."""

    def __init__(self, client, url, field):
        super().__init__()
        self.client, self.url, self.field = client, url, field
        self.options = []  # of the latest select
        self._show(client.get(url))

    def save(self, **typed):
        """A form that comes back replaces the page. After a redirect the tab stays as it was, to be sent again."""
        self.inputs |= {name: value if isinstance(value, list) else [str(value)] for name, value in typed.items()}
        response = self.client.post(self.action or self.url, self.inputs)
        if response.status_code == 200:
            self._show(response)
        return response

    def _show(self, response):
        self.forms = [("", {})]
        self.feed(response.text)
        self.action, self.inputs = next(form for form in self.forms if self.field in form[1])

    def handle_starttag(self, tag, attributes):
        attributes, inputs = dict(attributes), self.forms[-1][1]
        name, value = attributes.get("name"), attributes.get("value")
        if tag == "form":
            self.forms.append((attributes.get("action"), {}))
        elif tag == "select":
            self.options = inputs[name] = []
        elif tag == "option" and ("selected" in attributes or not self.options):
            self.options[:] = [value]
        elif tag == "input" and name and "disabled" not in attributes:
            if attributes.get("type") not in ("checkbox", "radio"):
                inputs.setdefault(name, []).append(value or "")
            elif "checked" in attributes:
                inputs.setdefault(name, []).append(value or "on")
