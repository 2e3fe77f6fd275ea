from functools import lru_cache

import qrcode
from django import template
from django.utils.safestring import SafeString
from qrcode.image.svg import SvgPathImage

register = template.Library()


@register.filter
def qr_code(text: str) -> SafeString:
    """Inline SVG, which holds only the drawing and none of the text."""
    image = qrcode.make(text, image_factory=SvgPathImage)
    return SafeString(image.to_string(encoding="unicode"))


@register.filter
@lru_cache(maxsize=32)
def cached_qr_code(link: str) -> SafeString:
    """Drawing one takes as long as the rest of its page. A two-factor secret must not be kept like this."""
    return qr_code(link)
