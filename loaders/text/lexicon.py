"""Closed word classes that IPADIC's tags do not tell apart."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# They make a verb of the noun before them: 勉強する, 勉強できる.
LIGHT_VERBS = _set("する できる 出来る いたす 致す なさる")

# Used as adverbs, so no part of the noun that follows: 昨年|東京で.
ADVERBIAL_NOUNS = _set("""
    今 いま 今日 きょう 昨日 きのう 明日 あした 今朝 今夜 今晩 昨夜 今年 ことし 昨年 去年 来年 本年
    翌年 同年 前年 翌日 同日 先日 本日 今月 先月 来月 今週 先週 来週 毎日 毎年 毎月 毎週 毎朝 毎晩
    現在 当時 当初 今回 今度 今後 前回 最近 近年 従来 以来 以降 以後 以前 先ほど 先程 先般 ただいま
    その後 そのため そのまま 一方 結局 実際 本来 元来 通常 普段 全て すべて 全部 一切 ほとんど 多く
    多数 たくさん 皆 みな みんな それぞれ 各々 一番 いつ 大変 随分 若干 当然 是非 ぜひ 場合 後に のち
""")

DATE_UNITS = _set("年 月 日 年度 年代 世紀 時 年間 日間")
