"""Oversized files are refused from their stated size: none of these could be read in a test."""

import gzip

import h5py
import numpy as np
import pytest
from astropy.io import fits

from phystour import InputError, load
from phystour.read import limits


def test_the_limits_are_above_what_users_bring():
    limits.check_shape("t", 10_000_000, 100)
    limits.check_shape("t", 100_000, 2000)
    with pytest.raises(InputError, match="100,000,001 rows, and the limit is 100,000,000"):
        limits.check_shape("t", 100_000_001, 1)


def test_an_array_that_announces_too_many_rows(tmp_path):
    with (tmp_path / "t.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**10, 3)}
        np.lib.format.write_array_header_1_0(file, header)
    with pytest.raises(InputError, match=r"too large.*10,000,000,000 rows"):
        load(tmp_path / "t.npy")


def test_an_unwritten_hdf5_dataset(tmp_path):
    with h5py.File(tmp_path / "t.h5", "w") as file:
        file.create_dataset("samples", (10**7, 10**4), "f8", chunks=(100, 100))
    with pytest.raises(InputError, match=r"too large.*cells"):
        load(tmp_path / "t.h5")


def test_a_fits_header_that_announces_too_many_rows(tmp_path, frame):
    fits.BinTableHDU(frame.to_records(index=False)).writeto(path := tmp_path / "t.fits")
    rows = b"NAXIS2  = %20d"
    path.write_bytes(path.read_bytes().replace(rows % 200, rows % 10**10))
    with pytest.raises(InputError, match="too large"):
        load(path)


def test_too_many_columns_of_text(save):
    with pytest.raises(InputError, match=r"too large.*20,001 columns"):
        load(save(("1.5," * 20_000 + "1.5\n") * 3))


@pytest.mark.parametrize(("size", "cause"), [(10**10, "rows"), (10**11, "16 GB")])
def test_a_text_file_is_judged_by_its_size(save, size, cause):
    path = save("a,b\n" + "1.5,2.5\n" * 400)
    with path.open("ab") as sparse:
        sparse.truncate(size)
    with pytest.raises(InputError, match=f"too large.*{cause}"):
        load(path)


def test_a_small_file_that_unpacks_to_twenty_gigabytes(save):
    bomb = gzip.compress(b"0,0\n" * 2**20) * 5000
    with pytest.raises(InputError, match="too large: it unpacks"):
        load(save(bomb, "t.csv.gz"))
