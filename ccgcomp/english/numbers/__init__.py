"""Numbers as people write them: a text goes in, and its amounts, dates and times come out.

>>> [str(mention.value) for mention in find_values("$2.5m by 4 pm")]
['2,500,000 USD', '16:00']
"""

from ccgcomp.english.numbers.amounts import Mention, find_values
from ccgcomp.english.numbers.value import Value

__all__ = ["Mention", "Value", "find_values"]
