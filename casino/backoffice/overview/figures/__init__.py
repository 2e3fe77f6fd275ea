"""The owner's figures. None of them reads the hands or the entries one by one."""
