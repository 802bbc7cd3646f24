import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from cpsval.wrapping.encoding import CovariateEncoder

NUMBER = np.arange(60.0)
FRAME = pd.DataFrame(
    {
        "number": NUMBER,
        "gaps": pd.array([None] * 6 + list(range(54)), "Int64"),
        "site": ["a", "b", "c"] * 19 + ["rare", None, "a"],
        "day": pd.Timestamp("2020-01-01", tz="Asia/Tokyo") + pd.to_timedelta(NUMBER, "D"),
        "wait": pd.to_timedelta(NUMBER, "h"),
        "far": np.where(NUMBER == 3, np.inf, NUMBER * 1e300),
        "same": 1,
        "empty": np.nan,
        "id": [f"p{row}" for row in range(60)],
    }
)


def test_every_kind_of_column_becomes_standardised_numbers():
    X = CovariateEncoder(FRAME)(FRAME)
    assert X.shape == (60, 1 + 2 + 3 + 1 + 1 + 1)
    np.testing.assert_allclose([X.mean(axis=0), X.std(axis=0) - 1], 0, atol=1e-12)
    np.testing.assert_allclose(X[:, [6, 7]], X[:, [0, 0]])


def test_new_rows_are_coded_as_the_old_ones_were():
    encoder = CovariateEncoder(FRAME)
    assert np.array_equal(encoder(FRAME[7:8]), encoder(FRAME)[7:8])
    unseen = encoder(FRAME[57:58].assign(site="new", far=np.nan))
    assert np.array_equal(unseen[0, :8], encoder(FRAME)[57, :8])
    assert np.isfinite(unseen).all()


def test_a_column_that_looks_like_numbers_only_in_some_rows_keeps_its_coding():
    frame = pd.DataFrame({"mixed": [1, 2, "x"] * 10, "numbers": [1.0, 2.0, None] * 10}, dtype=object)
    encoder = CovariateEncoder(frame)
    for rows in (slice(0, 2), slice(2, 3)):
        assert np.array_equal(encoder(frame[rows]), encoder(frame)[rows])


def test_arrays_sparse_matrices_and_polars_agree_with_pandas():
    polars = pytest.importorskip("polars")
    plain = FRAME[["number", "site"]]
    other = polars.DataFrame({"number": NUMBER, "site": [None if pd.isna(site) else site for site in FRAME["site"]]})
    for table in (other, plain.to_numpy()):
        assert np.array_equal(CovariateEncoder(table)(table), CovariateEncoder(plain)(plain))
    thin = sparse.csr_array(NUMBER[:, None])
    assert np.array_equal(CovariateEncoder(thin)(thin)[:, 0], CovariateEncoder(plain)(plain)[:, 0])


@pytest.mark.parametrize("inputs", [["some text"] * 4, np.ones((4, 2, 2))])
def test_what_is_no_table_gives_no_column(inputs):
    assert CovariateEncoder(inputs)(inputs).shape == (4, 0)
