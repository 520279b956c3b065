"""Short ways to write lists of words."""


def words(text: str) -> frozenset[str]:
    """Return the words of a text, which are parted by spaces."""
    return frozenset(text.split())


def groups(text: str) -> dict[str, str]:
    """Read groups of phrases, parted by semicolons, and map each member to its group's first.

    >>> groups("before, prior to; after")
    {'before': 'before', 'prior to': 'before', 'after': 'after'}
    """
    lists = ([" ".join(each.split()) for each in group.split(",")] for group in text.split(";"))
    return {member: group[0] for group in lists for member in group}


def pairs(text: str) -> frozenset[frozenset[str]]:
    """Read unordered pairs such as "on/off", parted by commas."""
    return frozenset(frozenset(pair.strip().split("/")) for pair in text.split(","))


def both_ways(text: str) -> dict[str, str]:
    """Read pairs such as "on/off", parted by spaces, and map each word to the other."""
    forward = dict(pair.split("/") for pair in text.split())
    return {b: a for a, b in forward.items()} | forward
