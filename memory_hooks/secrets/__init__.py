"""Finding credentials in text, and keeping them out of everything that is printed."""
