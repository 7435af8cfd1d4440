"""CoNLL-U's `# key = value` lines."""


def comment_key(line: str) -> str:
    return line[1:].partition("=")[0].strip()


def comment_values(lines: list[str]) -> dict[str, str]:
    pairs = (line[1:].partition("=") for line in lines)
    return {key.strip(): value.strip() for key, _, value in pairs}


def with_comment(lines: list[str], key: str, value: str | None, at: int | None = None) -> list[str]:
    """The lines with this value for the key, or without the key. A new line goes in `at`."""
    found = next((index for index, line in enumerate(lines) if comment_key(line) == key), None)
    new = [f"# {key} = {' '.join(value.split())}"] if value else []
    if found is None:
        at = len(lines) if at is None else at
        return [*lines[:at], *new, *lines[at:]]
    if comment_values([lines[found]])[key] == (value or ""):
        return lines
    return [*lines[:found], *new, *lines[found + 1 :]]
