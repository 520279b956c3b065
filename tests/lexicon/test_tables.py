"""Each form's contraction against its tensor in full."""

import pytest
import torch

from ccgcomp.lexicon.tables import Dense, LowRank, NearIdentity, SharedFactor

KEYS, RANK = "abc", 2


def normal(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape)))


def factors(start, shape):
    return {f"axis{i}": normal(*start, size).roll(i, -1) for i, size in enumerate(shape)}


TABLES = {
    "dense matrix": Dense(KEYS, {"weights": normal(3, 4, 5)}),
    "dense cube": Dense(KEYS, {"weights": normal(3, 4, 5, 6)}),
    "shared cube": Dense([""], {"weights": normal(1, 4, 5, 6)}),
    "low-rank": LowRank(KEYS, factors((3, RANK), (4, 5, 6))),
    "near-identity": NearIdentity(KEYS, factors((3, RANK), (4, 4))),
    "shared-factor": SharedFactor(KEYS, {"weights": normal(3, RANK), **factors([RANK], (4, 5, 6))}),
}


@pytest.mark.parametrize("group", [1, 7])
@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_applied_as_its_whole_tensor_would_be(name, group):
    table = TABLES[name]
    rows = torch.tensor([2, 0]) % len(table.keys)
    arguments = [normal(2, group, size) for size in reversed(table.shape[1:])]
    expected = table.dense(rows)[:, None].expand(-1, group, *table.shape)
    for argument in arguments:
        expected = torch.einsum("rg...i,rgi->rg...", expected, argument)
    assert table.is_consistent()
    torch.testing.assert_close(table.contract_groups(table.select(rows), *arguments), expected)
    torch.testing.assert_close(table(rows, *(a[:, 0] for a in arguments)), expected[:, 0])


def test_a_map_near_the_identity_is_square_and_starts_there():
    assert not NearIdentity(KEYS, factors((3, RANK), (4, 5))).is_consistent()
    table = NearIdentity(KEYS, {"axis0": torch.zeros(3, RANK, 4), "axis1": normal(3, RANK, 4)})
    torch.testing.assert_close(table.whole(), torch.eye(4).expand(3, 4, 4))
