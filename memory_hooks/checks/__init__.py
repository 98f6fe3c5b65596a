"""Claims against facts. A check never prints, exits or writes; `audit.py` says what one looks like."""
