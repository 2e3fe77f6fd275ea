"""The REST API and the webhooks."""

from .address import networks

REST_FRAMEWORK = {
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "casino.core.http.api_problems.handle",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Steelwheel accounting API",
    "VERSION": "1",
    "DESCRIPTION": (
        "The room's books, for an outside system. Amounts are whole chips, with their money value beside them.\n\n"
        "To try a request, press **Authorize** and paste a key. Requests act on the real books."
    ),
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SORT_OPERATIONS": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "PATH_CONVERTER_OVERRIDES": {"id": {"type": "integer", "minimum": 1}, "day": {"type": "string", "format": "date"}},
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enum_id_removal",
        "casino.accounting.api.schema.add_problems",
        "casino.accounting.api.schema.forbid_unknown_fields",
    ],
}

WEBHOOK_NETWORKS = networks("STEELWHEEL_WEBHOOK_NETWORKS")
PUSH_NETWORKS = networks("STEELWHEEL_PUSH_NETWORKS")  # a list of its own, since any player can give an address
