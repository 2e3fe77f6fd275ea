"""Tags that work out once what is the same on every page. `static` and `url` stand in for Django's own."""

from collections.abc import Hashable
from functools import lru_cache

from django import template
from django.template import defaulttags
from django.template.base import FilterExpression, Node, Parser, TextNode, Token
from django.template.loader import render_to_string
from django.templatetags.static import do_static
from django.urls import NoReverseMatch, reverse
from django.utils.html import escape
from django.utils.safestring import SafeString

register = template.Library()


@register.tag
def static(parser: Parser, token: Token) -> Node:
    """A file's address is the same for as long as the process runs."""
    node = do_static(parser, token)
    if node.varname or not _is_literal(node.path):
        return node
    return TextNode(node.render(template.Context()))


@register.tag
def url(parser: Parser, token: Token) -> Node:
    node = defaulttags.url(parser, token)
    return node if node.kwargs else _Address(node.view_name, node.args, {}, node.asvar)


@register.simple_tag
@lru_cache(maxsize=1024, typed=True)
def cached_include(name: str, /, **values: Hashable) -> SafeString:
    """The template gets only `values`. It must show nothing else that varies, such as a reader's formats."""
    return render_to_string(name, values)


class _Address(defaulttags.URLNode):
    def render(self, context: template.Context) -> str:
        name, args = self.view_name.resolve(context), tuple(each.resolve(context) for each in self.args)
        if not (address := all(type(each) is int for each in args) and address_of(name, *args)):
            return super().render(context)
        if self.asvar:
            context[self.asvar] = address
        return "" if self.asvar else address


@lru_cache(maxsize=4096)
def address_of(name: str, *ids: int) -> str:
    """Escaped for a page. Empty if there is no such route."""
    try:
        return escape(reverse(name, args=ids))
    except NoReverseMatch:
        return ""


def _is_literal(expression: FilterExpression) -> bool:
    return isinstance(expression.var, str) and not expression.filters
