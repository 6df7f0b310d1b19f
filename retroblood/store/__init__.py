"""What is stained: tile bytes, marks, caps, ages and the save format."""
