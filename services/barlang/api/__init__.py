"""The functions that `barlang` offers. What is here may be added to, but never changed."""
