"""What a name refers to, and whether a member exists. No grammar's node names are here."""
