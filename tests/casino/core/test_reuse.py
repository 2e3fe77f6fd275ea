import pytest
from django.template import Context, Engine, Template
from django.urls import NoReverseMatch

DJANGOS = Engine(libraries={"static": "django.templatetags.static"})


@pytest.mark.parametrize(
    "source",
    [
        "{% static 'casino/logo.svg' %} {% static name %} {% static 'a&b.css' as file %}{{ file }}",
        "{% url 'lobby' %} {% url 'hand' table 3 %} {% url 'hand' table_id=table number=3 %}",
        "{% url 'join' name %} {% url 'table' table as to %}{{ to }} {% url 'nowhere' as to %}[{{ to }}]",
    ],
)
def test_the_tags_write_what_djangos_own_do(source):
    ours, theirs = Template("{% load static %}" + source), DJANGOS.from_string("{% load static %}" + source)
    for values in ({"name": "a-token", "table": 1}, {"name": "other", "table": 2}):
        assert ours.render(Context(values)) == theirs.render(Context(values))


def test_an_address_that_does_not_exist_is_still_an_error():
    with pytest.raises(NoReverseMatch):
        Template("{% url 'table' %}").render(Context())
