"""Claims against facts. A check never prints, exits or writes; `audit` says what one looks like."""
