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
