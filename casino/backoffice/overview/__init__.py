"""The owner's page: how the week went."""
