"""A text table as people save it is the clean table, or a refusal that names the cause."""

import gzip
import re

import numpy as np
import pandas as pd
import pytest

import phystour
from phystour import InputError


def below_header(text, lines, at=1):
    rows = text.splitlines(keepends=True)
    return "".join([*rows[:at], lines, *rows[at:]])


def fortran(frame):
    return frame.to_csv(sep=" ", index=False, float_format="%.8E").replace("E", "D")


def aligned(frame):
    """As to_string does, but with every digit."""
    rows = (line.split(",") for line in csv(frame).splitlines())
    return "\n".join(" ".join(cell.rjust(24) for cell in row) for row in rows)


def csv(frame, **options):
    return frame.to_csv(index=False, **options)


SPELLINGS = {
    "semicolons": lambda f: csv(f, sep=";"),
    "tabs": lambda f: csv(f, sep="\t"),
    "bars": lambda f: csv(f, sep="|"),
    "aligned": lambda f: aligned(f),
    "space after comma": lambda f: csv(f).replace(",", ", "),
    "decimal commas": lambda f: csv(f, sep=";", decimal=","),
    "decimal commas, tabs": lambda f: csv(f, sep="\t", decimal=","),
    "decimal commas, spaces": lambda f: csv(f, sep=" ", decimal=","),
    "decimal commas, quoted": lambda f: csv(f, decimal=","),
    "all quoted": lambda f: csv(f, quoting=1),
    "CRLF": lambda f: csv(f, lineterminator="\r\n"),
    "CR": lambda f: csv(f, lineterminator="\r"),
    "byte-order mark": lambda f: "\ufeff" + csv(f),
    "no last line break": lambda f: csv(f).rstrip(),
    "trailing separators": lambda f: csv(f).replace("\n", ",\n"),
    "blank rows": lambda f: "\n" + below_header(csv(f), "\n  \n", at=50) + "\n\n",
    "rows of separators": lambda f: below_header(csv(f), ",,\n,,\n", at=50),
    "title": lambda f: "Posterior samples\n\n" + csv(f),
    "padded title": lambda f: "Posterior samples,,\n" + csv(f),
    "# header": lambda f: "# " + csv(f),
    "# header, spaces": lambda f: "# made with care\n#" + csv(f, sep=" "),
    "# header below a title": lambda f: "Run 7,,\n# " + csv(f),
    "comments": lambda f: below_header(csv(f), "# after 50 steps: a, b, c\n", at=50),
    "comment below the names": lambda f: below_header(csv(f, sep=" "), "# burn in done\n"),
    "rule": lambda f: below_header(aligned(f), "------- ------- -------\n"),
    "units": lambda f: below_header(csv(f), "[Msun],[Msun],\n"),
    "units without brackets": lambda f: below_header(csv(f), "Msun,km/s,\n"),
    "dashes for units": lambda f: below_header(csv(f), "-,-,-\n"),
    "# units": lambda f: below_header("# " + csv(f, sep=" "), "# kg kg -\n"),
    "# date below the names": lambda f: below_header("# " + csv(f, sep=" "), "# a b 2024-01-05\n"),
    "# commas above spaces": lambda f: "# m1,m2,spin\n" + csv(f, sep=" ", header=False),
    "# list above spaces": lambda f: "# m1, m2, spin\n" + csv(f, sep=" ", header=False),
    "# spaces above commas": lambda f: "# m1 m2 spin\n" + csv(f, header=False),
    "one column with points": lambda f: csv(
        f.assign(m2=f["m2"].map("{:e}".format)), sep=";", decimal=","
    ),
    "Fortran": fortran,
    "minus signs": lambda f: csv(f).replace("-", "−"),
    "row numbers": lambda f: f.to_csv(),
    "gzip": lambda f: gzip.compress(csv(f).encode()),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_same_table_as_the_clean_file(load, frame, spelling):
    data = load(SPELLINGS[spelling](frame))
    pd.testing.assert_frame_equal(data.values.reset_index(drop=True), frame)
    assert (data.account.rows_read, data.sampling.effective_rows) == (200, 200)


def test_no_header(load, frame):
    data = load(csv(frame, header=False))
    assert data.columns == ["x1", "x2", "x3"]
    assert np.array_equal(data.values, frame)
    assert load(csv(frame, header=False), columns={"names": list("abc")}).columns == list("abc")


def test_pandas_names_for_a_bare_array_are_no_row(load, frame):
    bare = pd.DataFrame(frame.to_numpy())
    assert np.array_equal(load(bare).values, frame)
    assert np.array_equal(load(bare.assign(label="a")).values, frame)
    with pytest.raises(InputError, match=r"could be a row.*'header'"):
        load(bare[[0, 1]])
    assert len(load(bare[[0, 1]], header=False).values) == 201


def test_units_below_or_beside_the_names(load, frame):
    assert load(SPELLINGS["units"](frame)).metadata["m1"].unit == "Msun"
    text = "mass [GeV] width [GeV] spin\n" + csv(frame, sep=" ", header=False)
    assert load(text).columns == ["mass [GeV]", "width [GeV]", "spin"]


def test_units_without_brackets_are_told_from_names(load, frame):
    rows = csv(frame, sep=" ", header=False)
    data = load("# mass radius age\n# Msun km Gyr\n" + rows)
    assert (data.columns, data.metadata["age"].unit) == (["mass", "radius", "age"], "Gyr")
    assert load("# Some posterior draws\n# m c s\n" + rows).columns == ["m", "c", "s"]


@pytest.mark.parametrize("names", [[400, 500, 600], np.arange(9) + 400.5])
def test_names_that_are_numbers_are_no_row(load, rng, names):
    spectra = pd.DataFrame(rng.normal(size=(50, len(names))), columns=names)
    with pytest.raises(InputError, match=r"names that are numbers.*'header'"):
        load(spectra)
    assert load(spectra, header=1).columns == list(map(str, names))
    assert len(load(csv(spectra, header=False)).values) == 50


def test_thousands_separators(load):
    for text in ('a,b\n"1,234.5",1\n"2,000",7\n3.5,4\n', "a;b\n1.234,5;1\n2.000;7\n3,5;4\n"):
        assert load(text).values["a"].tolist() == [1234.5, 2000, 3.5]


@pytest.mark.parametrize(
    ("text", "setting", "first_row"),
    [
        ("a;b\n1,234;5\n2,345;7\n3,111;9\n", {"decimal": ","}, [1.234, 5]),
        ("a;b\n1,234;5\n2,345;7\n3,111;9\n", {"decimal": "."}, [1234, 5]),
        ("1,5\n2,25\n7,75\n", {"decimal": ","}, [1.5]),
        ("1,5\n2,25\n7,75\n", {"separator": ","}, [1, 5]),
        ("a,b\nfar,late\n1.5,2\n2.5,3\n4.5,7\n", {"header": 1}, [1.5, 2]),
        (
            'a,band\n12.345,"1,2"\n13.001,"1,3"\n11.250,"x"\n',
            {"decimal": ".", "group": "band"},
            [12.345],
        ),
    ],
)
def test_two_readings_need_a_setting(load, text, setting, first_row):
    with pytest.raises(InputError, match=f"'{next(iter(setting))}"):
        load(text)
    extra = {"columns": {"labels": ["band"]}} if "group" in setting else {}
    assert load(text, **setting, **extra).values.iloc[0].tolist() == first_row


def test_a_mistyped_comma_does_not_rescale_other_columns(load):
    with pytest.raises(InputError, match=r"'12.345' could mark decimals or thousands"):
        load("g\tr\n12.345\t11.002\n13.001\t1,5\n14.250\t12.125\n")


def test_decimal_commas_or_fractions_that_start_late(load):
    start = "a;b\n" + "".join(f"{row % 7};{row % 5}\n" for row in range(400))
    assert load(start + "1,5;2\n").values["a"].iloc[-1] == 1.5
    assert load(start + "1.5;2\n").values["a"].iloc[-1] == 1.5


@pytest.mark.parametrize("separator", [",", " "])
def test_fewer_names_than_fields(load, frame, separator):
    text = csv(frame, sep=separator).replace(f"{separator}spin", "")
    for header in (text, f"# {text}"):
        with pytest.raises(InputError, match=r"Line 1 .* 2 names, but line 2 has 3 fields"):
            load(header)
    assert np.array_equal(load(text, columns={"names": list("abc")}).values, frame)
    with pytest.raises(InputError, match=r"2 names, but line 2 .* 3 fields"):
        load(text, columns={"names": list("ab")})


@pytest.mark.parametrize("separator", [",", " "])
@pytest.mark.parametrize("line", [2, 100, 202])
@pytest.mark.parametrize("fields", [2, 4])
def test_a_short_or_long_line(load, frame, separator, line, fields):
    text = below_header(
        csv(frame, sep=separator), separator.join(["1.5"] * fields) + "\n", line - 1
    )
    with pytest.raises(InputError, match=f"Line {line} .* {fields} fields, but .* 3 columns"):
        load(text)


def test_a_file_that_ends_inside_a_number(load, frame):
    text = csv(frame * 1e-9, float_format="%.6e")
    with pytest.raises(InputError, match="ends in the middle of a number"):
        load(text[:-6])
    assert len(load(text[:-1]).values) == 200


@pytest.mark.parametrize("columns", [2, 3])
@pytest.mark.parametrize("row", [1, 2, 150, 1000])
@pytest.mark.parametrize("cell", ["oops", "#DIV/0!", "<0.5"])
def test_text_in_a_numeric_column(load, rng, columns, row, cell):
    table = pd.DataFrame(
        rng.normal(size=(1000, columns)), columns=list("abc")[:columns], dtype=object
    )
    table.loc[row - 1, "a"] = cell
    with pytest.raises(InputError, match=re.escape(f"Row {row} of the column a holds '{cell}'")):
        load(table)


def test_a_column_of_many_upper_limits_is_no_label(load, frame):
    frame["flux"] = [f"{'<' * bool(row % 3)}{value}" for row, value in enumerate(frame["m1"])]
    with pytest.raises(InputError, match="Row 2 of the column flux"):
        load(frame)
    assert "flux" in load(frame, columns={"labels": ["flux"]}).labels


@pytest.mark.parametrize("gap", ["", "nan", "NA", "inf", "-inf", "--", "n/a"])
@pytest.mark.parametrize("row", [0, 70])
def test_gaps_are_left_out_and_counted(load, frame, gap, row):
    table = frame[["m1"]].assign(kind="jets", m2=frame["m2"]).astype(object)
    table.loc[row, ["m1", "m2"]] = gap
    data = load(table)
    assert (data.account.rows_read, data.account.rows_left_out) == (200, {"no value in m1": 1})
    assert row + 1 not in data.values.index
    assert "m1 (1) and m2 (1)" in " ".join(data.account.notes)


def test_a_line_of_totals_is_no_row(load, frame):
    text = csv(frame.assign(name="star"))
    data = load(text + ",".join(f"{total:.2f}" for total in frame.sum()) + ",Total\n")
    assert len(data.values) == 200
    assert len(load(text + "1.5,2.5,3.5,total\n").values) == 201


@pytest.mark.parametrize("largest", [2**63 - 1, 2**64 - 1])
def test_identifiers_keep_every_digit(load, frame, rng, largest):
    identifiers = [*range(7, 7 + 3 * 400, 3), largest, None]
    table = pd.DataFrame(rng.normal(size=(402, 2)), columns=["ra", "dec"])
    data = load(table.assign(source_id=pd.Series(identifiers, dtype=object)))
    assert data.labels["source_id"].iloc[-2] == largest
    assert data.columns == ["ra", "dec"]


def test_odd_names_and_paths_stay_text(save, frame):
    names = ["Ω_m h² {x}", 'a/b "c", $d$', "</script>é"]
    path = save(frame.set_axis(names, axis=1), "my data/run (1).csv")
    assert phystour.load(path).columns == names
    assert (
        phystour.load(path, columns={"drop": names[0]}, where=f"`{names[1]}` > 0").columns
        == names[1:]
    )


def test_repeated_names_stay_apart(load, frame):
    data = load(frame.set_axis(["x", "err", "err"], axis=1))
    assert np.array_equal(data.values[["x", "err", "err (2)"]], frame)


def test_text_cells_with_separators_and_line_breaks(load, frame):
    frame["note"] = ['a, "b"', "two\nlines", "#3", "ok"] * 50
    data = load(frame)
    assert data.labels["note"].tolist()[:3] == ['a, "b"', "two lines", "#3"]
    assert len(data.values) == 200


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\n\n", "no rows"),
        (b"a,b\n", "no rows"),
        (b"a,b\nx,y\nz,w\nu,v\n", "no numeric columns"),
        (b"a,b\n1.5,2.5\n", "1 usable row"),
        ("a,b\n1.5,2\n".encode("utf-16"), "save it as UTF-8"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"\0\1\2\3" * 99, "binary data"),
    ],
)
def test_files_that_hold_no_table(load, content, cause):
    with pytest.raises(InputError, match=cause):
        load(content)


def test_a_missing_file_gets_the_nearest_name(save, frame):
    with pytest.raises(InputError, match=r"There is no file .*Did you mean 'samples.csv'"):
        phystour.load(save(frame, "samples.csv").with_name("sample.csv"))


def test_blank_cells_of_a_table_of_fixed_widths(load, frame):
    table = frame.assign(m2=frame.m2.mask(frame.index % 7 == 0), last=frame.m1**2)
    table.loc[[3, 150], "last"] = np.nan
    lines = table.to_string(index=False, na_rep="", float_format="%11.4f").splitlines()
    text = "\n".join(map(str.rstrip, lines)) + "\n"
    data = load(text, columns={"use": list(table)})
    assert np.allclose(data.values, table.dropna(), atol=1e-4)
    with pytest.raises(InputError, match="fields, but the table has 4 columns"):
        load(text + "1.5 2.5\n")
    whole = frame.to_string(index=False, float_format="%11.4f").splitlines()
    with pytest.raises(InputError, match=r"Line 201 .* has 2 fields"):
        load("\n".join([*whole[:-1], whole[-1][:-12]]) + "\n")
