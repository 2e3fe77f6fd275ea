"""The only code of the project that a migration may import.

Released migrations depend on what these modules do, so never change that: add a `_v2` beside the `_v1`.
"""
