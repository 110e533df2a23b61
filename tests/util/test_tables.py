import pytest

from thinkact.errors import InputError
from thinkact.util.tables import read_rows


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_any_delimiter_is_found_among_commas(delimiter):
    quote = '"' * (delimiter == ",")
    table = [["city", "rent"], ["Reno, NV", "1,200"], ["Bend, OR", "1,5"]]
    text = "Rents, 2026\r\n\r\n" + "\r\n".join(
        delimiter.join(quote + cell + quote for cell in row) for row in table
    )
    assert list(read_rows(text, "a.csv"))[1:] == list(enumerate(table, 3))


def test_an_open_quotation_mark_does_not_swallow_the_rest():
    with pytest.raises(InputError, match=r"a\.csv, line 2: not valid CSV"):
        list(read_rows('a,b\n1,"2\n3,4\n', "a.csv"))
