"""Kártyabarlang."""
