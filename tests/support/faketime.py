import pytest

from harness.faketime import LIBRARY

needs_faketime = pytest.mark.skipif(not LIBRARY, reason="It needs Debian's faketime.")
