"""How unlikely it is that OCR read one string where another was printed.

Costs are negative log chances, in nats. They follow the shapes of type, so that a misreading
(`tlie`) is cheap to undo and an old spelling (`shew`, `publick`) is dear.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

FREQUENT = 4.0
OCCASIONAL = 6.0
ANY_SUBSTITUTION = 9.0
ANY_GAP = 9.5
THIN_GAP = 7.5  # a thin stroke is easily lost, or made of a speck
SYMBOL = 5.5  # a digit or symbol inside a word

_THIN = "ilrtj"
# Each entry is what was printed, then what OCR reads in its place.
_LOOKALIKES = {
    FREQUENT: "e:c,o c:e,o o:c,0 h:b,li n:u u:n m:rn,in,ni i:l,1 l:i,1 s:f,a,5,8 t:l w:vv",
    OCCASIONAL: (
        "a:n,u,s,o,e b:h,6,l c:r,t d:cl,il,tl,ol,a e:a,s,u,r f:t,l,i,r,s g:q,z,y,9,s "
        "h:n,k,ii,ti,lt,l,il,ri,lr,tt i:t,j,r k:h,lc,b,x l:t,f,j m:n,tn,nn,ru,iu,ui,ra,ii,ir,ri "
        "n:a,ri,ii,m,r,o,h,ti,it,i o:e,a,u,n,d p:y,n,f q:g,o r:i,t,n,f,v,c s:e,b,i,l,t "
        "t:i,f,r,c u:a,ii,v,o,ti,ri v:y,r,u w:v,vi,iv,av,vr,m,yv x:z,k y:v,j,r,g z:x "
        "in:m,iu rn:m ri:n,ii li:h,u ll:u,h,n il:d,u,h cl:d fi:h,n,f,ti fl:f,h ff:f,tt,fl "
        "ni:m it:n ti:n,h ct:d,ft st:ft,d j:i,l"
    ),
}
_MISREADINGS = {
    (printed, read): cost
    for cost, entries in sorted(_LOOKALIKES.items(), reverse=True)
    for printed, readings in (entry.split(":") for entry in entries.split())
    for read in readings.split(",")
}


def misreading_cost(printed: str, read: str) -> float:
    """The cost of reading `read` for `printed`, both in lower case."""
    return sum(
        _stretch_cost(printed[start:stop], read[read_start:read_stop])
        for start, stop, read_start, read_stop in _differences(printed, read)
    )


def looks_alike(printed: str, read: str) -> bool:
    """Whether the shapes of the letters explain every difference, with none lost or gained."""
    return all(
        _is_explained(printed[start:stop], read[read_start:read_stop])
        for start, stop, read_start, read_stop in _differences(printed, read)
    )


def _is_explained(printed: str, read: str) -> bool:
    if not printed or not read:
        return printed == read
    if (printed[0] == read[0] or not read[0].isalpha()) and _is_explained(printed[1:], read[1:]):
        return True
    return any(_is_explained(*rest) for _, rest in _leading_misreadings(printed, read))


def _leading_misreadings(printed: str, read: str) -> Iterator[tuple[float, tuple[str, str]]]:
    """The cost of each listed misreading that both strings start with, and what is left of them."""
    for taken, read_taken in ((1, 1), (1, 2), (2, 1), (2, 2)):
        if cost := _MISREADINGS.get((printed[:taken], read[:read_taken])):
            yield cost, (printed[taken:], read[read_taken:])


def lookalikes(read: str) -> Iterator[str]:
    """Every string that one listed misreading turns into `read`."""
    for printed, shape in _MISREADINGS:
        start = read.find(shape)
        while start >= 0:
            yield read[:start] + printed + read[start + len(shape) :]
            start = read.find(shape, start + 1)


def _differences(printed: str, read: str) -> Iterator[tuple[int, int, int, int]]:
    start = read_start = 0
    for same in Levenshtein.editops(printed, read).as_matching_blocks():
        if same.a > start or same.b > read_start:
            yield start, same.a, read_start, same.b
        start, read_start = same.a + same.size, same.b + same.size


@lru_cache(maxsize=1 << 16)
def _stretch_cost(printed: str, read: str) -> float:
    """The cheapest way to explain a short stretch, a letter or a pair of letters at a time."""
    if not printed or not read:
        return sum(THIN_GAP if letter in _THIN else ANY_GAP for letter in printed + read)
    swap = 0.0 if printed[0] == read[0] else ANY_SUBSTITUTION if read[0].isalpha() else SYMBOL
    return min(
        swap + _stretch_cost(printed[1:], read[1:]),
        _stretch_cost(printed[0], "") + _stretch_cost(printed[1:], read),
        _stretch_cost("", read[0]) + _stretch_cost(printed, read[1:]),
        *(cost + _stretch_cost(*rest) for cost, rest in _leading_misreadings(printed, read)),
    )
