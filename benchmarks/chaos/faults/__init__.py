"""What can go wrong. Each fault lasts for a `with` block, and touches only what this run started or made."""
