"""Finding credentials in plain text, in linear time and with no grammar."""
