"""Traditional layouts, from easy to hardest. Most names are the Chinese ones, in English."""

from collections.abc import Mapping
from types import MappingProxyType

from puzzlekit.klotski.rules import Board
from puzzlekit.klotski.text import parse

_CLASSIC = "HAAI/HAAI/JBBK/JNOK/P..Q"


def classic(metric: str = "line") -> Board:
    """Hakoiri Musume, "the daughter in the box"."""
    return parse(_CLASSIC, metric=metric)


layouts: Mapping[str, Board] = MappingProxyType(
    {
        "First steps": parse("HAAI/HAAI/JNOK/J..K/P..Q"),  # a warm-up of our own
        "An escort": parse("NOAA/BBAA/CCDD/EEFF/..PQ"),  # 前呼後擁
        "Ma's puzzle": parse("BBBAA/CCDDA/EFFGG/EEHHH/..I..", "...AA/...EA/...EE/...../....."),
        "Five passes": parse("NAAO/PAAQ/BBCC/DDEE/.FF."),  # 勇闖五關
        "Swift of foot": parse("NAAO/PAAQ/.BB./HIJK/HIJK"),  # 捷足先登
        "The blocked road": parse("NAAO/PAAQ/HIBB/HICC/.DD."),  # 堵塞要道
        "Dad's puzzler": parse("AABB/AACC/DE../FGHH/FGII", "..../..../..../AA../AA.."),
        "Side by side": parse("HAAI/HAAI/NOPQ/JBBK/J..K"),  # 齊頭並進
        "Watertight": parse("HAAN/HAAO/BBCC/DDEE/P..Q"),  # 水泄不通
        "Classic": classic(),  # 箱入り娘, 橫刀立馬
        "Century": parse("BAAC/DAAE/DF.E/GF.H/IIJJ"),
        "Layers of defence": parse("NAAO/HAAI/HBBI/PCCQ/.DD."),  # 層層設防
        "The winding path": parse("NOPH/AAIH/AAIJ/.BBJ/.QCC"),  # 峰迴路轉
        "No way out": parse("HAAI/HAAI/JKNL/JKOL/P..Q"),  # 走投無路, which cannot be solved
    }
)
