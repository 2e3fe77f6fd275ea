"""What the room recognizes by a keyed hash, and does not keep."""
