"""Parsing JSON as `tsconfig.json` has it: with comments and trailing commas."""


def load_jsonc(text: str) -> object:
    """Raises ValueError or RecursionError. Text that holds no value is an empty object."""
    import rapidjson

    try:
        return rapidjson.loads(
            text, parse_mode=rapidjson.PM_COMMENTS | rapidjson.PM_TRAILING_COMMAS
        )
    except rapidjson.JSONDecodeError as error:
        if "The document is empty" in str(error) and "\0" not in text:
            return {}
        raise
