"""A deck of slides for each lecture, selected from the notebooks."""
